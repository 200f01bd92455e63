import json
from pathlib import Path

import ase.io
import numpy as np
from ase.build import molecule
from ase.data import atomic_numbers

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "unittest/reference"


def read_case(path):
    """The structure, and TorchANI's results in kcal/mol."""
    case = json.loads(path.read_text())
    numbers = {kind: atomic_numbers[symbol] for kind, symbol in enumerate(case["elements"], 1)}
    atoms = ase.io.read(path.with_suffix(".data"), format="lammps-data", atom_style="atomic", Z_of_type=numbers)
    atoms.pbc = [boundary == "p" for boundary in case["boundary"].split()]
    return atoms, case


def reference(name):
    return read_case(REFERENCE / f"ani1x-{name}.json")[0]


def rattled(name, size=0.05, seed=1):
    atoms = molecule(name)
    atoms.rattle(size, seed)
    return atoms


def assert_close(got, expected, tolerance):
    assert np.shape(got) == np.shape(expected)
    assert np.abs(np.subtract(got, expected)).max() <= tolerance  # NaN fails

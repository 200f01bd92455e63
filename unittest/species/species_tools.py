"""Builds inputs for fix ani/species, runs them, and reads what they write."""

import os
import shlex
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
LMP = shlex.split(os.environ.get("ANI_TEST_LMP", "")) or [ROOT / "build/lmp"]
MASSES = {"H": 1.008, "C": 12.011, "N": 14.007, "O": 15.999, "Cl": 35.45}
TYPE = {symbol: index + 1 for index, symbol in enumerate(MASSES)}
FIX = "fix s all ani/species {} species.txt reactions reactions.txt\n"
DUMP = "dump d all custom {} frames.txt id element x y z f_s\n"
DUMP += f"dump_modify d sort id format float %.17g element {' '.join(MASSES)}\n"

TETRAHEDRON = 0.63 * np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
SHAPES = {
    "CH4": [("C", (0, 0, 0)), *(("H", corner) for corner in TETRAHEDRON)],
    "CH3Cl": [("Cl", 1.63 * TETRAHEDRON[0]), ("C", (0, 0, 0)), *(("H", corner) for corner in TETRAHEDRON[1:])],
    "H3N": [("N", (0, 0, 0)), *(("H", 0.93 * corner) for corner in TETRAHEDRON[1:])],
    "H2O": [("O", (0, 0, 0)), ("H", (0.96, 0, 0)), ("H", (-0.24, 0.93, 0))],
    "HO": [("O", (0, 0, 0)), ("H", (0.97, 0, 0))],
    "H2": [("H", (0, 0, 0)), ("H", (0.74, 0, 0))],
    "O2": [("O", (0, 0, 0)), ("O", (1.21, 0, 0))],
    "ClH": [("H", (0, 0, 0)), ("Cl", (1.27, 0, 0))],
}


def molecule(formula, *place):
    return [(symbol, np.add(offset, place)) for symbol, offset in SHAPES[formula]]


def system(atoms, lengths=(20, 20, 20), tilts=None, boundary="p p p", pair="zero 3.0"):
    """The start of an input, which reads these (symbol, position) from a data file."""
    lines = ["", f"{len(atoms)} atoms", f"{len(MASSES)} atom types"]
    lines += [f"0 {length} {axis}lo {axis}hi" for axis, length in zip("xyz", lengths, strict=True)]
    lines += ["{} {} {} xy xz yz".format(*tilts)] if tilts else []
    lines += ["", "Masses", "", *(f"{TYPE[symbol]} {mass}" for symbol, mass in MASSES.items())]
    lines += ["", "Atoms", ""] if atoms else []
    lines += ["{} {} {} {} {}".format(index + 1, TYPE[symbol], *place) for index, (symbol, place) in enumerate(atoms)]
    Path("atoms.data").write_text("\n".join(lines) + "\n")
    styles = f"pair_style {pair}\npair_coeff * *\n" if pair else ""
    return f"units real\nboundary {boundary}\nread_data atoms.data\n{styles}"


def run(script, ranks=1, fails=False, arguments=()):
    Path("in.test").write_text(script)
    launcher = ["mpirun", "--oversubscribe", "-np", str(ranks)] if ranks > 1 else []
    command = [*launcher, *LMP, "-in", "in.test", "-log", "none", *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=120)
    assert done.returncode == int(fails), done.stdout
    return done.stdout


def species(file="species.txt"):
    """The rows, as (step, counts by formula)."""
    lines = [line.split() for line in Path(file).read_text().splitlines()]
    rows = []
    for header, numbers in zip(lines[::2], lines[1::2], strict=True):
        step, molecules, kinds, *counts = map(int, numbers)
        assert header[:4] == ["#", "Timestep", "No_Moles", "No_Specs"]
        assert (molecules, kinds) == (sum(counts), len(counts))
        rows.append((step, dict(zip(header[4:], counts, strict=True))))
    return rows


def reactions():
    return Path("reactions.txt").read_text().splitlines()


def both_files():
    return Path("species.txt").read_text(), Path("reactions.txt").read_text()

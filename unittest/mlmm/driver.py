"""Runs LAMMPS on a script, and reads the states that the script reports."""

import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
LMP = shlex.split(os.environ.get("ANI_TEST_LMP", str(ROOT / "build/lmp")))
MODEL = f'"{ROOT}/potentials/ani1x.safetensors"'
ATMOSPHERES = 68568.415  # in a kcal/mol per cubic angstrom


def fix(keywords="", name="ml", group="region"):
    return f"fix {name} {group} ani/mm {MODEL} precision double member 1 {keywords}\n"


def report(*values, columns="", command="run 0 post no"):
    """Lines that run a command and report the state after it, with further thermo values and dump columns."""
    numbers = " ".join(f"$({value}:%.17g)" for value in ["pe", *(f"c_w[{k}]*vol" for k in range(1, 7)), *values])
    return f"""
compute w all pressure NULL virial
compute e all pe/atom
compute s all stress/atom NULL virial
thermo_style custom step pe c_w[*]
thermo_modify norm no
dump state all custom 1 state.dump id x y z fx fy fz c_e c_s[*] {columns}
dump_modify state sort id format float %.17g append yes
{command}
print "STATE {numbers}"
print END append state.dump screen no
undump state
thermo_style one
uncompute w
uncompute e
uncompute s
"""


class State(NamedTuple):
    energy: float
    virial: np.ndarray
    values: np.ndarray
    positions: np.ndarray
    forces: np.ndarray
    atom_energies: np.ndarray
    atom_virials: np.ndarray
    columns: np.ndarray


def launch(script, ranks=1):
    Path("in").write_text(script)
    Path("state.dump").write_text("")
    start = ["mpirun", "-np", str(ranks)] if ranks > 1 else []
    command = [*start, *LMP, "-in", "in", "-log", "none"]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300)


def output(script, ranks=1):
    done = launch(script, ranks)
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def states(script, ranks=1):
    lines = re.findall("^STATE (.*)", output(script, ranks), re.M)
    found = []
    for line, frames in zip(lines, Path("state.dump").read_text().split("END\n")[:-1], strict=True):
        totals = np.array(line.split(), float)
        rows = np.loadtxt(frames.rpartition("ITEM: ATOMS")[2].splitlines()[1:], ndmin=2)
        per_atom = rows[:, 1:4], rows[:, 4:7], rows[:, 7], -rows[:, 8:14] / ATMOSPHERES, rows[:, 14:]
        found.append(State(totals[0], totals[1:7] / ATMOSPHERES, totals[7:], *per_atom))
    return found


def refusal(script, ranks=1):
    done = launch(script, ranks)
    assert done.returncode != 0, "LAMMPS ran"
    return re.search(r"ERROR( on proc \d+)?: Fix ani/mm.*", done.stdout, re.S)[0]


def assert_close(got, expected, tolerance):
    np.testing.assert_allclose(got, expected, rtol=0, atol=tolerance, equal_nan=False)


def assert_same(got, expected, tolerance=1e-8):
    for field in ("energy", "virial", "forces", "atom_energies", "atom_virials"):
        assert_close(getattr(got, field), getattr(expected, field), tolerance)

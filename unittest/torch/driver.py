"""Runs build-torch/lmp on a structure, and compares results."""

import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
LMP = ROOT / "build-torch/lmp"
KCAL_PER_HARTREE = 627.5094738898777
KCAL_PER_EV = KCAL_PER_HARTREE / 27.211386024367243
PRESSURE_UNIT = {"real": 68568.415, "metal": 1.6021765e6}  # LAMMPS's nktv2p
VOIGT = ([0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2])
NUMBERS, MASSES = np.array([1, 6, 8]), [1.008, 12.011, 15.999]
TRICLINIC = np.array([[8.0, 0, 0], [1.7, 7.4, 0], [-1.1, 1.3, 7.2]])
TINY = np.array([[3.2, 0, 0], [0.5, 3.0, 0], [0.3, -0.4, 3.1]])


@dataclass
class Atoms:
    kinds: np.ndarray  # 0, 1 and 2 are H, C and O
    positions: np.ndarray
    cell: np.ndarray | None = None  # a row for each vector

    @property
    def numbers(self):
        return NUMBERS[self.kinds]

    def strained(self, strain):
        matrix = np.eye(3) + strain
        return Atoms(self.kinds, self.positions @ matrix, None if self.cell is None else self.cell @ matrix)

    def repeated(self, count):
        shifts = np.array(list(np.ndindex(count, count, count))) @ self.cell
        positions = (shifts[:, None] + self.positions).reshape(-1, 3)
        return Atoms(np.tile(self.kinds, count**3), positions, count * self.cell)

    def data_file(self):
        if self.cell is None:
            box = [f"-20 20 {axis}lo {axis}hi" for axis in "xyz"]
        else:
            box = [f"0 {self.cell[i, i]} {axis}lo {axis}hi" for i, axis in enumerate("xyz")]
            box.append(f"{self.cell[1, 0]} {self.cell[2, 0]} {self.cell[2, 1]} xy xz yz")
        masses = [f"{i + 1} {mass}" for i, mass in enumerate(MASSES)]
        atoms = [f"{i + 1} {self.kinds[i] + 1} {x} {y} {z}" for i, (x, y, z) in enumerate(self.positions)]
        head = ["", "", f"{len(atoms)} atoms", "3 atom types", *box]
        return "\n".join([*head, "", "Masses", "", *masses, "", "Atoms # atomic", "", *atoms, ""])


def crystal(cell, shape):
    """A shaken lattice."""
    random = np.random.default_rng(3)
    sites = np.array(list(np.ndindex(*shape)))
    fractions = (sites + random.uniform(0.3, 0.7, sites.shape)) / shape
    return Atoms(random.permutation(len(sites)) % 3, fractions @ cell, cell)


def cluster():
    """A rod across the plane between two ranks, and one atom far from it."""
    rod = crystal(np.diag([18.0, 3.4, 3.4]), (10, 2, 2))
    return Atoms(np.append(rod.kinds, 2), np.vstack([rod.positions - [9, 0, 0], [0, 15, 15]]))


@dataclass
class Result:
    energy: float
    virial: np.ndarray
    forces: np.ndarray
    energies: np.ndarray
    virials: np.ndarray
    extra: np.ndarray
    log: str


@dataclass
class Run:
    atoms: Atoms
    model: Path
    ranks: int = 1
    options: str = "precision double"
    pair: str = "pair_style ani/torch {options}\npair_coeff * * {model} H C O"
    units: str = "real"
    newton: str = "on"
    then: str = ""  # commands that come before the results are taken
    columns: str = ""  # further columns of the dump

    def but(self, **changes):
        return replace(self, **changes)

    def script(self):
        return f"""
            units {self.units}
            newton {self.newton}
            processors * 1 1
            boundary {"f f f" if self.atoms.cell is None else "p p p"}
            read_data atoms.data
            {self.pair.format(options=self.options, model=self.model)}
            {self.then}
            compute energies all pe/atom
            compute virials all stress/atom NULL pair
            compute virial all pressure NULL pair
            thermo_style custom pe c_virial[*]
            dump results all custom 1 results.dump fx fy fz c_energies c_virials[*] {self.columns}
            dump_modify results sort id format float %.17g header no
            run 0 post no
            print "{" ".join(["$(pe:%.17g)", *(f"$(c_virial[{i + 1}]*vol:%.17g)" for i in range(6))])}" file totals
        """

    def start(self, folder):
        (folder / "atoms.data").write_text(self.atoms.data_file())
        (folder / "in").write_text(self.script())
        launcher = ["mpirun", "-np", str(self.ranks)] if self.ranks > 1 else []
        command = [*launcher, LMP, "-in", "in", "-log", "none", "-nocite"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
        return done.returncode, done.stdout + done.stderr

    def result(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            status, log = self.start(folder)
            assert status == 0, log
            totals, rows = np.loadtxt(folder / "totals"), np.loadtxt(folder / "results.dump", ndmin=2)
        unit = PRESSURE_UNIT[self.units]
        return Result(totals[0], totals[1:] / unit, rows[:, :3], rows[:, 3], -rows[:, 4:10] / unit, rows[:, 10:], log)

    def error(self):
        with tempfile.TemporaryDirectory() as name:
            status, log = self.start(Path(name))
        assert status == 1 and log.count("ERROR") == 1, log
        return log[log.index("ERROR") :]


def printed(log, label):
    """The numbers on each line that starts with the label."""
    return np.array([line.split()[1:] for line in log.splitlines() if line.startswith(label + " ")], dtype=float)


def assert_close(found, expected, share):
    """To a share of the largest expected value, which must not be zero. NaN fails."""
    size = np.abs(expected).max()
    assert np.shape(found) == np.shape(expected) and size > 0
    assert np.abs(found - expected).max() <= share * size


def assert_same(found, expected, share=1e-11):
    for name in ("energy", "virial", "forces", "energies", "virials"):
        assert_close(getattr(found, name), getattr(expected, name), share)


def strain_virial(energy_of, atoms, step=1e-5):
    """Minus the derivative of the energy by each component of strain."""
    strains = np.zeros((6, 3, 3))
    strains[range(6), VOIGT[1], VOIGT[0]] = step
    return np.array([energy_of(atoms.strained(-s)) - energy_of(atoms.strained(s)) for s in strains]) / (2 * step)

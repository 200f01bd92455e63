"""A chemist's jobs from Python: ML-ANI's ASE calculator beside TorchANI's, with all members."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from ase import Atoms, units
from ase.md.verlet import VelocityVerlet
from ase.optimize import LBFGS
from ase.vibrations import Vibrations
from ml_ani.ase import Calculator
from ml_ani.evaluator import Evaluator
from ml_ani.model import Model
from ml_ani.relax import relax
from rdkit import Chem
from rdkit.Chem import rdDistGeom
from systems import SYSTEMS, clock
from time_lammps import time_lammps
from time_torchani import torchani_calculator

JOBS = ("forces", "conformers", "hessian", "water")
JOBS_HEADER = """| Job | ML-ANI, ms | Compared with | Its ms | Ratio | Force difference |
|---|---|---|---|---|---|"""

DRUG = "CC(C)NCC(O)COc1ccc(CC(N)=O)cc1"  # atenolol, 41 atoms
CONFORMERS = 100
FMAX = 0.01  # eV / angstrom


class Result(NamedTuple):
    name: str
    ours: float  # seconds
    rival: str
    theirs: float
    error: float  # as a share of the largest force

    def __str__(self) -> str:
        ours, theirs = (f"{1e3 * seconds:,.{0 if seconds > 0.1 else 2}f}" for seconds in (self.ours, self.theirs))
        return f"| {self.name} | {ours} | {self.rival} | {theirs} | {self.theirs / self.ours:.2f} | {self.error:.0e} |"


def conformers(count: int) -> list[Atoms]:
    molecule = Chem.AddHs(Chem.MolFromSmiles(DRUG))
    rdDistGeom.EmbedMultipleConfs(molecule, count, randomSeed=1)
    numbers = [atom.GetAtomicNum() for atom in molecule.GetAtoms()]
    return [Atoms(numbers, conformer.GetPositions()) for conformer in molecule.GetConformers()]


def attached(atoms: Atoms, calculator: Any) -> Atoms:
    atoms = atoms.copy()
    atoms.calc = calculator
    return atoms


def difference(ours: Any, theirs: Any) -> float:
    return float(np.abs(ours - theirs).max() / np.abs(theirs).max())


class Jobs:
    def __init__(self, lmp: str, path: Path, model: Model, device: str, threads: int, seconds: float) -> None:
        self.lmp, self.path, self.model = lmp, path, model
        self.device, self.threads, self.seconds = device, threads, seconds
        self.ours = Calculator(path, device=device, threads=threads)
        self.theirs = torchani_calculator(model, device, is_molecule=True)

    def forces(self) -> Iterator[Result]:
        symbols, positions, _ = SYSTEMS["dipeptide"].read()
        molecule = Atoms(symbols, positions)

        def job(calculator: Any) -> Callable[[], object]:
            atoms = attached(molecule, calculator)
            return lambda: (atoms.translate([1e-5, 0, 0]), atoms.get_forces())

        ours, theirs = self._best(job(self.ours), job(self.theirs))
        yield Result("Forces on 22 atoms", ours, "TorchANI", theirs, self._error(molecule, self.theirs))

    def conformers(self) -> Iterator[Result]:
        """TorchANI relaxes only a sample, from which its time is scaled."""
        many = conformers(CONFORMERS)
        evaluator = Evaluator(self.path, {"device": self.device, "threads": self.threads})
        converged: list[bool] = []
        ours = self._time(lambda: converged.extend(each.converged for _, each in relax(evaluator, many, FMAX, 2000)))
        times: list[float] = []
        while len(times) < len(many) and sum(times) < 20 * self.seconds:
            optimizer = LBFGS(attached(many[len(times)], self.theirs), logfile=None)
            times.append(self._time(optimizer.run, FMAX, 2000))
        name = f"Relaxing {len(many)} conformers of {len(many[0])} atoms ({sum(converged)} converge)"
        rival = f"TorchANI and ASE's LBFGS, scaled from {len(times)}"
        yield Result(name, ours, rival, float(np.mean(times)) * len(many), self._error(many[0], self.theirs))

    def hessian(self) -> Iterator[Result]:
        (molecule,) = conformers(1)

        def vibrations() -> None:
            with tempfile.TemporaryDirectory() as folder:
                job = Vibrations(attached(molecule, self.theirs), name=folder)
                job.run()
                job.get_vibrations()

        ours, theirs = self._best(lambda: self.ours.hessian(molecule), vibrations)
        error = self._error(molecule, self.theirs)
        yield Result(f"The Hessian of {len(molecule)} atoms", ours, "TorchANI and ASE's Vibrations", theirs, error)

    def water(self) -> Iterator[Result]:
        """Whole steps of ASE's dynamics. A shift of all atoms makes each 20 pay for a new neighbour list."""
        symbols, positions, box = SYSTEMS["water"].read()
        water = Atoms(symbols, positions, cell=box, pbc=True)
        name = f"A step of {len(water):,} atoms of water"
        moving = attached(water, self.ours)
        start, forces = moving.get_forces(), moving.get_forces()
        dynamics = VelocityVerlet(moving, 0.5 * units.fs)

        def steps() -> None:
            moving.translate([1, 0, 0])
            for _ in range(20):
                forces[:] = dynamics.step(forces)

        (twenty,) = self._best(steps)
        settings = (self.model.member_count, self.device, self.threads, self.seconds)
        lammps = time_lammps(self.lmp, SYSTEMS["water"], self.path, *settings)
        error = difference(start, lammps.forces * units.kcal / units.mol)
        yield Result(name, twenty / 20, "The pair style", len(water) / lammps.atom_steps_per_second, error)

        rival = attached(water, torchani_calculator(self.model, self.device, is_molecule=False))
        error = difference(start, rival.get_forces())
        (theirs,) = self._best(VelocityVerlet(rival, 0.5 * units.fs).step)
        yield Result(name, twenty / 20, "TorchANI", theirs, error)

    def _error(self, atoms: Atoms, theirs: Any) -> float:
        return difference(self.ours.get_forces(atoms), theirs.get_forces(atoms))

    def _time(self, job: Callable[..., object], *arguments: object) -> float:
        now = clock(self.device, self.threads)
        start = now()
        job(*arguments)
        return now() - start

    def _best(self, *jobs: Callable[[], object]) -> list[float]:
        """Each job's best time, from two turns of about `seconds` each."""
        times: list[list[float]] = [[] for _ in jobs]
        for turn in (1, 2):
            for job, taken in zip(jobs, times, strict=True):
                while len(taken) < turn or sum(taken) < turn * self.seconds:
                    taken.append(self._time(job))
        return [min(taken) for taken in times]

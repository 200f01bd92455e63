"""Frames with the teacher's forces: the user's own, and more from dynamics at their temperature and above it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from ase import Atoms, units
from tqdm import tqdm

from ..errors import ModelError, require
from ..evaluator import Array, Evaluator, checked
from .dynamics import ForceField, thermal_velocities

# At an effort of 1, for all walks together.
ATOM_STEPS, FEWEST_STEPS, MOST_STEPS = 8_000_000, 500, 40_000
LABELLED_ATOMS = 300_000
WALKS_PER_FILE = 4

# Averages do not depend on masses, and with equal ones all atoms explore equally fast.
MASS, TIMESTEP = 4.0, 1.0 * units.fs
CORRECTION_TIME = 2.0 * units.fs
DAMPING_STEPS = 50
LONGEST_MOVE = 0.1  # angstrom, which only a strained start asks for

# A walk's stages, by where they end: it settles, is fitted, is kept out of the fit, and then heats up.
SETTLED, FITTED, KEPT_OUT = 0.1, 0.45, 0.55
MOST_HEATING = 600  # K


@dataclass
class Frame:
    atoms: Atoms
    energies: Array
    forces: Array
    motion: Array  # at thermal velocities, from one correction to the next
    later_forces: Array


@dataclass
class Sample:
    fitted: list[Frame]
    kept_out: list[Frame]


def sample(
    teacher: Evaluator,
    walker: Evaluator,
    files: Sequence[list[Atoms]],
    temperature: float,
    effort: float,
    random: np.random.Generator,
) -> Sample:
    """`walker` is one of the teacher's members."""
    starts = [atoms for frames in files for atoms in _starts(frames)]
    size = sum(map(len, starts))
    steps = int(np.clip(ATOM_STEPS / size, FEWEST_STEPS, max(FEWEST_STEPS, MOST_STEPS / len(starts))) * effort)
    steps = max(steps, 40)
    stride = int(np.clip(steps * size / (LABELLED_ATOMS * effort), 10, max(10, steps / 20))) if steps > 200 else 2

    def label(atoms: Atoms) -> Frame:
        motion = CORRECTION_TIME * thermal_velocities(atoms.get_masses()[:, None], temperature, random)
        structure = teacher.structure(atoms)
        now, later = map(checked, teacher.compute([structure, structure.moved(atoms.positions + motion)]))
        return Frame(atoms, now.energies, now.forces, motion, later.forces)

    result = Sample([label(atoms) for frames in files if len(frames) > 1 for atoms in frames], [])
    with tqdm(desc="Sampling", total=steps * len(starts), unit=" steps", mininterval=0.5) as progress:
        for start in starts:
            for step, positions in enumerate(_walk(walker, start, temperature, steps, random)):
                progress.update()
                if step % stride == 0 and step >= SETTLED * steps:
                    atoms = Atoms(start.numbers, positions, cell=start.cell, pbc=start.pbc)
                    is_kept_out = FITTED <= step / steps < KEPT_OUT
                    (result.kept_out if is_kept_out else result.fitted).append(label(atoms))
    return result


def _starts(frames: list[Atoms]) -> list[Atoms]:
    """A few of a trajectory's frames, with the last among them, but every different molecule of a collection."""
    by_formula: dict[str, list[Atoms]] = {}
    for atoms in frames:
        by_formula.setdefault(atoms.get_chemical_formula(), []).append(atoms)
    return [atoms for alike in by_formula.values() for atoms in alike[:: -len(alike) // WALKS_PER_FILE]]


def _walk(
    walker: Evaluator, start: Atoms, temperature: float, steps: int, random: np.random.Generator
) -> Iterator[Array]:
    """Langevin dynamics. It ends early if the heat is more than the model can bear."""
    field = ForceField(walker, start)
    masses = np.full((len(start), 1), MASS)
    positions, velocities = start.positions, thermal_velocities(masses, temperature, random)
    for step in range(steps):
        try:
            _, forces = field(positions)
        except ModelError as error:
            fault = f"the teacher's own dynamics failed at {temperature:g} K, as {error} (counted from 0, by ID)"
            require(step >= KEPT_OUT * steps, f"{fault}. Check the structure, and that the model suits it")
            return
        yield positions
        heating = MOST_HEATING * np.clip(2 * (step / steps - KEPT_OUT) / (1 - KEPT_OUT), 0, 1)
        kept = np.exp(-1 / (DAMPING_STEPS if step >= SETTLED * steps else DAMPING_STEPS / 5))
        noise = np.sqrt(1 - kept**2) * thermal_velocities(masses, temperature + heating, random)
        fastest = LONGEST_MOVE / TIMESTEP
        velocities = np.clip(kept * velocities + noise + TIMESTEP * forces / masses, -fastest, fastest)
        positions = positions + TIMESTEP * velocities

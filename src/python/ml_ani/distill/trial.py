"""Short NVE runs, to find the longest steps that keep the energy as well as plain steps of 1 fs do."""

from dataclasses import dataclass

import numpy as np
from ase import Atoms, units
from tqdm import trange

from ..errors import ModelError
from ..evaluator import Array, Evaluator
from .dynamics import ForceField, thermal_velocities

HYDROGEN, HEAVY_HYDROGEN = 1.008, 3.024
SHORT_STEP, LONG_STEP = 0.5, 1.0  # fs
INTERVALS = (4, 3, 2)
ATOM_EVALUATIONS, FEWEST_EVALUATIONS, MOST_EVALUATIONS = 300_000, 40, 250  # of the teacher, in a run


@dataclass
class Run:
    hydrogen_mass: float
    timestep: float  # fs
    interval: int
    scatter: float  # eV
    is_good: bool


def run(teacher: Evaluator, fast: Evaluator, atoms: Atoms, temperature: float, effort: float) -> list[Run]:
    """For each mass of hydrogen, it shortens the interval until a run is good."""
    evaluations = int(max(FEWEST_EVALUATIONS, min(1, effort) * min(ATOM_EVALUATIONS / len(atoms), MOST_EVALUATIONS)))

    def scatter(masses: Array, timestep: float, interval: int) -> float:
        fields = ForceField(teacher, atoms), ForceField(fast, atoms)
        try:
            return _scatter(*fields, atoms.positions, masses, temperature, timestep, interval, evaluations)
        except ModelError:
            return np.inf

    masses = atoms.get_masses()
    plain = scatter(masses, LONG_STEP, 1)
    settings = [(HYDROGEN, masses, SHORT_STEP)]
    if (heavy := _repartitioned(teacher, atoms)) is not None:
        settings.append((HEAVY_HYDROGEN, heavy, LONG_STEP))
    runs = [Run(HYDROGEN, LONG_STEP, 1, plain, is_good=False)]
    for hydrogen, own_masses, timestep in settings:
        for interval in INTERVALS:
            found = scatter(own_masses, timestep, interval)
            runs.append(Run(hydrogen, timestep, interval, found, is_good=found <= plain < np.inf))
            if runs[-1].is_good:
                break
    return runs


def _repartitioned(teacher: Evaluator, atoms: Atoms) -> Array | None:
    """As ani/repartition does it. None where that would refuse, or change nothing."""
    pairs, vectors = teacher.structure(atoms).pairs(1.7)
    nearest = {}
    for first, second in pairs[np.argsort(-np.linalg.norm(vectors, axis=1))].tolist():
        nearest[first], nearest[second] = second, first
    masses, hydrogens = atoms.get_masses(), np.flatnonzero(atoms.numbers == 1).tolist()
    for hydrogen in hydrogens:
        masses[nearest.get(hydrogen, hydrogen)] -= HEAVY_HYDROGEN - HYDROGEN
        masses[hydrogen] += HEAVY_HYDROGEN - HYDROGEN
    return masses if hydrogens and masses.min() > HEAVY_HYDROGEN - 0.01 else None


def _scatter(
    full: ForceField,
    fast: ForceField,
    positions: Array,
    masses: Array,
    temperature: float,
    timestep: float,
    interval: int,
    evaluations: int,
) -> float:
    """The total energy's standard deviation about a straight line, with the impulse of pair_style ani mts."""
    masses, step_time = masses[:, None], timestep * units.fs
    velocities = thermal_velocities(masses, temperature, np.random.default_rng(0))
    totals = []
    name = f"Trying {timestep} fs, N = {interval}"
    for step in trange(evaluations * interval, desc=name, unit=" steps", mininterval=0.5):
        forces = fast(positions)[1]
        if step % interval == 0:
            energy, full_forces = full(positions)
            forces = forces + interval * (full_forces - forces)
        half_kick = step_time / 2 * forces / masses
        velocities = velocities + (half_kick if step else 0)
        if step % interval == 0:
            totals.append(energy + np.sum(masses * velocities**2) / 2)
        velocities = velocities + half_kick
        positions = positions + step_time * velocities
    times, energies = np.arange(len(totals)), np.array(totals) - totals[0]
    return float(np.std(energies - np.polyval(np.polyfit(times, energies, 1), times)))

"""As much molecular dynamics as distilling needs. Units are ASE's: eV, angstrom and amu."""

import numpy as np
from ase import Atoms, units

from ..errors import require
from ..evaluator import Array, Evaluator, checked


class ForceField:
    """A model that follows one structure as it moves."""

    def __init__(self, evaluator: Evaluator, atoms: Atoms) -> None:
        self._evaluator = evaluator
        self._structure = evaluator.structure(atoms)

    def __call__(self, positions: Array) -> tuple[float, Array]:
        """The energy and the forces. Raises ModelError once atoms have run into each other."""
        self._structure = self._structure.moved(positions)
        (outcome,) = self._evaluator.compute([self._structure])
        require(not checked(outcome).overlap, outcome.overlap)
        return float(outcome.energies.sum()), outcome.forces


def thermal_velocities(masses: Array, temperature: float, random: np.random.Generator) -> Array:
    """`masses` is [atom][1]."""
    return np.asarray(np.sqrt(units.kB * temperature / masses) * random.standard_normal((len(masses), 3)))

"""Relaxes many structures together: each takes its own steps, and all share each batch."""

from collections.abc import Iterable, Iterator

import numpy as np
from ase import Atoms

from . import springs
from .errors import ModelError
from .evaluator import Array, Evaluator, Outcome
from .lbfgs import History

LONGEST_STEP = 0.2  # angstrom, for any atom
SPRINGS_LAST = 0.5  # angstrom: they are set again once an atom has moved this far
SHORTEST_STEP = 1e-3  # of a proposed one. If even that goes uphill, rounding hides the way down
ENERGY_JUMP = 1e-3  # eV: a term with a sharp cutoff may raise the energy on the way down

# For each precision: the rounding of an atom's energy in eV, and the least force that it resolves in eV / angstrom.
ENERGY_NOISE = {"single": 1e-6, "double": 1e-11}
FORCE_NOISE = {"single": 5e-4, "double": 0.0}


class Relaxation:
    """One structure on its way down. Once `finished`, it has an `error`, or else `atoms` and their results."""

    def __init__(self, evaluator: Evaluator, atoms: Atoms, fmax: float, steps: int) -> None:
        self.atoms = atoms.copy()  # at the lowest point so far, once there is one
        self.error = ""
        self.finished = self.converged = False
        self.steps = 0
        self.energy = self.energy_std = np.inf  # the model's own, without any restraint's
        self.forces: Array = np.zeros((len(atoms), 3))
        self._free_forces = self.forces  # as the constraints leave them
        self.precision = evaluator.precision
        self._evaluator, self._fmax, self._most_steps = evaluator, fmax, steps
        self._height = np.inf  # the energy with the restraints'
        self._direction, self._share = np.zeros_like(self.forces), 1.0  # the next step is their product
        self._restart()
        try:
            self.start = self.structure = self.trial = evaluator.structure(atoms)
        except ModelError as error:
            self.error, self.finished = str(error), True
            return
        self._trial_positions = self.atoms.positions.copy()

    def _restart(self) -> None:
        self._history = History(self.atoms.positions.size)
        self._springs_at: Array = np.full_like(self.atoms.positions, np.inf)

    def take(self, outcome: Outcome) -> None:
        """Takes the results for `trial`, and sets the next one."""
        self.error = outcome.error or self._evaluator.overlap_fault(outcome)
        if self.error:
            self.error = f"the relaxation led to where {self.error}" if self.steps else self.error
            self.finished = True
            return
        self.steps += 1
        try:
            self._advance(outcome)
        except (RuntimeError, ValueError) as error:  # such as a constraint that cannot be met
            self.error, self.finished = str(error), True

    def _advance(self, outcome: Outcome) -> None:
        if self._accept(outcome):
            largest = np.linalg.norm(self._free_forces, axis=1).max(initial=0)
            if max(self._fmax, largest) < FORCE_NOISE[self.precision] and self._gain_precision():
                return
            self.converged = bool(largest <= self._fmax)
            self._aim()
        elif self._share > SHORTEST_STEP:
            self._share /= 3
        elif len(self._history):
            self._restart()
            self._aim()
        elif self._gain_precision():
            return
        else:
            self.finished = True
        self.finished = self.finished or self.converged or self.steps >= self._most_steps
        if not self.finished:
            moved = self.atoms.copy() if self.atoms.constraints else None
            self._trial_positions = self.atoms.positions + self._share * self._direction
            for constraint in self.atoms.constraints:
                constraint.adjust_positions(moved, self._trial_positions)
            self.trial = self.trial.moved(self._trial_positions)

    def _accept(self, outcome: Outcome) -> bool:
        before, self.atoms.positions = self.atoms.positions.copy(), self._trial_positions
        height = energy = float(outcome.energies.sum())
        for constraint in self.atoms.constraints:
            if hasattr(constraint, "adjust_potential_energy"):
                height += constraint.adjust_potential_energy(self.atoms)
        forces = outcome.forces.copy()
        for constraint in self.atoms.constraints:
            constraint.adjust_forces(self.atoms, forces)
        step = (self.atoms.positions - before).ravel()
        forces_lead_down = step @ (self._free_forces + forces).ravel() > 0
        if height - self._height > max(ENERGY_NOISE[self.precision] * len(self.atoms), forces_lead_down * ENERGY_JUMP):
            self.atoms.positions = before
            return False
        if self._height < np.inf:
            self._history.add(step, (self._free_forces - forces).ravel())
        self.forces = outcome.forces
        self.structure, self.energy, self._height, self._free_forces = self.trial, energy, height, forces
        return True

    def _aim(self) -> None:
        if self.converged:
            return
        if np.abs(self.atoms.positions - self._springs_at).max() > SPRINGS_LAST:
            self._compliance = springs.compliance(self.atoms, self.structure)
            self._springs_at = self.atoms.positions.copy()
        direction = self._history.direction(self._free_forces.ravel(), self._guess).reshape(-1, 3)
        self._direction = direction * (LONGEST_STEP / max(LONGEST_STEP, np.linalg.norm(direction, axis=1).max()))
        self._share = 1.0

    def _guess(self, forces: Array) -> Array:
        motion = self._compliance(forces).reshape(-1, 3)
        for constraint in self.atoms.constraints:
            if not hasattr(constraint, "adjust_potential_energy"):  # a restraint forbids no motion
                constraint.adjust_forces(self.atoms, motion)
        return motion.ravel()

    def _gain_precision(self) -> bool:
        """Goes on from the same place in double precision, if the user left the choice open."""
        if self.precision == "double" or self._evaluator.engines.precision != "auto":
            return False
        self.precision, self._height = "double", np.inf
        self.trial, self._trial_positions = self.structure, self.atoms.positions.copy()
        return True


def relax(evaluator: Evaluator, many: Iterable[Atoms], fmax: float, steps: int) -> Iterator[tuple[int, Relaxation]]:
    """Yields each structure's index and relaxation as soon as it is finished."""
    waiting = enumerate(many)
    active: dict[int, Relaxation] = {}
    while True:
        room = evaluator.batch_atoms - sum(len(each.atoms) for each in active.values())
        while room > 0 and (entry := next(waiting, None)):
            index, atoms = entry
            active[index] = Relaxation(evaluator, atoms, fmax, steps)
            room -= len(atoms) + 1
        if not active:
            return
        for precision in ENERGY_NOISE:
            going = [each for each in active.values() if each.precision == precision and not each.finished]
            for each, outcome in zip(going, evaluator.compute([each.trial for each in going], precision), strict=True):
                each.take(outcome)

        finished = {index: active.pop(index) for index in list(active) if active[index].finished}
        sound = [each for each in finished.values() if not each.error]
        for each, members in zip(sound, evaluator.by_member([each.structure for each in sound], False), strict=True):
            each.error = max(member.error for member in members)
            each.energy_std = float(np.std([member.energies.sum() for member in members]))
        yield from finished.items()

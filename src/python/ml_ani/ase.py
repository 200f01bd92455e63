"""An ASE calculator on ML-ANI's engines. Units are ASE's: eV and angstrom."""

import itertools
import os
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from ase import Atoms
from ase.calculators import calculator
from ase.constraints import FixAtoms

from .electrons import declared_fault
from .errors import ModelError, require, within
from .evaluator import Array, Evaluator, Outcome, Structure, checked

__all__ = ["Calculator"]

Results = dict[str, Any]

VOIGT_ORDER = [0, 1, 2, 5, 4, 3]  # of the engines' xx yy zz xy xz yz


class Calculator(calculator.Calculator):
    """ANI for molecules, slabs and crystals.

    `model` is a file or a name, as in pair_coeff. The keywords are the pair style's: device, precision, ensemble,
    member, reference, engine and allow. One more, threads, takes the place of OMP_NUM_THREADS.
    """

    implemented_properties = ["energy", "free_energy", "energies", "forces", "stress", "member_energies", "force_std"]
    atoms: Any
    results: Results

    def __init__(self, model: str | os.PathLike[str] = "ani1x", **keywords: Any) -> None:
        self._structure: Structure | None = None  # the last one, for its neighbour list
        self._intact: Any = None  # the last one's atomic numbers, unless its atoms overlapped
        super().__init__(model=model, **keywords)

    def _get_name(self) -> str:
        return "ml-ani"

    def set(self, **keywords: Any) -> dict[str, Any]:
        """Changes the model or its keywords, and forgets all results. None restores a keyword's default."""
        if "model" in keywords:
            keywords["model"] = os.fspath(keywords["model"])
        self._load({**self.parameters, **keywords})
        self.reset()
        return super().set(**keywords)

    def _load(self, parameters: dict[str, Any]) -> None:
        self._evaluator = Evaluator(parameters.pop("model"), parameters)
        electric = ["charges", "dipole"] if self._evaluator.engines.has_charges else []
        self.implemented_properties = type(self).implemented_properties + electric

    @property
    def description(self) -> str:
        """The model's file, checksum and members, and the engine."""
        return self._evaluator.engines.description

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_evaluator": None, "_structure": None, "get_spin_polarized": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._load(dict(self.parameters))

    def check_state(self, atoms: Atoms, tol: float = 0) -> list[str]:
        """Any change counts, however small. ASE's own comparison misses atoms.info, and is slow."""
        if self.atoms is None:
            return list(calculator.all_changes)
        before, now = _state(self.atoms), _state(atoms)
        return [name for name in now if before[name] != now[name]]

    def calculate(
        self,
        atoms: Atoms | None = None,
        properties: Sequence[str] | None = None,
        system_changes: Sequence[str] = calculator.all_changes,
    ) -> None:
        atoms = self.atoms if atoms is None else atoms
        require(atoms is not None, "the calculator has no atoms yet")
        known = self.results if not self.check_state(atoms) else {}
        self.atoms, self.results = atoms.copy(), {}
        wanted = self._known(properties or ())
        volume = _volume(atoms, wanted)
        self._structure = self._evaluator.structure(atoms, self._structure)
        (outcome,) = self._evaluator.compute([self._structure], virial=volume > 0)

        # As in LAMMPS, a start may overlap, but atoms that were apart have fallen into a hole of the model.
        if fault := self._evaluator.overlap_fault(checked(outcome)):
            require(not np.array_equal(self._intact, atoms.numbers), fault)
            warnings.warn(fault, stacklevel=2)
        self._intact = None if fault else self.atoms.numbers
        self.results = known | _results(outcome, volume) | self._spreads([self._structure], wanted)[0]
        self.results |= self._charges([self._structure], [atoms.positions], wanted)[0]

    def evaluate(self, many_atoms: Iterable[Atoms], properties: Sequence[str] = ()) -> list[Results]:
        """The results of each structure, from a few large batches.

        `properties` may ask for member_energies, force_std, charges and dipole too. Constraints are not applied.
        """
        require(not isinstance(many_atoms, Atoms), "evaluate takes many structures; write [atoms] for one")
        wanted = self._known([properties] if isinstance(properties, str) else properties)
        volumes: deque[float] = deque()
        positions: deque[Array] = deque()

        def structures() -> Iterator[Structure]:
            for index, atoms in enumerate(many_atoms):
                with within(f"structure {index}"):
                    volumes.append(_volume(atoms, wanted))
                    positions.append(atoms.get_positions())
                    structure = self._evaluator.structure(atoms)
                yield structure

        results: list[Results] = []
        for batch in self._evaluator.batches(structures()):
            outcomes = self._evaluator.compute(batch, virial=any(volumes))
            for index, outcome in enumerate(outcomes, len(results)):
                require(not outcome.error, f"structure {index}: {outcome.error}")
                if fault := self._evaluator.overlap_fault(outcome):
                    warnings.warn(f"structure {index}: {fault}", stacklevel=2)
            electric = self._charges(batch, [positions.popleft() for _ in batch], wanted)
            for outcome, spreads, charges in zip(outcomes, self._spreads(batch, wanted), electric, strict=True):
                results.append(_results(outcome, volumes.popleft()) | spreads | charges)
        return results

    def hessian(self, atoms: Atoms, indices: Sequence[int] | None = None, delta: float = 1e-4) -> Array:
        """Second derivatives, [atom][3][atom][3], as ase.vibrations.VibrationsData(atoms, hessian) takes them.

        They are central differences of the forces, always in double precision, with steps of `delta` angstrom.
        As in VibrationsData, `indices` defaults to the atoms that FixAtoms leaves free.
        """
        require(1e-7 <= delta <= 0.1, "delta must be 1e-7 to 0.1 angstrom")
        everyone = np.arange(len(atoms))
        if indices is None:
            fixed = [everyone[held.index] for held in atoms.constraints if isinstance(held, FixAtoms)]
            moving = np.setdiff1d(everyone, np.concatenate([everyone[:0], *fixed]))
        else:
            moving = everyone[list(indices)]
        centre = self._evaluator.structure(atoms)
        fault = self._evaluator.overlap_fault(checked(self._evaluator.compute([centre], "double")[0]))
        require(not fault, fault)

        steps = itertools.product(moving.tolist(), range(3), (-delta, delta))
        displaced = (centre.displaced(*step, self._evaluator.engines.is_local) for step in steps)
        batches = (self._evaluator.compute(batch, "double") for batch in self._evaluator.batches(displaced))
        forces = (checked(outcome).forces[moving].ravel() for outcomes in batches for outcome in outcomes)
        matrix = np.empty((3 * len(moving),) * 2)
        for row in matrix:
            row[:] = (next(forces) - next(forces)) / (2 * delta)
        return ((matrix + matrix.T) / 2).reshape(len(moving), 3, len(moving), 3)

    def _known(self, properties: Sequence[str]) -> Sequence[str]:
        for name in properties:
            if name not in self.implemented_properties:
                known = ", ".join(self.implemented_properties)
                raise calculator.PropertyNotImplementedError(f"there is no property {name!r}, only {known}")
        return properties

    def _charges(self, batch: list[Structure], positions: list[Array], wanted: Sequence[str]) -> list[Results]:
        if "charges" not in wanted and "dipole" not in wanted:
            return [{} for _ in batch]
        pairs = zip(self._evaluator.charges(batch), positions, strict=True)
        return [{"charges": charges, "dipole": charges @ places} for charges, places in pairs]

    def _spreads(self, batch: list[Structure], wanted: Sequence[str]) -> list[Results]:
        spreads: list[Results] = [{} for _ in batch]
        if "member_energies" in wanted or "force_std" in wanted:
            for spread, members in zip(spreads, self._evaluator.by_member(batch, "force_std" in wanted), strict=True):
                spread["member_energies"] = np.array([checked(member).energies.sum() for member in members])
                if "force_std" in wanted:
                    spread["force_std"] = np.sqrt(np.var([member.forces for member in members], axis=0).sum(axis=1))
        return spreads


class NoVolume(ModelError, calculator.PropertyNotImplementedError):
    """ASE's tools catch the second kind where they can do without a stress."""


def _volume(atoms: Atoms, wanted: Sequence[str]) -> float:
    cell = atoms.cell.array
    volume = float(abs(np.linalg.det(cell))) if cell.any() and np.isfinite(cell).all() else 0.0
    if volume > 1e-6:
        return volume
    if "stress" in wanted:
        raise NoVolume("stress needs a volume, and this cell has none. Give the atoms a cell of three vectors")
    return 0.0


def _state(atoms: Atoms) -> dict[str, object]:
    arrays = {"positions": atoms.positions, "numbers": atoms.numbers, "cell": atoms.cell.array, "pbc": atoms.pbc}
    return {name: array.tobytes() for name, array in arrays.items()} | {"initial_charges": declared_fault(atoms)}


def _results(outcome: Outcome, volume: float) -> Results:
    energies = outcome.energies
    energy = float(energies.sum())
    results = {"energy": energy, "free_energy": energy, "energies": energies, "forces": outcome.forces}
    if volume:
        results["stress"] = -outcome.virial[VOIGT_ORDER] / volume
    return results

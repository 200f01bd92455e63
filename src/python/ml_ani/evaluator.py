"""From ASE's atoms to the native engines, in batches of bounded size."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from ase import Atoms
from ase.data import atomic_numbers, chemical_symbols
from numpy.typing import NDArray

from .electrons import counted_fault, declared_fault
from .errors import ModelError, require

try:
    from ._native import Engines, Outcome, Structure
except ModuleNotFoundError:
    raise ImportError("this ml_ani has no engines. Install it with a plain `pip install .`, or from a wheel") from None

Array = NDArray[np.float64]

# Atoms in a batch. A CPU gains nothing from more.
CPU_BATCH, GPU_BATCH = 2048, 16384


class Evaluator:
    """A model with the pair style's keywords. A keyword's value may be a list, to repeat it, or None."""

    def __init__(self, model: str | os.PathLike[str], keywords: Mapping[str, Any]) -> None:
        keywords = {name: value for name, value in keywords.items() if value is not None}
        threads = keywords.pop("threads", None)
        require(threads is None or str(threads).isdecimal() and 0 < int(threads) <= 4096, "threads must be 1 to 4096")
        words = []
        for name, value in keywords.items():
            for item in value if isinstance(value, list | tuple | set) else [value]:
                words += [name, str(item)]
        self.engines = Engines(os.path.expanduser(model), words, int(threads or 0))
        self.precision = "double" if self.engines.precision == "double" else "single"
        self.batch_atoms = GPU_BATCH if self.engines.on_gpu else CPU_BATCH
        self._element_of_number = np.full(len(chemical_symbols), -1, np.int32)
        for element, symbol in enumerate(self.engines.elements):
            self._element_of_number[atomic_numbers[symbol]] = element

    def structure(self, atoms: Atoms, earlier: Structure | None = None) -> Structure:
        """Refuses what the model cannot describe. Takes the neighbour list of `earlier` if that holds."""
        elements = self._element_of_number[atoms.numbers]
        if (elements < 0).any():
            lacking = ", ".join(sorted(set(atoms.symbols[elements < 0])))
            raise ModelError(
                f"the model has no element {lacking}. It has {', '.join(self.engines.elements)}; choose another model"
            )
        structure = Structure(elements, atoms.positions, atoms.cell.array, atoms.pbc, self.engines.cutoff, earlier)
        # Atoms that overlap are no molecule whose electrons could be counted, and get a message of their own.
        fault = declared_fault(atoms) or ((odd := counted_fault(atoms)) and not structure.overlap and odd)
        if fault and not self.engines.allows("charge"):
            raise ModelError(
                f"{fault}. The model knows only neutral molecules with paired electrons. If you mean it, allow 'charge'"
            )
        return structure

    def batches(self, structures: Iterable[Structure]) -> Iterator[list[Structure]]:
        batch: list[Structure] = []
        size = 0
        for structure in structures:
            if batch and size + len(structure) > self.batch_atoms:
                yield batch
                batch, size = [], 0
            batch.append(structure)
            size += len(structure) + 1
        if batch:
            yield batch

    def compute(self, batch: list[Structure], precision: str | None = None, virial: bool = False) -> list[Outcome]:
        return self.engines.compute(batch, precision or self.precision, True, virial, None)

    def charges(self, batch: list[Structure]) -> list[Array]:
        return [np.array(charges) for charges in self.engines.charges(batch, self.precision)]

    def by_member(self, batch: list[Structure], forces: bool, precision: str | None = None) -> list[list[Outcome]]:
        """[structure][member]"""
        members = range(self.engines.member_count)
        passes = [self.engines.compute(batch, precision or self.precision, forces, False, member) for member in members]
        return [list(outcomes) for outcomes in zip(*passes, strict=True)]

    def overlap_fault(self, outcome: Outcome) -> str:
        if not outcome.overlap or self.engines.allows("overlap"):
            return ""
        return f"{outcome.overlap}, where the model was never trained. Check the structure, or allow 'overlap'"


def checked(outcome: Outcome) -> Outcome:
    require(not outcome.error, outcome.error)
    return outcome

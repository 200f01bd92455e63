"""One structure of a file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ase import Atoms
from rdkit import Chem


@dataclass
class Record:
    atoms: Atoms  # its info has the name and the properties
    molecule: Chem.Mol | None = None  # if the file has bonds
    has_all_bonds: bool = False
    results: dict[str, Any] = field(default_factory=dict)  # to be written with it

    @property
    def name(self) -> str:
        return " ".join(str(self.atoms.info.get("name", "")).split())

    def properties(self) -> dict[str, Any]:
        return make_way(self.atoms.info, self.results) | self.results


# A file is cut into records before any is parsed, so that a bad one spoils no other.
Reader = Callable[[], Record]


def make_way(old: dict[str, Any], new: Any) -> dict[str, Any]:
    """Renames the old entries that the new names would replace."""
    kept = {name: value for name, value in old.items() if name not in new}
    for name in filter(new.__contains__, old):
        other = f"input_{name}"
        while other in kept:
            other = f"input_{other}"
        kept[other] = old[name]
    return kept

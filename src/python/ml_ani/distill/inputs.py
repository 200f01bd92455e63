"""The user's structures, from LAMMPS's files as well as those that `ml-ani optimize` reads."""

import io
import re
from collections.abc import Sequence
from pathlib import Path

import ase.io
import numpy as np
from ase import Atoms
from ase.data import atomic_masses, atomic_numbers
from ase.io import formats

from .. import records
from ..errors import ModelError, require, within
from ..evaluator import Evaluator

MOST_ATOMS = 100_000
MOST_FRAMES = 100  # of a file, evenly spaced
NAME_THEM = "Name the elements of its types, as in: --elements H O"


def read(path: Path, type_elements: Sequence[str] | None, teacher: Evaluator) -> list[Atoms]:
    with within(path):
        frames = _read_lammps(path, type_elements)
    frames = frames or _read_records(path)
    frames = frames[:: -(-len(frames) // MOST_FRAMES)]
    with within(path):
        for atoms in frames:
            require(len(atoms) > 1, "it has a structure of one atom, which feels no force")
            require(len(atoms) <= MOST_ATOMS, f"its {len(atoms)} atoms are over {MOST_ATOMS}. Give a smaller box")
            overlap = teacher.structure(atoms).overlap
            require(not overlap, f"{overlap}. Check the structure and its cell")
    return [Atoms(atoms.numbers, atoms.positions, cell=atoms.cell, pbc=atoms.pbc) for atoms in frames]


def _read_records(path: Path) -> list[Atoms]:
    frames = []
    for number, record in enumerate(records.read(path), 1):
        if isinstance(record, str):
            raise ModelError(f"{path}, record {number}: {record}")
        frames.append(record.atoms)
    return frames


def _read_lammps(path: Path, type_elements: Sequence[str] | None) -> list[Atoms]:
    """Empty for another kind of file. LAMMPS's have no fixed names, so their content tells."""
    for symbol in type_elements or ():
        require(atomic_numbers.get(symbol) or symbol == "NULL", f"--elements has {symbol!r}, which is not an element")
    with formats.open_with_compression(str(path), "rb") as file:
        text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace")
        start = text.read(4096)
        is_dump = start.startswith("ITEM: ")
        if not is_dump and not re.search(r"^\s*\d+\s+atom types\b", start, re.M):
            return []
        content = start + text.read()
    try:
        return _from_dump(content, type_elements) if is_dump else [_from_data(content, type_elements)]
    except ModelError:
        raise
    except Exception as error:  # ASE's readers share no kind of error
        raise ModelError(f"ASE cannot read this LAMMPS file ({type(error).__name__}: {error})") from None


def _from_dump(content: str, type_elements: Sequence[str] | None) -> list[Atoms]:
    require(type_elements or re.search(r"^ITEM: ATOMS.* element\b", content, re.M), f"it has no elements. {NAME_THEM}")
    require(not re.search(r"^ITEM: ATOMS.* typelabel\b", content, re.M), "it has type labels. Dump `type` or `element`")
    frames = list(ase.io.iread(io.StringIO(content), ":", format="lammps-dump-text"))
    return (
        frames
        if re.search(r"^ITEM: ATOMS.* element\b", content, re.M)
        else [_with_elements(atoms, atoms.numbers, type_elements or ()) for atoms in frames]
    )


def _from_data(content: str, type_elements: Sequence[str] | None) -> Atoms:
    atoms = ase.io.read(io.StringIO(content), format="lammps-data", units="real")
    require(isinstance(atoms, Atoms), "it holds no structure")
    # ASE has taken the element that is nearest in mass.
    gaps = (
        np.abs(atoms.get_masses() - atomic_masses[atoms.numbers]) if "masses" in atoms.arrays else np.ones(len(atoms))
    )
    if type_elements:
        named = _with_elements(atoms, atoms.arrays["type"], type_elements)
        for index in np.flatnonzero((gaps < 0.0035) & (named.numbers != atoms.numbers)):
            found = f"type {atoms.arrays['type'][index]} has the mass of {atoms.symbols[index]}"
            raise ModelError(f"{found}, but --elements makes it {named.symbols[index]}. Check their order")
        return named
    require(gaps.max() < 0.1, f"its masses are not those of elements. {NAME_THEM}")
    return _with_elements(atoms, atoms.numbers, ase.data.chemical_symbols[1:])


def _with_elements(atoms: Atoms, types: np.ndarray, symbols: Sequence[str]) -> Atoms:
    """A force field's charges are left behind: the model knows none."""
    require(types.max() <= len(symbols), f"it has atoms of type {types.max()}, but --elements names {len(symbols)}")
    require("NULL" not in [symbols[number - 1] for number in set(types)], "it has atoms of a NULL type. Leave them out")
    return Atoms([symbols[number - 1] for number in types], atoms.positions, cell=atoms.cell, pbc=atoms.pbc)

"""The files that have no bonds, through ASE."""

import io
import re
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import ase.io
from ase import Atoms
from ase.calculators.singlepoint import SinglePointCalculator
from ase.data import chemical_symbols
from ase.io.extxyz import key_val_str_to_dict, per_atom_properties

from ..errors import ModelError, require
from . import molecules
from .record import Reader, Record, make_way

# What belongs to the positions as they were.
OUTDATED = ("energy", "free_energy", "energies", "forces", "stress", "stresses")

# ASE would misread a text under one of these names.
RESERVED = (*OUTDATED, "Lattice", "Properties", "pbc", "virial", "dipole", "magmom")


def split_xyz(text: str) -> Iterator[Reader]:
    """A frame runs to the next count, so one that is short of atoms takes none from the next."""
    frame: list[str] = []
    for line in text.split("\n"):
        if len(frame) == 1:
            frame.append(line)  # the comment, whatever it looks like
        elif line.strip().isdecimal():
            if frame:
                yield partial(_from_xyz, frame)
            frame = [line]
        elif line.strip():
            require(frame, f"an XYZ file starts with its number of atoms, not with {line[:40]!r}")
            frame.append(line)
    if frame:
        yield partial(_from_xyz, frame)


def split_pdb(text: str) -> Iterator[Reader]:
    """The cell before the first model, and the bonds after the last, are those of every model."""
    blocks = re.split(r"^END(?:MDL)?\b.*\n?", text, flags=re.M)
    models = [block for block in blocks if _lines(block, "ATOM|HETATM")]
    shared_bonds = "".join(_lines(block, "CONECT") for block in blocks if not _lines(block, "ATOM|HETATM"))
    for model in models:
        cell = "" if _lines(model, "CRYST1") else _lines(blocks[0], "CRYST1")
        yield partial(_from_pdb, cell + model.rstrip("\n") + "\n" + shared_bonds + "END\n")


def read_other(path: Path, kind: str) -> Iterator[Reader]:
    def fail(error: Exception) -> Record:
        raise ModelError(f"ASE cannot read it or anything after it, as {kind} ({type(error).__name__}: {error})")

    try:
        for atoms in ase.io.iread(str(path), ":", format=kind, do_not_split_by_at_sign=True):
            yield partial(_to_record, atoms)
    except Exception as error:  # ASE's readers share no kind of error
        yield partial(fail, error)


def to_bytes(records: list[Record], kind: str, name: str) -> bytes:
    images = []
    for record in records:
        atoms = record.atoms.copy()
        atoms.info = record.properties()
        atoms.info = make_way(atoms.info, [name for name in RESERVED if isinstance(atoms.info.get(name), str)])
        forces = atoms.arrays.pop("forces", None)
        atoms.calc = SinglePointCalculator(atoms, energy=atoms.info.pop("energy", None), forces=forces)
        if kind == "extxyz":
            atoms.info |= {key: _in_one_line(value) for key, value in atoms.info.items() if isinstance(value, str)}
        images.append(atoms)
    with tempfile.TemporaryDirectory() as folder:
        ase.io.write(Path(folder, name), images, format=kind)
        return Path(folder, name).read_bytes()


def _in_one_line(text: str) -> str:
    """ASE leaves backslashes as they are, and an empty value would take the next entry for itself."""
    return " ".join(text.split()).replace("\\", "\\\\") or " "


def _lines(block: str, kinds: str) -> str:
    return "".join(line + "\n" for line in re.findall(rf"^(?:{kinds}).*", block, re.M))


def _from_xyz(frame: list[str]) -> Record:
    count, comment, rows = int(frame[0]), "".join(frame[1:2]).strip(), frame[2:]
    found = sum(not row.lstrip().startswith("VEC") for row in rows)
    require(found == count, f"its first line promises {count} atoms, but {found} lines follow its comment")
    is_extended = re.search(r"\b(Properties|Lattice)\s*=", comment)
    for index, row in enumerate(rows if "Properties" not in comment else []):
        first, *rest = row.split()
        require(len(rest) >= 3, f"{row.strip()[:60]!r} is not an element and three coordinates, with spaces between")
        rows[index] = " ".join([chemical_symbols[int(first)] if first.isdecimal() else first, *rest])
    text = "\n".join([str(count), comment if is_extended else "", *rows, ""])
    atoms = ase.io.read(io.StringIO(text), format="extxyz")
    if not is_extended:
        # Free text is a name, but what it says in the form key=value still counts, such as a charge.
        entry = r"""\b[A-Za-z_]\w*\s*=\s*(?:"[^"]*"|[^\s,;="'{}\[\]\\]+)"""
        atoms.info = key_val_str_to_dict(" ".join(re.findall(entry, comment))) if re.search(entry, comment) else {}
        require("pbc" not in atoms.info or not any(atoms.info.pop("pbc")), "it has pbc, but no Lattice")
        if re.sub(entry, "", comment).strip(" ,;"):
            atoms.info.setdefault("name", comment)
    return _to_record(atoms)


def _from_pdb(block: str) -> Record:
    atoms = ase.io.read(io.StringIO(block), 0, format="proteindatabank")
    if atoms.cell.volume <= 1.001:  # a 1 A cube is how the format says that there is no cell
        atoms.cell, atoms.pbc = None, False
    record = _to_record(atoms)
    if _lines(block, "CONECT") and not atoms.pbc.any():
        record.molecule = molecules.pdb_bonds(block, atoms)
    if name := _lines(block, "COMPND")[10:].partition("\n")[0].strip():
        atoms.info["name"] = name
    charges = (re.fullmatch(r"(\d)([+-])", line[78:80]) for line in _lines(block, "ATOM|HETATM").splitlines())
    if total := sum(int(charge[2] + charge[1]) for charge in charges if charge):
        atoms.info["formal_charge"] = total
    return record


def _to_record(atoms: Atoms) -> Record:
    require(len(atoms), "it has no atoms")
    for name, value in getattr(atoms.calc, "results", {}).items():
        (atoms.arrays if name in per_atom_properties else atoms.info)[name] = value
    atoms.calc = None
    atoms.info, atoms.arrays = make_way(atoms.info, OUTDATED), make_way(atoms.arrays, OUTDATED)
    return Record(atoms)

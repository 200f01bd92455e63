"""Files of many structures, with their names, properties and bonds."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from pathlib import Path

from ase.io import formats

from ..errors import ModelError, require, within
from . import frames, molecules
from .record import Reader, Record

__all__ = ["Record", "read", "to_bytes"]

# ASE's names for the formats, or else their suffixes.
SPLITTERS: dict[str, Callable[[str], Iterator[Reader]]] = {
    **dict.fromkeys(["sdf", "sd", "mol", "mdl"], molecules.split_sdf),
    **dict.fromkeys(["smi", "smiles"], molecules.split_smiles),
    **dict.fromkeys(["xyz", "extxyz"], frames.split_xyz),
    "mol2": molecules.split_mol2,
    "mae": molecules.split_maestro,
    "proteindatabank": frames.split_pdb,
}


def read(path: Path) -> list[Record | str]:
    """Each record, or else what is wrong with it."""
    with within(path):
        require(path.stat().st_size, "it is empty")
        kind = _kind(path, look_inside=True)
        if kind in SPLITTERS:
            with formats.open_with_compression(str(path), "rb") as file:
                try:
                    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace").read()
                except EOFError:
                    raise ModelError("it is cut short") from None
            require("\0" not in text, "it is not UTF-8 text. Save it as that")
            readers = list(SPLITTERS[kind](text))
        else:
            require(kind in formats.ioformats, "its format is unknown. End its name in .sdf, .xyz or the like")
            readers = list(frames.read_other(path.absolute(), kind))
        require(readers, "it holds no structure")
    return [_attempt(reader) for reader in readers]


def to_bytes(records: list[Record], path: Path) -> bytes:
    """The content of a file with that name."""
    with within(f"cannot write {path}"):
        kind = _kind(path, look_inside=False)
        have_bonds = all(record.molecule is not None for record in records)
        if SPLITTERS.get(kind) is molecules.split_sdf:
            require(have_bonds, "that format needs bonds, which the input lacks. Write .xyz")
            return _compressed(molecules.to_sdf(records), path)
        if kind == "proteindatabank" and have_bonds:
            return _compressed(molecules.to_pdb(records), path)
        known = formats.ioformats.get(kind)
        require(known and known.can_write, "that format cannot be written. End the name in .sdf or .xyz")
        require(len(records) == 1 or not known.single, "that format holds one structure. Write .xyz or .traj")
        try:
            return frames.to_bytes(records, kind, path.name)
        except Exception as error:  # ASE's writers share no kind of error
            raise ModelError(f"{error}. Write .xyz or .traj") from None


def _compressed(text: str, path: Path) -> bytes:
    library = {".gz": gzip, ".bz2": bz2, ".xz": lzma}.get(path.suffix)
    return library.compress(text.encode()) if library else text.encode()


def _kind(path: Path, look_inside: bool) -> str:
    suffix = Path(formats.get_compression(path.name)[0]).suffix.lower()[1:]
    try:
        kind = suffix if suffix in SPLITTERS else formats.filetype(str(path.absolute()), read=look_inside)
    except formats.UnknownFileTypeError:
        return ""
    return "extxyz" if kind == "xyz" else kind


def _attempt(reader: Reader) -> Record | str:
    try:
        return reader()
    except ModelError as error:
        return str(error)
    except KeyError as error:
        return f"it names {error}, which is not an element"
    except Exception as error:  # whatever ASE or RDKit makes of a damaged record
        return f"it cannot be read ({error or type(error).__name__})"

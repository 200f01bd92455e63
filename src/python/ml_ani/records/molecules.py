"""The files that have bonds, through RDKit."""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from ase import Atoms
from rdkit import Chem, rdBase
from rdkit.Chem import rdDistGeom

from ..errors import require
from .record import Reader, Record


def split_sdf(text: str) -> Iterator[Reader]:
    """A record's counts are on its fourth line. Blank lines and $$$$ get added and lost between records."""
    for block in re.split(r"^\$\$\$\$.*", text, flags=re.M):
        lines = ["" if line.isspace() else line for line in block.removeprefix("\n").split("\n")]
        counts = [index for index, line in enumerate(lines) if re.fullmatch(r"[ \d]{6}.*V[23]000\s*", line)] or [3]
        lines = [""] * 3 + lines  # so each header starts at the old index of its counts
        for start, end in pairwise([0, *counts, len(lines)]):
            if any(lines[start:end]):
                yield partial(_parse, _from_sdf, "\n".join(lines[start:end]))


def split_mol2(text: str) -> Iterator[Reader]:
    for block in re.split(r"^(?=@<TRIPOS>MOLECULE)", text, flags=re.M)[1:]:
        yield partial(_parse, partial(Chem.MolFromMol2Block, removeHs=False), block + "\n")


def split_smiles(text: str) -> Iterator[Reader]:
    for line in text.splitlines():
        if line.strip() and not re.match(r"\s*(#|smiles\b)", line, re.I):
            yield partial(_parse, _from_smiles, line.strip())


def split_maestro(text: str) -> Iterator[Reader]:
    head, *blocks = re.split(r"^(?=f_m_ct\b)", text, flags=re.M)
    for block in blocks:
        yield partial(_parse, _from_maestro, head + block)


def pdb_bonds(block: str, atoms: Atoms) -> Chem.Mol:
    """A PDB file may list only some bonds, and seldom gives their orders."""
    read = partial(Chem.MolFromPDBBlock, sanitize=False, removeHs=False, proximityBonding=False)
    molecule = _molecule(read, block)
    require(
        [atom.GetAtomicNum() for atom in molecule.GetAtoms()] == atoms.numbers.tolist(),
        "its atoms are ambiguous. Give each its element in columns 77 and 78, and no alternate location",
    )
    return molecule


def to_sdf(records: list[Record]) -> str:
    text = io.StringIO()
    with Chem.SDWriter(text) as writer:
        writer.SetKekulize(False)
        for record in records:
            molecule = _placed(record)
            for name, value in record.properties().items():
                if name != "name" or molecule.HasProp(name):
                    molecule.SetProp(name, str(value))
            writer.write(molecule)
    return text.getvalue()


def to_pdb(records: list[Record]) -> str:
    blocks = [Chem.MolToPDBBlock(_placed(record)).removesuffix("END\n") for record in records]
    if len(blocks) > 1:
        blocks = [f"MODEL     {number:4}\n{block}ENDMDL\n" for number, block in enumerate(blocks, 1)]
    return "".join(blocks) + "END\n"


def _placed(record: Record) -> Chem.Mol:
    assert record.molecule is not None
    molecule = Chem.Mol(record.molecule)
    molecule.GetConformer().SetPositions(record.atoms.positions)
    molecule.GetConformer().Set3D(True)
    return molecule


def _from_sdf(block: str) -> Chem.Mol | None:
    supplier = Chem.SDMolSupplier()
    supplier.SetData(block.rstrip("\n") + "\n\n$$$$\n", sanitize=False, removeHs=False)
    return next(supplier, None)


def _from_smiles(line: str) -> Chem.Mol | None:
    if (molecule := Chem.MolFromSmiles(line)) is not None:
        molecule = Chem.AddHs(molecule)
        require(rdDistGeom.EmbedMolecule(molecule, randomSeed=1) == 0, "RDKit finds no geometry for it")
        _set_side_by_side(molecule)
    return molecule


def _set_side_by_side(molecule: Chem.Mol) -> None:
    """RDKit puts all the parts of a hydrate or a complex at the origin."""
    conformer, edge = molecule.GetConformer(), 0.0
    positions = conformer.GetPositions()
    for part in map(list, Chem.GetMolFrags(molecule)):
        positions[part, 0] += edge - positions[part, 0].min()
        edge = positions[part, 0].max() + 2.2  # angstrom, about a contact
    conformer.SetPositions(positions)


def _from_maestro(block: str) -> Chem.Mol | None:
    return next(Chem.MaeMolSupplier(io.BytesIO(block.encode()), sanitize=False, removeHs=False), None)


def _molecule(read: Callable[[str], Chem.Mol | None], text: str) -> Chem.Mol:
    with rdBase.BlockLogs(), rdBase.CaptureErrorLog() as log:
        molecule = read(text)
    reason = re.sub(r"^\[.*?\] (ERROR: )?", "", log.messages.strip().partition("\n")[0])
    require(molecule is not None, f"RDKit cannot read it ({reason or 'it is cut short or damaged'})")
    assert molecule is not None
    return molecule


def _parse(read: Callable[[str], Chem.Mol | None], text: str) -> Record:
    record = _to_record(_molecule(read, text))
    record.has_all_bonds = True
    perceived = Chem.Mol(record.molecule)  # the original is written as it was read
    with rdBase.BlockLogs():
        perceived.UpdatePropertyCache(strict=False)
        Chem.SanitizeMol(perceived, catchErrors=True)
    atoms = list(perceived.GetAtoms())
    missing = sum(atom.GetTotalNumHs() for atom in atoms)
    require(not missing, f"{missing} of its hydrogens are implicit. Add them, as RDKit's AddHs or `obabel -h` does")
    require(
        record.atoms.positions[:, 2].any() or all(atom.GetDegree() < 4 for atom in atoms),
        "it is a flat drawing. Give it 3D coordinates, as RDKit's EmbedMolecule or `obabel --gen3d` does",
    )
    if charge := Chem.GetFormalCharge(perceived):
        record.atoms.info["formal_charge"] = charge
    if unpaired := sum(atom.GetNumRadicalElectrons() for atom in atoms):
        record.atoms.info["unpaired_electrons"] = unpaired
    return record


def _to_record(molecule: Chem.Mol) -> Record:
    require(molecule.GetNumAtoms(), "it has no atoms")
    info = {name: molecule.GetProp(name).rstrip() for name in molecule.GetPropNames()}
    if molecule.HasProp("_Name") and molecule.GetProp("_Name").strip():
        info = {"name": molecule.GetProp("_Name").strip()} | info
    numbers = [atom.GetAtomicNum() for atom in molecule.GetAtoms()]
    return Record(Atoms(numbers, molecule.GetConformer().GetPositions(), info=info), molecule)

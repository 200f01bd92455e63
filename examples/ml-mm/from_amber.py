"""Turns an Amber topology and its coordinates into NAME.data, and NAME.lmp, which sets the styles and reads it.

It needs ParmEd, which comes with AmberTools. Water's angle is type 1, for fix shake.
"""

import argparse
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import parmed
from parmed.amber import AmberMask, AmberParm

WATER_ANGLE_K = 100.0  # kcal/mol/rad^2. Amber's water is rigid, and has a third bond in place of an angle.

STYLES = """units           real
atom_style      full
pair_style      lj/cut/coul/long 9
pair_modify     mix arithmetic tail yes
bond_style      harmonic
angle_style     harmonic
dihedral_style  fourier
improper_style  cvff
special_bonds   amber
read_data       {name}.data
kspace_style    pppm 1e-4
"""

Term = tuple[str, Sequence[parmed.Atom]]  # its coefficients and its atoms


def refuse_what_would_be_lost(system: AmberParm) -> None:
    torsions = [term for term in system.dihedrals if not term.improper and not term.ignore_end]
    faults = {
        "no periodic box. Solvate it, or give it one with setBox": system.box is None,
        "CMAP terms, as ff19SB does. Use ff14SB": bool(system.cmaps),
        "CHARMM's terms. CHARMM-GUI writes LAMMPS's files itself": system.chamber,
        "extra points, as OPC water does. Use a three-site water": any(atom.mass == 0 for atom in system.atoms),
        "Lennard-Jones terms that break the mixing rule": system.has_NBFIX() or system.has_1012(),
        "12-6-4 ions. Use 12-6 ones": "LENNARD_JONES_CCOEF" in system.parm_data,
        "1-4 terms that are not scaled by 1/1.2 and 1/2, as GLYCAM does": any(
            (abs(term.type.scee - 1.2) > 1e-3 and term.atom1.charge * term.atom4.charge)
            or (abs(term.type.scnb - 2) > 1e-3 and term.atom1.epsilon * term.atom4.epsilon)
            for term in torsions
        ),
        "an improper whose phase is neither 0 nor 180 degrees": any(
            term.improper and abs(math.sin(math.radians(term.type.phase))) > 1e-3 for term in system.dihedrals
        ),
    }
    for fault, is_there in faults.items():
        if is_there:
            raise ValueError(f"the system has {fault}")


def is_water(residue: parmed.Residue) -> bool:
    return sorted(atom.atomic_number for atom in residue.atoms) == [1, 1, 8]


def bonded_terms(system: AmberParm) -> dict[str, list[Term]]:
    terms: dict[str, list[Term]] = {"Bond": [], "Angle": [], "Dihedral": [], "Improper": []}
    for bond in system.bonds:
        if bond.atom1.atomic_number == bond.atom2.atomic_number == 1 and is_water(bond.atom1.residue):
            arm = next(other for other in bond.atom1.bonds if other is not bond)
            oxygen = max(arm.atom1, arm.atom2, key=lambda atom: atom.atomic_number)
            degrees = math.degrees(2 * math.asin(bond.type.req / 2 / arm.type.req))
            terms["Angle"].append((f"{WATER_ANGLE_K} {degrees:.4f}", (bond.atom1, oxygen, bond.atom2)))
        else:
            terms["Bond"].append((f"{bond.type.k:.8g} {bond.type.req:.8g}", (bond.atom1, bond.atom2)))
    for angle in sorted(system.angles, key=lambda angle: not is_water(angle.atom2.residue)):
        terms["Angle"].append((f"{angle.type.k:.8g} {angle.type.theteq:.4f}", (angle.atom1, angle.atom2, angle.atom3)))
    for term in system.dihedrals:
        atoms, kind = (term.atom1, term.atom2, term.atom3, term.atom4), term.type
        if term.improper:
            sign = round(math.cos(math.radians(kind.phase)))
            terms["Improper"].append((f"{kind.phi_k:.8g} {sign} {round(kind.per)}", atoms))
        else:
            terms["Dihedral"].append((f"1 {kind.phi_k:.8g} {round(kind.per)} {kind.phase:.3f}", atoms))
    return terms


def numbered(kinds: Iterable[str]) -> dict[str, int]:
    return {kind: number for number, kind in enumerate(dict.fromkeys(kinds), start=1)}


def section(title: str, rows: Iterable[str]) -> str:
    lines = "".join(f"{number} {row}\n" for number, row in enumerate(rows, start=1))
    return f"\n{title}\n\n{lines}" if lines else ""


def data_file(system: AmberParm) -> str:
    kinds = [f"{atom.mass:.8g} # {atom.type}|{atom.epsilon:.8g} {atom.sigma:.8g}" for atom in system.atoms]
    types = numbered(kinds)
    header = f"Written by from_amber.py\n\n{len(kinds)} atoms\n{len(types)} atom types\n"
    body = section("Masses", (kind.rpartition("|")[0] for kind in types))
    body += section("Pair Coeffs", (kind.rpartition("|")[2] for kind in types))
    body += section(
        "Atoms # full",
        (
            f"{atom.residue.idx + 1} {types[kind]} {atom.charge:.8f} {atom.xx:.7f} {atom.xy:.7f} {atom.xz:.7f}"
            for atom, kind in zip(system.atoms, kinds, strict=True)
        ),
    )
    for name, terms in bonded_terms(system).items():
        types = numbered(coefficients for coefficients, _ in terms)
        header += f"{len(terms)} {name.lower()}s\n{len(types)} {name.lower()} types\n"
        rows = (f"{types[kind]} " + " ".join(str(atom.idx + 1) for atom in atoms) for kind, atoms in terms)
        body += section(f"{name} Coeffs", types) + section(f"{name}s", rows)
    a, b, c = system.box_vectors.value_in_unit(parmed.unit.angstrom)
    header += f"\n0 {a[0]:.7f} xlo xhi\n0 {b[1]:.7f} ylo yhi\n0 {c[2]:.7f} zlo zhi\n"
    if max(map(abs, (b[0], c[0], c[1]))) > 1e-6:
        header += f"{b[0]:.7f} {c[0]:.7f} {c[1]:.7f} xy xz yz\n"
    return header + body


def group_line(system: AmberParm, name: str, mask: str) -> str:
    ids = [index + 1 for index in AmberMask(system, mask).Selected()]
    if not ids:
        raise ValueError(f"the mask {mask} selects no atom")
    chosen = set(ids)
    runs = zip((i for i in ids if i - 1 not in chosen), (i for i in ids if i + 1 not in chosen), strict=True)
    return f"group           {name} id " + " ".join(f"{first}:{last}" for first, last in runs) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topology", type=Path, help="NAME.prmtop")
    parser.add_argument("coordinates", help="an inpcrd or restart file")
    parser.add_argument(
        "--group", nargs=2, action="append", default=[], metavar=("ID", "MASK"), help="a group, by an Amber mask"
    )
    args = parser.parse_args()
    name = args.topology.stem
    try:
        for word in (name, *(group for group, _ in args.group)):
            if not re.fullmatch(r"[\w.-]+" if word is name else r"\w+", word, re.ASCII):
                raise ValueError(f"LAMMPS cannot take the name '{word}'. Use letters, digits and underscores")
        system = parmed.amber.LoadParm(str(args.topology), args.coordinates)
        refuse_what_would_be_lost(system)
        script = STYLES.format(name=name) + "".join(group_line(system, *group) for group in args.group)
        Path(f"{name}.data").write_text(data_file(system))
        Path(f"{name}.lmp").write_text(script)
    except (OSError, ValueError, parmed.exceptions.ParmedError) as error:
        parser.exit(1, f"error: {error}\n")


if __name__ == "__main__":
    main()

"""Writes solute.data and solute.coeff, the topology of an ANI solute that in.ml-mm puts into TIP3P water.

Atom types 1 and 2, bond type 1 and the angle type are left for the water. Bond type 2 exerts no force: it joins every
pair of solute atoms, so that special_bonds takes away their Coulomb energy, which ANI has counted already.
"""

import argparse
from itertools import combinations
from math import dist, isfinite, sqrt
from pathlib import Path
from typing import NamedTuple

MASSES = {"H": 1.008, "C": 12.011, "N": 14.007, "O": 15.999, "F": 18.998, "S": 32.06, "Cl": 35.45}
WATER_SPACING = 3.104  # A: a simple cubic lattice of waters at 1 g/cm3
FIRST_SOLUTE_TYPE = 3


class Kind(NamedTuple):
    element: str
    epsilon: float
    sigma: float


class Atom(NamedTuple):
    kind: Kind
    position: tuple[float, float, float]
    charge: float


WATER_OXYGEN = Kind("O", 0.1521, 3.1507)


def finite(text: str) -> float:
    if not isfinite(value := float(text)):
        raise ValueError(text)
    return value


def read_solute(path: Path) -> list[Atom]:
    text = path.read_text(encoding="utf-8-sig", errors="replace")  # a comment may be in any encoding
    if "\0" in text:
        raise ValueError("it is UTF-16 or binary; save it as UTF-8 text")
    atoms = []
    for number, line in enumerate(text.splitlines(), start=1):
        if not (fields := line.partition("#")[0].split()):
            continue
        try:
            x, y, z, charge, epsilon, sigma = map(finite, fields[1:])
        except ValueError:
            raise ValueError(f"line {number} is not 'element x y z charge epsilon sigma'") from None
        if (element := fields[0].capitalize()) not in MASSES:
            raise ValueError(f"line {number} has the element {element}; the choices are {' '.join(MASSES)}")
        if min(epsilon, sigma) < 0:
            raise ValueError(f"line {number} has a negative epsilon or sigma; write CHARMM's epsilon without its sign")
        atoms.append(Atom(Kind(element, epsilon, sigma), (x, y, z), charge))
    if len(atoms) < 2:
        raise ValueError("a solute needs at least two atoms")
    if abs(total := sum(atom.charge for atom in atoms)) > 0.01:
        raise ValueError(f"the charges sum to {total:.3f}, but ANI describes only neutral molecules")
    return atoms


def span(atoms: list[Atom]) -> float:
    return max(dist(a.position, b.position) for a, b in combinations(atoms, 2))


def data_file(atoms: list[Atom], types: dict[Kind, int], margin: float) -> str:
    # A bond is measured to the nearest image, so even the longest, fully stretched, must fit in half the box.
    side = WATER_SPACING * round(max(span(atoms) + 2 * margin, 2 * span(atoms) + 6) / WATER_SPACING)
    centre = [sum(axis) / len(atoms) for axis in zip(*(atom.position for atom in atoms), strict=True)]
    pairs = list(combinations(range(1, len(atoms) + 1), 2))

    lines = ["An ANI solute, written by prepare.py", ""]
    lines += [f"{len(atoms)} atoms", f"{len(types) + 2} atom types", f"{len(pairs)} bonds", "2 bond types"]
    lines += ["1 angle types", ""]
    lines += [f"0 {side:.3f} {axis}lo {axis}hi" for axis in "xyz"]
    lines += ["", "Masses", "", f"1 {MASSES['O']} # water O", f"2 {MASSES['H']} # water H"]
    lines += [f"{number} {MASSES[kind.element]} # {kind.element}" for kind, number in types.items()]
    lines += ["", "Atoms # full", ""]
    for number, atom in enumerate(atoms, start=1):
        position = " ".join(f"{x - middle + side / 2:.4f}" for x, middle in zip(atom.position, centre, strict=True))
        lines.append(f"{number} 1 {types[atom.kind]} {atom.charge} {position}")
    lines += ["", "Bonds", ""]
    lines += [f"{number} 2 {i} {j}" for number, (i, j) in enumerate(pairs, start=1)]
    return "\n".join(lines) + "\n"


def coefficients(types: dict[Kind, int]) -> str:
    """Every pair is written out, since hybrid/overlay does not mix. The rule is Lorentz-Berthelot."""
    elements = " ".join(kind.element for kind in types)
    lines = ["# Written by prepare.py", f'variable elements string "NULL NULL {elements}"']
    lines.append("pair_coeff * * ani ${model} ${elements}")
    lines.append("pair_coeff * * lj/cut/coul/long 0 1")
    for kind, number in [(WATER_OXYGEN, 1), *types.items()]:
        epsilon, sigma = sqrt(kind.epsilon * WATER_OXYGEN.epsilon), (kind.sigma + WATER_OXYGEN.sigma) / 2
        lines.append(f"pair_coeff 1 {number} lj/cut/coul/long {epsilon:.5f} {sigma:.5f}")
    for element in dict.fromkeys(kind.element for kind in types):
        numbers = " ".join(str(number) for kind, number in types.items() if kind.element == element)
        lines.append(f"group solute_{element} type {numbers}")
    if all(kind.element != "O" for kind in types):
        lines.append("group solute_O empty")  # in.ml-mm names it
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solute", type=Path, help="a line for each atom: element x y z charge epsilon sigma")
    parser.add_argument("--margin", type=float, default=8, help="water on each side, in angstrom (default: 8)")
    args = parser.parse_args()
    try:
        atoms = read_solute(args.solute)
    except (OSError, ValueError) as error:
        parser.exit(1, f"{args.solute}: {error}\n")
    kinds = dict.fromkeys(atom.kind for atom in atoms)
    types = {kind: number for number, kind in enumerate(kinds, start=FIRST_SOLUTE_TYPE)}
    Path("solute.data").write_text(data_file(atoms, types, args.margin))
    Path("solute.coeff").write_text(coefficients(types))


if __name__ == "__main__":
    main()

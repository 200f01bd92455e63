"""Exactly the right classical terms go."""

import math
from itertools import combinations

import numpy as np
import pytest
from driver import assert_close, assert_same, fix, report, states
from force_fields import (
    AMBER,
    ANGLES,
    BONDS,
    BOX,
    CHARMM,
    CUT,
    FAMILIES,
    G_EWALD,
    IMPROPERS,
    LJ,
    PEPTIDE,
    PHASES,
    TIP4P,
    TIP4P_CUT,
    TIP4P_LONG,
    TORSIONS,
    UREY_BRADLEY,
    WEIGHTS_14,
    table,
    write_data,
)

COULOMB = 332.06371
ATOMS = {int(row[0]): row for row in table("Atoms")}
TERMS = {kind: table(kind).astype(int)[:, 1:] for kind in ("Bonds", "Angles", "Dihedrals", "Impropers")}


def vector(start, end):
    difference = ATOMS[end][4:7] - ATOMS[start][4:7]
    return difference - BOX * np.round(difference / BOX)


def distance(i, j):
    return np.linalg.norm(vector(i, j))


def torsion(i, j, k, m):
    first, axis, last = vector(i, j), vector(j, k), vector(k, m)
    normal = np.cross(axis, last)
    return math.atan2(np.linalg.norm(axis) * first @ normal, np.cross(first, axis) @ normal)


def lennard_jones(i, j, depth=1.0, size=1.0):
    one, other = LJ[int(ATOMS[i][2]) - 1], LJ[int(ATOMS[j][2]) - 1]
    sixth = (size * (one[1] + other[1]) / 2 / distance(i, j)) ** 6
    return 4 * depth * math.sqrt(one[0] * other[0]) * sixth * (sixth - 1)


def coulomb(i, j):
    return COULOMB * ATOMS[i][3] * ATOMS[j][3] / distance(i, j)


def bonds_away(i, j):
    reached = {i}
    for count in (1, 2, 3):
        reached |= {atom for _, *bond in TERMS["Bonds"].tolist() if reached & set(bond) for atom in bond}
        if j in reached:
            return count
    return 0


def bonded_sum(region, charmm):
    """By the definition in the manual. Every improper here has its central atom third."""
    energy = 0
    for kind, i, j in TERMS["Bonds"]:
        k, length = BONDS[kind - 1]
        energy += k * (distance(i, j) - length) ** 2 * ({i, j} <= region)
    for kind, i, j, m in TERMS["Angles"]:
        (k, rest), (k_ub, r_ub) = ANGLES[kind - 1], UREY_BRADLEY[kind - 1]
        angle = math.acos(vector(j, i) @ vector(j, m) / distance(j, i) / distance(j, m))
        energy += k * (angle - math.radians(rest)) ** 2 * (j in region)
        energy += k_ub * (distance(i, m) - r_ub) ** 2 * (charmm and {i, m} <= region)
    for kind, i, j, n, m in TERMS["Dihedrals"]:
        k, _, folds = TORSIONS[kind - 1]
        energy += k * (1 + math.cos(folds * torsion(i, j, n, m) - math.radians(PHASES[kind - 1]))) * ({j, n} <= region)
        pair = lennard_jones(i, m, 0.6, 0.9) + coulomb(i, m)
        energy += WEIGHTS_14[kind - 1] * pair * (charmm and {i, m} <= region)
    for kind, *atoms in TERMS["Impropers"]:
        (k, sign, folds), angle = IMPROPERS[kind - 1], torsion(*atoms)
        term = k * (abs(angle) - math.radians(170)) ** 2 if charmm else k * (1 + sign * math.cos(folds * angle))
        energy += term * (atoms[2] in region)
    return energy


def pair_sum(region, weights_14, lj_switch, kspace):
    energy = 0
    for i, j in combinations(region, 2):
        r = distance(i, j)
        lj_weight, coulomb_weight = [(1, 1), (0, 0), (0, 0), weights_14][bonds_away(i, j)]
        energy += lj_weight * lennard_jones(i, j) * lj_switch(r)
        energy += coulomb(i, j) * (coulomb_weight if r < 6 else math.erf(G_EWALD * r) * kspace)
    return energy


def charmm_switch(r, inner=4.5, outer=6):
    r = min(max(r, inner), outer)
    return (outer**2 - r**2) ** 2 * (outer**2 + 2 * r**2 - 3 * inner**2) / (outer**2 - inner**2) ** 3


SIDE_CHAIN = set(range(11, 25))
# The dihedral 5-7-9-11 stays, but its 1-4 term goes.
TWO_PIECES = set(range(1, 7)) | SIDE_CHAIN
# Two cuts at one atom, and the improper around atom 7 goes with one of its atoms outside.
BACKBONE = set(range(7, 11)) | set(range(25, 33))


@pytest.mark.parametrize("region", [SIDE_CHAIN, TWO_PIECES, BACKBONE], ids=["side chain", "two pieces", "backbone"])
@pytest.mark.parametrize(
    ("force_field", "weights_14", "lj_switch"),
    [
        (CHARMM, (0, 0), charmm_switch),
        (TIP4P_LONG, (1 / 2, 5 / 6), lambda r: r < 6),
        (TIP4P_CUT, (1 / 2, 5 / 6), lambda r: r < 5),
    ],
    ids=["charmm", "tip4p", "tip4p-cutoff"],
)
def test_removed_energy_is_an_independent_sum(force_field, weights_14, lj_switch, region):
    script = force_field.script(" ".join(map(str, region))) + fix() + report("f_ml[2]")
    expected = bonded_sum(region, force_field is CHARMM)
    expected += pair_sum(region, weights_14, lj_switch, bool(force_field.kspace))
    assert_close(states(script)[0].values[0], expected, 1e-4)  # LAMMPS's erfc is good to 1.5e-7


CUTOFF_STYLES = [
    "lj/cut 6",
    "lj/cut/soft 2 0.5 6",
    "lj/cut/coul/cut/soft 2 0.5 10 6",
    "coul/cut 6",
    "coul/debye 0.2 6",
    "coul/cut/soft 2 10 6",
    f"tip4p/cut {TIP4P} 6",
    "buck 6",
    "buck/coul/cut 6",
    "morse 6",
    "lj/charmm/coul/charmm/implicit 4.5 6",
]
LONG_STYLES = [
    "lj/cut/coul/long/soft 2 0.5 10 6",
    "lj/charmm/coul/long/soft 2 0.5 10 4.5 6",
    "coul/long/soft 2 10 6",
    "buck/coul/long 6",
]
TIP4P_STYLES = [
    f"tip4p/long {TIP4P} 6",
    f"tip4p/long/soft {TIP4P} 2 10 6",
    f"lj/cut/tip4p/long/soft {TIP4P} 2 0.5 10 6",
]
EVERY_STYLE = {
    **FAMILIES,
    **{style.split()[0]: CUT.but(pair=(style,)) for style in CUTOFF_STYLES},
    **{style.split()[0]: AMBER.but(pair=(style,)) for style in LONG_STYLES},
    **{style.split()[0]: TIP4P_LONG.but(pair=(style,)) for style in TIP4P_STYLES},
    "excluded types": CUT.but(more="neigh_modify exclude type 1 3"),
    "excluded groups": CUT.but(more="group a id 1:10\ngroup b id 8:20\nneigh_modify exclude group a b"),
    "excluded molecule": AMBER.but(more="neigh_modify exclude molecule/intra all"),
    "dielectric": AMBER.but(more="dielectric 2"),
}
NO_WATER = "group water id 33:242\ndelete_atoms group water bond yes"
NO_FORCE_FIELD = "".join(f"{kind}_style none\n" for kind in ("bond", "angle", "dihedral", "improper"))
NO_FORCE_FIELD += "pair_style zero 6\npair_coeff * *\n"


@pytest.mark.parametrize("name", EVERY_STYLE)
def test_nothing_classical_is_left_of_a_lone_molecule(name):
    """LAMMPS's own compute() is the reference. With kspace the images' pull is left, the same for all styles."""
    force_field = EVERY_STYLE[name]
    script = force_field.script(PEPTIDE, box=NO_WATER) + fix() + report() + NO_FORCE_FIELD
    if force_field.kspace:
        script += "pair_style coul/long 6\npair_coeff * *\npair_modify table 0\n"
        script += f"kspace_style {force_field.kspace.replace('/tip4p', '')}\n{force_field.kspace_settings()}\n"
    if name == "charmmfsw":  # it has CHARMM's own Coulomb constant
        script += f"dielectric {332.06371 / 332.0716}\n"
    assert_same(*states(script + report()), 1e-7)


def test_an_improper_may_be_listed_as_a_dihedral():
    """Converters from Amber do that. This one's centre, atom 7, is inside, and its second atom is not."""
    path = write_data("moved.data", lambda text: text.replace("72 dihedrals", "73 dihedrals").replace(
        "\nDihedrals\n\n", "\nDihedrals\n\n73 1 9 5 7 8\n"
    ))  # fmt: skip
    removed = [
        states(CUT.script("7:32", **data) + fix() + report("f_ml[2]"))[0].values[0] for data in ({}, {"data": path})
    ]
    assert_close(removed[1] - removed[0], 2.5 * (1 - math.cos(2 * torsion(9, 5, 7, 8))), 1e-9)


def test_constrained_terms_are_not_removed_twice():
    shake = "fix hold all shake 1e-12 200 0 m 1.008 a 15\n"
    script = CUT.script(PEPTIDE, box=NO_WATER) + shake + "run 0 post no\n" + fix() + report("f_ml[1]")
    [state] = states(script)
    assert_close(state.energy, state.values[0], 1e-8)


def test_terms_follow_fix_adapt():
    script = CUT.but(pair=("lj/cut 6", "coul/cut 6")).script(PEPTIDE, box=NO_WATER) + fix()
    script += """variable grow equal 1+0.1*step
fix adapt all adapt 1 pair lj/cut epsilon * * v_grow pair coul/cut scale * * v_grow bond harmonic k * v_grow scale yes
fix charges all adapt 1 atom charge v_grow scale yes
"""
    [state] = states(script + report("f_ml[1]", command="run 3 post no"))
    assert_close(state.energy, state.values[0], 1e-8)

"""Which atoms make a molecule, and how it is named."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from species_tools import DUMP, FIX, SHAPES, molecule, reactions, run, species, system

ONE_FRAME = FIX.format("1 1 1") + "run 0\n"


def test_the_layout_is_that_of_reaxff_species():
    run(system(molecule("H2O", 5, 5, 5) + molecule("CH4", 0, 0, 0) + molecule("H2O", 9, 5, 5)) + ONE_FRAME)
    assert Path("species.txt").read_text() == (
        "#  Timestep    No_Moles    No_Specs         CH4         H2O\n"
        "          0           3           2           1           2\n"
    )


def test_hill_formulas_across_a_corner_of_the_cell():
    atoms = [atom for index, name in enumerate(SHAPES) for atom in molecule(name, 5 * index - 0.3, -0.1, 0.1)]
    run(system(atoms, (40, 20, 20)) + ONE_FRAME)
    assert species() == [(0, dict.fromkeys(SHAPES, 1))]


@pytest.mark.parametrize("start", ["run 0", "minimize 0 0 0 0"])
def test_ids_and_totals_are_there_before_the_first_window_ends(start):
    atoms = molecule("H2O", 5, 5, 5) + molecule("O2", 9, 9, 9) + molecule("H2O", 1, 1, 1)
    script = "group some id 1:6\nfix s some ani/species 2 5 10 species.txt\n" + DUMP.format(1)
    output = run(system(atoms) + script + start + '\nprint "totals $(f_s[1]) $(f_s[2])"')
    assert "totals 3 3" in output
    assert np.loadtxt("frames.txt", skiprows=9, usecols=5).tolist() == [1, 1, 1, 4, 4, 6, 0, 0]
    assert species() == []


# The cutoff is 1.5, so the cap is 2.5.
@pytest.mark.parametrize(
    ("lengths", "bonded"),
    [
        pytest.param([1.5, 1.5, 1.5, 1.5], True, id="at the cutoff"),
        pytest.param([1.501, 1.5, 1.5, 1.5], False, id="just beyond it"),
        pytest.param([1.0, 1.9, 1.0, 1.9], True, id="hot vibration"),
        pytest.param([6.0, 1.3, 1.0, 1.3], False, id="collision"),
        pytest.param([1.1, 1.1, 1.1, 9.0], True, id="a far sample counts as the cap"),
        pytest.param([9.0, 1.2, 1.2, 1.2], False, id="and as no less"),
    ],
)
def test_a_bond_is_a_mean_of_capped_distances(lengths, bonded):
    script = system([("C", (1, 1, 1)), ("H", (2, 1, 1))]) + "fix s all ani/species 1 4 4 species.txt cutoff H C 1.5\n"
    run(script + "".join(f"set atom 2 x {1 + length}\nrun 1\n" for length in lengths))
    assert species() == [(4, {"CH": 1} if bonded else {"C": 1, "H": 1})]


def test_a_cutoff_of_zero_keeps_two_elements_apart():
    atoms = molecule("ClH", 1, 1, 1) + molecule("H2", 5, 5, 5)
    run(system(atoms) + "fix s all ani/species 1 1 1 species.txt cutoff Cl H 0\nrun 0")
    assert species() == [(0, {"Cl": 1, "H": 1, "H2": 1})]


def graphite(columns, rows):
    """Two sheets, in a cell with an angle of 60 degrees."""
    a, b = np.array([2.46, 0, 0]), np.array([1.23, 2.46 * np.sqrt(3) / 2, 0])
    basis = [(0, 0.5), (1 / 3, 0.5), (1 / 3, 3.85), (2 / 3, 3.85)]
    places = itertools.product(range(columns), range(rows), basis)
    atoms = [("C", (i + share) * a + (j + share) * b + (0, 0, z)) for i, j, (share, z) in places]
    return system(atoms, (columns * a[0], rows * b[1], 6.7), (rows * b[0], 0, 0))


@pytest.mark.parametrize(("columns", "rows", "ranks", "sheet"), [(1, 1, 1, "C2"), (1, 1, 4, "C2"), (20, 20, 4, "C800")])
def test_sheets_that_span_the_cell(columns, rows, ranks, sheet):
    run(graphite(columns, rows) + FIX.format("1 2 2") + "run 4", ranks)
    assert species() == [(2, {sheet: 2}), (4, {sheet: 2})]
    assert reactions() == []


def test_a_chain_that_winds_through_all_ranks_is_cut():
    places = []
    for row in range(20):
        places += [(1 + 1.4 * x, 1 + 2.8 * row, 1) for x in range(30)][:: -1 if row % 2 else 1]
        places.append(np.add(places[-1], (0, 1.4, 0)))
    order = np.random.default_rng(1).permutation(len(places)).tolist()
    script = "processors 5 1 1\n" + system([("C", places[link]) for link in order], (45, 60, 9), boundary="f f f")
    run(script + ONE_FRAME + f"set atom {order.index(200) + 1} z 7\nrun 1", ranks=5)
    assert species() == [(0, {"C620": 1}), (1, {"C": 1, "C200": 1, "C419": 1})]
    assert reactions() == ["1 C620 -> C + C200 + C419"]


def test_walls_part_what_a_periodic_cell_joins():
    run(system([("O", (0.5, 1, 0.5)), ("O", (19.5, 1, 0.5)), ("O", (0.5, 1, 19.5))], boundary="f p p") + ONE_FRAME)
    assert species() == [(0, {"O": 1, "O2": 1})]


def test_atoms_that_stray_far_between_list_builds():
    script = system(molecule("H2O", 5, 5, 5)) + FIX.format("1 2 2")
    script += "neigh_modify once yes\ngroup o id 1\nfix go o nve\n"
    run(script + "velocity o set 2e6 -2e6 2e6\nrun 2")
    assert species() == [(2, {"H2O": 1})]
    assert "atom 1 has flown off" in run(script + "velocity o set 1e20 0 0\nrun 2", fails=True)


def test_empty_space_and_no_atoms():
    run(system(molecule("H2O", 1, 1, 1) + molecule("O2", 9e5, 9e5, 9e5), (1e6,) * 3, pair=None) + ONE_FRAME)
    assert species() == [(0, {"H2O": 1, "O2": 1})]
    run(system([]) + ONE_FRAME)
    assert species() == [(0, {})]


def test_atoms_that_the_force_field_excludes_are_seen():
    script = """units real
        atom_style bond
        region box block 0 9 0 9 0 9
        create_box 1 box bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 1
        mass 1 15.999
        create_atoms 1 single 1 1 1
        create_atoms 1 single 1 1 2.2
        pair_style zero 3
        pair_coeff * *
        bond_style zero
        bond_coeff *
        create_bonds single/bond 1 1 2
        special_bonds lj/coul 0 0 0
        """
    assert "Total # of neighbors = 0" in run(script + ONE_FRAME)
    assert species() == [(0, {"O2": 1})]


def test_lengths_follow_the_units():
    atoms = [(symbol, place / 10) for symbol, place in molecule("H2O", 5, 5, 5) + molecule("H2O", 8, 5, 5)]
    script = system(atoms, (2, 2, 2), pair="zero 0.3").replace("units real", "units nano")
    run(script + "fix s all ani/species 1 1 1 species.txt elements H C N O Cl\nrun 0")
    assert species() == [(0, {"H2O": 2})]


@pytest.mark.parametrize(
    ("setting", "keywords", "found"),
    [
        pytest.param("", "", {"H3N": 1, "HO": 1}, id="masses"),
        pytest.param("mass * 1\nlabelmap atom 1 H 2 C 3 P 4 S 5 Cl", "", {"H3P": 1, "HS": 1}, id="labels"),
        pytest.param("", "elements H C O O NULL", {"H3O": 1, "HO": 1}, id="two types of one element"),
        pytest.param("", "elements H C NULL O Cl", {"H": 3, "HO": 1}, id="NULL"),
        pytest.param(
            "mass * 1\npair_style ani member 1\npair_coeff * * ani1x H C O O O", "", {"H3O": 1, "HO": 1}, id="ani"
        ),
        pytest.param(
            "pair_style hybrid ani member 1 soft 3\npair_coeff * * soft 1\npair_coeff * * ani ani1x H C N NULL NULL",
            "",
            {"H3N": 1, "H": 1},
            id="ani with NULL",
        ),
    ],
)
def test_where_elements_come_from(setting, keywords, found):
    script = system(molecule("H3N", 5, 5, 5) + molecule("HO", 12, 12, 12))
    run(f"{script}{setting}\nfix s all ani/species 1 1 1 species.txt {keywords}\nrun 0")
    assert species() == [(0, found)]

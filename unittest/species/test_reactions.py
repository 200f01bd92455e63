"""What changes between windows, and atoms that come and go."""

import pytest
from species_tools import FIX, molecule, reactions, run, species, system

METHANE_AND_HYDROXYL = molecule("CH4", 5, 5, 5) + molecule("HO", 15, 15, 15)
ABSTRACTION = "set atom 2 x 14.76 y 15.93 z 15\n"
WINDOWS_OF_TEN = FIX.format("1 10 10")


def test_each_reaction_has_its_own_line():
    atoms = METHANE_AND_HYDROXYL + molecule("HO", 3, 12, 12) + molecule("HO", 9, 12, 12) + molecule("O2", 5, 15, 5)
    combination = "set atom 10 x 3 y 13.45\nset atom 11 x 3 y 13.45 z 13\n"
    run(system(atoms) + WINDOWS_OF_TEN + "run 10\n" + ABSTRACTION + combination + "run 20")
    assert reactions() == ["20 CH4 + HO -> CH3 + H2O", "20 HO + HO -> H2O2"]


def test_an_exchange_of_atoms_is_a_reaction():
    exchange = "set atom 2 x 15.97 y 15 z 15\nset atom 7 x 5.63 y 5.63 z 5.63\n"
    run(system(METHANE_AND_HYDROXYL) + WINDOWS_OF_TEN + "run 10\n" + exchange + "run 10")
    assert reactions() == ["20 CH4 + HO -> CH4 + HO"]


@pytest.mark.parametrize(
    ("change", "found", "equations"),
    [
        pytest.param("group gone id 1:5\ndelete_atoms group gone", {"HO": 1}, [], id="delete, which renumbers"),
        pytest.param("group gone id 1\ndelete_atoms group gone", {"H": 4, "HO": 1}, [], id="delete a centre"),
        pytest.param("group gone id 7\ndelete_atoms group gone", {"CH4": 1, "O": 1}, [], id="delete an end"),
        pytest.param(
            "group gone id 7\ndelete_atoms group gone\ncreate_atoms 1 single 1 1 1",
            {"CH4": 1, "H": 1, "O": 1},
            [],
            id="an ID is used again",
        ),
        pytest.param(
            "create_atoms 4 single 9.5 1 1\ncreate_atoms 4 single 10.7 1 1",
            {"CH4": 1, "HO": 1, "O2": 1},
            [],
            id="add a molecule",
        ),
        pytest.param(
            "create_atoms 1 single 14.76 15.93 15", {"CH4": 1, "H2O": 1}, ["20 H + HO -> H2O"], id="add a reactant"
        ),
        pytest.param("set atom 6 type 3", {"CH4": 1, "HN": 1}, [], id="change an element"),
        pytest.param("reset_atoms id sort yes", {"CH4": 1, "HO": 1}, [], id="renumber"),
    ],
)
def test_atoms_change_late_in_a_window(change, found, equations):
    run(system(METHANE_AND_HYDROXYL) + WINDOWS_OF_TEN + f"run 18\n{change}\nrun 12", ranks=2)
    assert species() == [(10, {"CH4": 1, "HO": 1}), (20, found), (30, found)]
    assert reactions() == equations


def test_deposited_molecules_arrive_whole(tmp_path):
    (tmp_path / "o2.mol").write_text("O2\n\n2 atoms\n\nCoords\n\n1 0 0 0\n2 1.21 0 0\n\nTypes\n\n1 4\n2 4\n")
    deposit = "molecule o2 o2.mol\nregion r block 2 18 2 18 2 18\nfix add all deposit 4 0 9 1 region r mol o2 near 4\n"
    run(system(molecule("H2O", 5, 5, 5)) + deposit + WINDOWS_OF_TEN + "run 30", ranks=2)
    assert species() == [(step, {"H2O": 1, "O2": added}) for step, added in [(10, 2), (20, 3), (30, 4)]]
    assert reactions() == []


def test_a_newcomer_of_no_known_element_is_refused():
    deposit = "mass 5 15.035\nregion r block 2 18 2 18 2 18\nfix add all deposit 1 5 1 1 region r\n"
    output = run(system(molecule("H2O", 5, 5, 5)) + deposit + WINDOWS_OF_TEN + "run 10", fails=True)
    assert "atom 4 has joined the group, and its type's element is not known" in output


def test_a_dynamic_group():
    group = "region r block 0 10 INF INF INF INF\ngroup left dynamic all region r every 1\n"
    script = system(molecule("O2", 12.05, 5, 5) + molecule("H2O", 8.55, 15, 15)) + group
    script += "fix go all move linear -0.2 0 0\n" + WINDOWS_OF_TEN.replace("all", "left")
    run(script + "run 20")
    assert species() == [(10, {"H2O": 1}), (20, {"H2O": 1, "O2": 1})]
    assert reactions() == []


def test_only_whole_windows_are_written():
    script = system(molecule("O2", 5, 5, 5)) + "run 5\n" + WINDOWS_OF_TEN
    run(script + "run 15\nrun 0\nrun 4\nreset_timestep 27\nrun 13\nreset_timestep 31\nrun 9")
    assert [step for step, _ in species()] == [20, 40, 40]


def test_a_second_run_on_one_step_has_new_totals_and_no_new_row():
    script = system(molecule("O2", 5, 5, 5)) + FIX.format("1 1 1") + "run 0\nset atom 2 x 9\nrun 0\n"
    assert "molecules 2" in run(script + 'print "molecules $(f_s[1])"\nrun 1')
    assert species() == [(0, {"O2": 1}), (1, {"O": 2})]
    assert reactions() == ["1 O2 -> O + O"]

"""Whole runs against an independent search of their dumped frames, and runs that are restarted."""

import os
import re
import shutil
from pathlib import Path

import graph_search
import numpy as np
import pytest
from species_tools import DUMP, FIX, ROOT, both_files, molecule, reactions, run, species, system

SAMPLES = Path(__file__).parent / "samples"
FLIGHT = "fix move all nve\n"


def gas(count=150, lengths=(12, 11, 10), tilts=(4, -3, 2), pair="zero 3.0"):
    """Atoms that fly through each other, so that the molecules change in every window."""
    random = np.random.default_rng(count)
    places = random.random((count, 3)) * lengths
    atoms = list(zip(random.choice(["H", "H", "C", "O"], count), places, strict=True))
    return system(atoms, lengths, tilts, pair=pair) + "velocity all create 3000 1 loop all\n" + FLIGHT


def assert_agrees_with_search(frames, *schedule):
    history = list(graph_search.windows(frames, *schedule))
    assert species() == [window.row() for window in history]
    assert reactions() == graph_search.equations(history)
    assert [window.dumped_ids for window in history] == [window.ids() for window in history]


@pytest.mark.parametrize(
    ("ranks", "shape", "setting"),
    [
        pytest.param(1, {}, "atom_modify sort 3 2.0\nneigh_modify every 1 check no", id="sorted"),
        pytest.param(4, {}, "", id="four ranks"),
        pytest.param(3, {"tilts": None}, "comm_style tiled\nfix even all balance 5 0.9 rcb", id="tiled"),
        pytest.param(2, {"pair": "zero 0.1"}, "neighbor 0.1 bin\nneigh_modify once yes", id="no ghosts to speak of"),
        pytest.param(2, {}, "fix shear all deform 1 xy vel 0.05 z scale 0.8 remap x", id="a cell that flips"),
        pytest.param(2, {"count": 4, "lengths": (2.2, 2.5, 9), "tilts": (1, 0, 0)}, "", id="tiny cell"),
    ],
)
def test_gas(ranks, shape, setting):
    run(f"{gas(**shape)}{setting}\n{FIX.format('2 4 10')}{DUMP.format(2)}run 100", ranks)
    assert_agrees_with_search("frames.txt", 2, 4, 10)
    assert len(reactions()) > (20 if shape.get("count") is None else 1)


def test_rerun_gives_the_files_of_the_run():
    run(gas() + FIX.format("2 4 10") + DUMP.format(2) + "run 40")
    during = both_files()
    run(gas() + FIX.format("2 4 10") + "rerun frames.txt dump x y z", ranks=2)
    assert both_files() == during


def test_the_lists_and_the_run_are_left_alone():
    script = gas() + "{}run 100\nwrite_dump all custom last.txt id x y z modify format float %.17g"
    results = []
    for fix in ("", FIX.format("5 4 20")):
        builds = re.search(r"Neighbor list builds = (\d+)", run(script.format(fix)))[1]
        results.append((builds, Path("last.txt").read_text()))
    assert results[0] == results[1]


def test_the_combustion_example():
    """Without ANI-1xnr the shipped model stands in for it."""
    shutil.copytree(ROOT / "examples/combustion", ".", dirs_exist_ok=True)
    folders = os.environ.get("LAMMPS_POTENTIALS", "").split(":")
    model = "ani-1xnr.info" if any(Path(folder, "ani-1xnr.info").exists() for folder in folders) else "ani1x"
    run(Path("in.combustion").read_text(), arguments=["-var", "short", "1", "-var", "model", model])
    assert_agrees_with_search("combustion.lammpstrj", 20, 10, 200)
    assert species()[0] == (200, {"CH4": 16, "O2": 32})


def restarted(file, fix):
    return f"read_restart {file}\npair_style zero 3.0\npair_coeff * *\n{FLIGHT}{fix}"


@pytest.mark.parametrize(("step", "ranks"), [(36, 3), (40, 1)])
def test_a_restart_neither_loses_nor_repeats_rows(step, ranks):
    fix = FIX.format("2 5 10")
    run(gas() + fix + f"restart {step} saved.*\nrun 70", ranks=2)
    whole = both_files()
    with open("species.txt", "a") as file:
        file.write("#  Timestep    No_Mo")  # as a crash leaves it
    assert "continues species.txt" in run(restarted(f"saved.{step}", fix) + "run 70 upto", ranks)
    assert both_files() == whole


def test_a_restart_into_other_files():
    fix = FIX.format("2 5 10")
    run(gas() + fix + "restart 36 saved.*\nrun 60")
    whole = species()

    for _ in range(2):
        run(restarted("saved.36", "fix s all ani/species 2 5 10 part2.txt\n") + "run 60 upto")
        assert species("part2.txt") == whole[3:]

    # With other samples, the window that was open is given up.
    shutil.copy("species.txt", "copy.txt")
    run(restarted("saved.36", "fix s all ani/species 1 10 10 copy.txt\n") + "run 60 upto")
    assert [step for step, _ in species("copy.txt")] == [10, 20, 30, 50, 60]

    Path("reactions.txt").write_text("another run's\n")
    assert "reactions.txt no longer holds" in run(restarted("saved.36", fix) + "run 60 upto", fails=True)
    assert species() == whole and reactions() == ["another run's"]


def test_a_restart_file_of_version_1():
    """It was written at step 18, eight steps after a hydrogen moved from CH4 to HO. That move is now undone."""
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    run(restarted("version1.restart", FIX.format("1 10 10")) + "set atom 2 x 5.63 y 5.63 z 5.63\nrun 2")
    assert species() == [(10, {"CH4": 1, "HO": 1}), (20, {"CH3": 1, "H2O": 1})]
    assert reactions() == ["20 CH4 + HO -> CH3 + H2O"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("1 1 1", "three numbers and a file come first"),
        ("1 1 1 reactions r.txt", "three numbers and a file come first"),
        ("0 1 1 s.txt", "Nevery must be a whole number"),
        ("1 1.5 3 s.txt", "Nrepeat must be a whole number"),
        ("3 1 10 s.txt", "multiple of Nevery"),
        ("5 3 10 s.txt", "at least Nevery times Nrepeat"),
        ("1 1 1 s.txt element H C N O Cl", "The keywords are reactions, cutoff, elements"),
        ("1 1 1 s.txt elements H O", "elements"),
        ("1 1 1 s.txt reactions", "'reactions' needs a value"),
        ("1 1 1 s.txt reactions ./s.txt", "Name two files"),
        ("1 1 1 s.txt reactions nowhere/r.txt", "cannot write nowhere/r.txt: No such file"),
        ("1 1 1 s.txt elements H C N O Pu", "Add 'cutoff H Pu R'"),
        ("1 1 1 s.txt.gz", "Name a plain text file"),
        ("1 1 1 s.txt cutoff 1 2 0.3", "two element symbols"),
        ("1 1 1 s.txt cutoff C H 1,4", "'C H 1,4' is no value"),
        ("1 1 1 s.txt cutoff C H 140", "from 0 to 10"),
        ("1 1 1 s.txt\nmass 1 3.024", "elements"),
        ("1 1 1 /dev/full", "cannot write /dev/full: No space left"),
    ],
)
def test_bad_input_is_refused_and_costs_no_file(arguments, message):
    Path("s.txt").write_text("kept")
    output = run(system(molecule("H2O", 5, 5, 5)) + f"fix s all ani/species {arguments}\nrun 0", fails=True)
    assert re.search(f"^ERROR.*ani/species.*{re.escape(message)}", output, re.M), output
    assert Path("s.txt").read_text() == "kept"

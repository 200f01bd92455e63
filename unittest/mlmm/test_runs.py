"""The fix among LAMMPS's other commands."""

import re
from math import erf
from pathlib import Path

import numpy as np
import pytest
from driver import MODEL, assert_close, assert_same, fix, launch, output, refusal, report, states
from force_fields import AMBER, BOX, CHARMM, CUT, G_EWALD, WATER_ANGLE, table, write_data

DYNAMICS = "velocity all create 300 1 loop geom\ntimestep 0.5\nfix move all nve\n"
KCAL_PER_EV = 627.5094738898777 / 27.211386024367243


@pytest.mark.parametrize(("ranks", "newton"), [(1, "off"), (2, "off on"), (3, "on off")])
def test_ranks_and_newton_change_nothing(ranks, newton):
    """The region crosses all three boundaries."""
    script = CHARMM.but(kspace="ewald 1e-4").script("1:6 11:24") + "atom_modify sort 5 2\n" + fix() + DYNAMICS
    script += "neigh_modify every 5 check no\n" + report(command="run 20 post no")
    assert_same(states(f"newton {newton}\n" + script, ranks)[0], states(script)[0], 1e-7)


def test_ids_may_be_scattered():
    new_ids = np.random.default_rng(1).permutation(1000)[:243] + 1

    def renumber(text):
        def rows(match):
            columns = slice(0, 1) if match[1].startswith("Atoms") else slice(2, None)
            lines = [line.split() for line in match[2].splitlines()]
            for words in lines:
                words[columns] = [str(new_ids[int(word)]) for word in words[columns]]
            return match[1] + "".join(" ".join(words) + "\n" for words in lines)

        return re.sub(r"^((?:Atoms.*|Bonds|Angles|Dihedrals|Impropers)\n\n)((?:.+\n)+)", rows, text, flags=re.M)

    script = CUT.script(" ".join(map(str, new_ids[11:25])), write_data("scattered.data", renumber))
    [scattered], [plain] = states(script + fix() + report()), states(CUT.script() + fix() + report())
    assert_close(scattered.energy, plain.energy, 1e-8)
    assert_close(scattered.forces, plain.forces[np.argsort(new_ids[1:])], 1e-8)


def test_pairs_of_a_tilted_box_are_removed_at_their_nearest_image():
    """It need not be the one with the nearest fractional coordinates. Only the reciprocal share is left on."""
    tilt = "change_box all triclinic\nchange_box all xy final 10 xz final 10 yz final 9 remap units box"
    script = AMBER.script("33:152", box=tilt) + "pair_modify compute no\n"
    script += "bond_style zero\nbond_coeff *\nangle_style zero\nangle_coeff *\n"
    [state] = states(script + fix() + report("f_ml[2]"))
    edges = np.array([[BOX[0], 0, 0], [10, BOX[1], 0], [10, 9, BOX[2]]])
    shifts = (np.indices((5, 5, 5)).reshape(3, -1).T - 2) @ edges
    x, q = state.positions[32:152], table("Atoms")[32:152, 3]
    i, j = np.triu_indices(len(x), 1)
    r = np.linalg.norm((x[i] - x[j])[:, None] + shifts, axis=2).min(axis=1)
    assert_close(state.values[0], 332.06371 * np.sum(q[i] * q[j] * np.vectorize(erf)(G_EWALD * r) / r), 1e-7)


def test_separate_regions_add_up():
    """Even when a bond joins them."""
    script = CHARMM.script() + "group rest id 1:10 25:32\n" + report()
    script += fix() + report() + fix(name="other", group="rest") + report() + "unfix ml\n" + report()
    neither, first, both, second = states(script)
    assert_close(both.energy + neither.energy, first.energy + second.energy, 1e-8)
    assert_close(both.forces + neither.forces, first.forces + second.forces, 1e-8)


def test_the_force_field_is_left_whole():
    script = CHARMM.script() + report() + "write_data before.data\n" + fix() + report() + "write_data during.data\n"
    before, _, after = states(script + "unfix ml\n" + report())
    assert_same(after, before, 1e-11)
    assert sorted(Path("during.data").read_text().split("\n")) == sorted(Path("before.data").read_text().split("\n"))


def test_restart_continues_the_run():
    [whole] = states(CUT.script() + fix() + DYNAMICS + "run 10\nwrite_restart half\n" + report(command="run 10"))
    script = "read_restart half\nfix move all nve\n" + fix() + report(command="run 10")
    assert_same(states(script, ranks=2)[0], whole, 1e-7)


def test_rerun_gives_the_energies_of_the_run():
    script = CUT.script() + fix() + "thermo_style custom step pe\nthermo_modify format float %.12g\nthermo 5\n"
    dump = "dump path all custom 5 path id x y z\ndump_modify path format float %.17g\n"
    energies = [
        np.array(re.findall(r"^ +\d+ +(-\d+\.\d+) *$", output(script + commands), re.M), float)
        for commands in (DYNAMICS + dump + "run 10\n", "rerun path dump x y z\n")
    ]
    assert len(energies[0]) == 3
    assert_close(*energies, 1e-5)


def dry_peptide():
    """Its energy has no jump at a cutoff, which would end a line search."""
    dry = "group water id 33:242\ndelete_atoms group water bond yes"
    return CUT.but(pair=("lj/cut 9",), more="pair_modify shift yes").script(box=dry)


def test_minimize_converges_with_the_default_precision():
    script = dry_peptide() + f"fix ml region ani/mm {MODEL} member 1\n"
    assert "Stopping criterion = force tolerance" in output(script + "minimize 0 0.01 5000 20000\n")


def test_energy_tolerance_ignores_self_energies():
    def energies(zero):
        """The first, the last but one, and the last."""
        log = output(dry_peptide() + fix(f"reference {zero}") + "minimize 1e-4 0 400 2000\n")
        assert "Stopping criterion = energy tolerance" in log
        return np.array(re.search(r"next-to-last, final = \n(.*)", log)[1].split(), float)

    total, isolated = energies("total"), energies("isolated")
    _, before, last = total - total[0] + isolated[0]
    assert abs(last - before) < 1e-4 * abs(last)


def test_spreads_are_there_at_the_ends_of_any_run():
    script = CUT.script() + f"fix ml region ani/mm {MODEL} ensemble 2 spread {{}}\n" + DYNAMICS
    script += "compute u region reduce max f_ml[2]\nthermo_style custom step c_u\n"
    for command in ("run 7", "reset_timestep 3\nrun 0", "minimize 1e-3 0 25 100"):
        ends = [output(script.format(every) + f'{command}\nprint "END $(c_u)"\n') for every in (1, 10)]
        always, seldom = (float(re.search(r"^END (.*)", log, re.M)[1]) for log in ends)
        assert seldom == pytest.approx(always, rel=1e-5) and always > 0


def test_shake_may_not_miss_heavier_hydrogens():
    heavier, hold = "ani/repartition all 3.024\n", "fix hold all shake 1e-6 50 0 m 1.008"
    done = launch(CUT.script() + heavier + hold + "\nrun 0\n", ranks=2)
    assert done.returncode != 0 and "Add 3.024 to the masses" in done.stdout
    output(CUT.script() + heavier + hold + " 3.024\nrun 0\n")
    output(CUT.script() + hold + "\n" + heavier + "run 0\n")


def test_npt_with_shake_holds_its_bonds():
    script = (
        AMBER.script()
        + f"group classical subtract all region\nfix hold classical shake 1e-10 100 0 m 1.008 a {WATER_ANGLE}\n"
    )
    script += fix() + "velocity all create 300 1\nfix move all npt temp 300 300 100 iso 1 1 1000\n"
    [state] = states(script + report("lx", command="run 20"))
    bond = state.positions[9] - state.positions[8]  # CA-HA, at a link's outer atom
    box = BOX * state.values[0] / BOX[0]
    assert box[0] != BOX[0]
    assert_close(np.linalg.norm(bond - box * np.round(bond / box)), 1.09, 1e-4)


def test_lambda_interpolates():
    script = CUT.script() + report() + fix() + report() + "variable share equal 0.1*step\n" + fix("lambda v_share")
    script += report("f_ml", "f_ml[1]", "f_ml[2]", "f_ml[3]", command="run 3 post no")
    classical, mixed, between = states(script)
    for field in ("energy", "virial", "forces", "atom_energies", "atom_virials"):
        assert_close(getattr(between, field), 0.7 * getattr(classical, field) + 0.3 * getattr(mixed, field), 1e-8)
    scalar, model, removed, slope = between.values
    assert_close([slope, model - removed, scalar / 0.3], mixed.energy - classical.energy, 1e-8)


def test_a_broken_bond_stops_only_a_run_below_lambda_one():
    pull = "group leaving id 20\ndisplace_atoms leaving move -0.2 -0.5 0.8 units box\n"
    assert "atoms 19 20 has broken" in refusal(CUT.script() + pull + fix("lambda 0.9") + "run 0\n")
    output(CUT.script() + pull + fix() + "run 0\n")


def test_metal_units():
    script = CUT.script() + fix() + report("f_ml[1]")
    [real], [metal] = states(script), states(script.replace("units real", "units metal"))
    assert_close(metal.values[0] * KCAL_PER_EV, real.values[0], 1e-6)


@pytest.mark.parametrize(("keywords", "tolerance"), [("engine reference", 1e-8), ("precision single", 5e-3)])
def test_engines_agree(keywords, tolerance):
    script = CUT.script() + fix() + report() + f"fix ml region ani/mm {MODEL} member 1 {keywords}\n" + report()
    assert_same(*states(script), tolerance)


def test_monte_carlo_may_move_the_water():
    script = CUT.script() + "group water id 33:242\nset group water mol 0\n" + fix("reference isolated")
    script += "fix moves water gcmc 1 0 20 9 1 300 0 0.1 full_energy\n"
    before, after = (
        states(CUT.script() + fix("reference isolated") + report("f_ml")),
        states(script + report("f_ml", command="run 2")),
    )
    assert after[0].energy != before[0].energy
    assert_close(after[0].values, before[0].values, 1e-8)

"""What the style shares with pair_style ani, on models that a user might write."""

import re
import subprocess
import sys

import numpy as np
import pytest
import torch
from driver import (
    KCAL_PER_EV,
    LMP,
    PRESSURE_UNIT,
    ROOT,
    TRICLINIC,
    Atoms,
    Run,
    assert_close,
    assert_same,
    cluster,
    crystal,
    printed,
)
from own_models import CountsAtoms, Embedded, Smooth, TwoHops, WithOperator

BOX = crystal(TRICLINIC, (4, 3, 3))
LONG_BOX = crystal(TRICLINIC * [[3], [1], [1]], (10, 3, 3))


def atomic_energies(module, atoms, positions):
    """Of a cluster, in Python."""
    index = ((torch.cdist(positions, positions) < module.cutoff) & ~torch.eye(len(positions), dtype=bool)).nonzero().T
    torch.set_default_dtype(torch.float64)
    try:
        return module.eval()(torch.tensor(atoms.numbers), index, positions[index[1]] - positions[index[0]])
    finally:
        torch.set_default_dtype(torch.float32)


@pytest.mark.parametrize("end", [0, 1], ids=["summed at centres", "summed at neighbours"])
def test_centroid_virial_follows_its_definition(saved, end):
    atoms, module = cluster(), Embedded(end)
    run = Run(atoms, saved(module), ranks=2)
    centroid = run.but(then="compute centroid all centroid/stress/atom NULL pair", columns="c_centroid[*]").result()
    x = torch.tensor(atoms.positions)
    slopes = torch.autograd.functional.jacobian(lambda x: atomic_energies(module, atoms, x), x)  # dE_i / dx_j
    tensors = torch.einsum("ija,ijb->jab", x[:, None] - x[None], slopes).numpy()
    expected = tensors[:, [0, 1, 2, 0, 0, 1, 1, 2, 2], [0, 1, 2, 1, 2, 2, 0, 0, 1]]
    assert_close(-centroid.extra / PRESSURE_UNIT["real"], expected, 1e-11)
    assert_close(centroid.forces, -slopes.sum(0).numpy(), 1e-11)
    assert_close(centroid.energies, atomic_energies(module, atoms, x).numpy(), 1e-12)
    assert_same(run.result(), centroid)


def test_units(saved):
    kcal = Run(BOX, saved(Embedded())).result()
    metal = Run(BOX, saved(Embedded()), units="metal").result()
    assert_close(KCAL_PER_EV * metal.forces, kcal.forces, 1e-12)


@pytest.mark.parametrize("ranks", [1, 2])
def test_hybrid_with_a_null_type_is_the_sum_of_its_parts(saved, ranks):
    run = Run(LONG_BOX, saved(TwoHops(hops=2)), ranks)
    both = "pair_style hybrid/overlay ani/torch {options} allow overlay soft 5\n"
    both += "pair_coeff * * ani/torch {model} H NULL O\n"
    hybrid = run.but(pair=both + "pair_coeff * * soft 2").result()
    soft = run.but(pair="pair_style soft 5\npair_coeff * * 2", ranks=1).result()
    seen = LONG_BOX.kinds != 1
    alone = run.but(atoms=Atoms(LONG_BOX.kinds[seen], LONG_BOX.positions[seen], LONG_BOX.cell), ranks=1).result()
    soft.forces[seen] += alone.forces
    assert_close(hybrid.forces, soft.forces, 1e-11)
    assert_close(hybrid.energy, soft.energy + alone.energy, 1e-12)
    assert_close(hybrid.virial, soft.virial + alone.virial, 1e-11)


def test_two_models_under_hybrid_scaled(saved):
    first, second = Run(LONG_BOX, saved(TwoHops(hops=2))), Run(LONG_BOX, saved(Embedded()))
    pair = f"""
        pair_style hybrid/scaled 0.25 ani/torch {{options}} 2 ani/torch {{options}}
        pair_coeff * * ani/torch 1 {first.model} H C O
        pair_coeff * * ani/torch 2 {second.model} H C O
    """
    expected = 0.25 * first.result().forces + 2 * second.result().forces
    assert_close(first.but(pair=pair, ranks=2).result().forces, expected, 1e-11)


def test_tiled_sub_domains(saved):
    run = Run(LONG_BOX, saved(TwoHops(hops=2)))
    tiled = run.but(ranks=3, newton="off", then="neighbor 0 bin\ncomm_style tiled\nbalance 0.9 rcb")
    assert_same(tiled.result(), run.result())


def test_one_rank_gives_the_module_no_ghosts(saved):
    assert (Run(BOX, saved(CountsAtoms(hops=3))).result().energies == len(BOX.kinds)).all()


def test_rounding_carries_no_edge_to_the_cutoff(saved):
    pair = Atoms(np.array([0, 0]), np.array([[0, 0, 0], [3.5 - 1e-9, 0, 0]]))
    assert not Run(pair, saved(Smooth()), options="precision single").result().forces.any()


def test_a_rank_with_no_atoms_and_an_atom_with_no_edges(saved):
    lone = Atoms(np.array([2]), np.array([[-15.0, 0, 0]]))
    result = Run(lone, saved(TwoHops(hops=2)), ranks=2).result()
    assert result.energy == 8 and not result.forces.any()


def test_restart_continues_on_another_number_of_ranks(saved, tmp_path):
    steps = "fix nve all nve\ntimestep 0.2\nrun 10 post no\n"
    run = Run(LONG_BOX, saved(TwoHops(hops=2)), then=f"{steps}write_restart {tmp_path}/half\n{steps}")
    expected = run.result()
    resumed = run.but(ranks=2, pair="", then=f"clear\nread_restart {tmp_path}/half\n{steps}").result()
    assert_same(resumed, expected, 1e-9)


def test_minimize_switches_to_double(saved):
    minimize = "minimize 0 0 5 50\nprint 'ENERGY $(pe:%.17g)'"
    run = Run(BOX, saved(Embedded()), then=minimize)
    assert printed(run.but(options="").result().log, "ENERGY").item() == printed(run.result().log, "ENERGY").item()


@pytest.mark.parametrize(("ranks", "options"), [(1, ""), (2, "precision double")])
def test_ani_check_passes(transformer, ranks, options):
    assert "passed" in Run(BOX, transformer.path, ranks, options, then="ani/check").result().log


def test_custom_operator_needs_its_library(saved):
    library = ROOT / "build/unittest/torch/libcustom_operators.so"
    torch.ops.load_library(str(library))
    run = Run(BOX, saved(WithOperator()))
    assert re.search("custom operator ani_test::tripled.*'ops LIBRARY'", run.error())
    assert "missing.so" in run.but(options="ops ./missing.so").error()
    tripled = run.but(ranks=2, options=f"precision double ops {library}").result()
    assert_close(tripled.forces, 3 * run.but(model=saved(Embedded())).result().forces, 1e-12)


def test_libtorch_runs_plainly_and_keeps_its_settings(transformer, tmp_path):
    (tmp_path / "atoms.data").write_text(crystal(TRICLINIC, (3, 2, 2)).data_file())
    script = ROOT / "unittest/torch/shared_process.py"
    done = subprocess.run([sys.executable, script, transformer.path], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_an_installed_and_moved_tree_finds_its_own_model(saved, tmp_path, monkeypatch):
    run = Run(BOX, saved(Embedded()))
    expected = run.result()
    for part in ([], ["--component", "torch"]):
        subprocess.run(["cmake", "--install", ROOT / "build", "--prefix", tmp_path / "prefix", *part], check=True)
    prefix = (tmp_path / "prefix").rename(tmp_path / "moved prefix")
    run.model.rename(prefix / "share/ml-ani/potentials/mine.pt")
    monkeypatch.setattr("driver.LMP", prefix / "bin/lmp-ani-torch")
    assert_same(run.but(model="mine").result(), expected)


def test_the_manual_s_own_model_runs(tmp_path):
    page = (ROOT / "docs/pair_ani_torch.md").read_text()
    (tmp_path / "morse.py").write_text(re.search("```python\n(.*?)```", page, re.S)[1])
    subprocess.run([sys.executable, "morse.py"], cwd=tmp_path, check=True)
    script = re.search("```lammps\n(.*?)```", page, re.S)[1] + "print 'DRIFT $(etotal-v_start) $(ke)'\n"
    script = script.replace("\nrun ", "\nrun 0\nvariable start equal $(etotal)\nrun ")
    (tmp_path / "in").write_text(script)
    log = subprocess.run([LMP, "-in", "in"], cwd=tmp_path, capture_output=True, text=True).stdout
    ((drift, kinetic),) = printed(log, "DRIFT")
    assert abs(drift) < 0.01 * kinetic

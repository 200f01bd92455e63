"""Exported models in LAMMPS, against the libraries that they came from."""

import os
from pathlib import Path

import numpy as np
import pytest
import torch
from driver import TINY, TRICLINIC, Atoms, Run, assert_close, assert_same, cluster, crystal, printed, strain_virial
from ml_ani.torchscript import export_torchani
from seeded import energy_and_forces
from torchani import neurochem
from torchani.arch import ANI

on_one_and_two_ranks = pytest.mark.parametrize("ranks", [1, 2])
BOX = crystal(TRICLINIC, (4, 3, 3))


@on_one_and_two_ranks
@pytest.mark.parametrize("atoms", [BOX, cluster()], ids=["triclinic", "vacuum"])
@pytest.mark.parametrize("name", ["transformer", "ani_with_d3"])
def test_energy_forces_and_virial_match_the_original(request, name, atoms, ranks):
    model = request.getfixturevalue(name)
    result = Run(atoms, model.path, ranks).result()
    energy, forces = energy_and_forces(model.original, atoms)
    assert_close(result.energy, energy, 1e-12)
    assert_close(result.forces, forces, 1e-8)
    virial = strain_virial(lambda strained: energy_and_forces(model.original, strained)[0], atoms)
    assert_close(result.virial, virial, 1e-6)
    assert_close(result.energies.sum(), result.energy, 1e-12)
    assert_close(result.virials.sum(0), result.virial, 1e-10)


@on_one_and_two_ranks
@pytest.mark.parametrize("name", ["transformer", "ani_with_d3"])
def test_cell_smaller_than_the_cutoff_equals_its_supercell(request, name, ranks):
    model, atoms = request.getfixturevalue(name), crystal(TINY, (2, 2, 1))
    result = Run(atoms, model.path, ranks).result()
    energy, forces = energy_and_forces(model.original, atoms.repeated(3))
    assert_close(27 * result.energy, energy, 1e-12)
    assert_close(result.forces, forces[:4], 1e-8)


@on_one_and_two_ranks
def test_nve_conserves_energy(transformer, ranks):
    run = """
        velocity all create 3000 1 loop geom
        neighbor 0.1 bin
        timestep 0.1
        fix nve all nve
        fix report all print 4 "ENERGIES $(pe:%.15g) $(etotal:%.15g)"
        run 60 post no
        unfix report
    """
    rod = cluster()
    atoms = Atoms(rod.kinds[12:28], rod.positions[12:28])
    potential, total = printed(Run(atoms, transformer.path, ranks, then=run).result().log, "ENERGIES").T
    assert np.ptp(total) < 1e-3 * np.ptp(potential)


def test_per_atom_results_do_not_depend_on_ranks_newton_or_skin(transformer):
    run = Run(crystal(TRICLINIC * [[4], [1], [1]], (12, 3, 2)), transformer.path)
    assert_same(run.but(ranks=2, newton="off", then="neighbor 0 bin").result(), run.result())


def test_single_precision_keeps_self_energies_in_double(ani_with_d3):
    result = Run(BOX, ani_with_d3.path, options="").result()
    energy, forces = energy_and_forces(ani_with_d3.original, BOX)
    assert_close(result.energy, energy, 1e-9)
    assert_close(result.forces, forces, 1e-4)
    assert np.abs(result.forces - forces).max() > 1e-9, "it ran in double"


def test_exported_ani2x_matches_pair_style_ani(tmp_path):
    folders = os.environ.get("LAMMPS_POTENTIALS", "").split(":")
    info = next((path for folder in folders if (path := Path(folder, "ani-2x_8x.info")).exists()), None)
    if info is None:
        pytest.skip("ani-2x_8x.info is not in LAMMPS_POTENTIALS")
    constants, self_energies, prefix = (info.parent / name for name in info.read_text().split()[:3])
    features, symbols = neurochem.load_aev_computer_and_symbols(constants)
    networks = neurochem.load_ensemble(symbols, prefix, 8)
    model = ANI(symbols, features, networks, neurochem.load_sae(self_energies)).double()
    unrounded = np.loadtxt(self_energies, delimiter="=", usecols=1)  # TorchANI rounds them to float32
    model.energy_shifter.self_energies = torch.tensor(unrounded)
    export_torchani(model, tmp_path / "ani2x.pt")

    centroid = {"then": "compute centroid all centroid/stress/atom NULL pair", "columns": "c_centroid[*]"}
    run = Run(crystal(TINY * 1.6, (3, 2, 2)), tmp_path / "ani2x.pt")
    native = run.but(model=info, pair=run.pair.replace("ani/torch", "ani"), **centroid).result()
    assert_same(run.but(ranks=2).result(), native, 1e-7)
    assert_close(run.but(**centroid).result().extra, native.extra, 1e-7)
    assert_same(run.result(), native, 1e-7)

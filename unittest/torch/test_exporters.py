"""What the exporters accept, report and refuse. Each export checks itself against its original."""

import math

import pytest
import torch
from ml_ani import ModelError
from ml_ani.cli import main
from ml_ani.torchscript import export_torchani, export_torchmdnet
from seeded import ELEMENTS, small_ani, transformer_checkpoint
from torch.jit._serialization import load
from torchani.neighbors import Neighbors
from torchani.potentials import PairPotential, Potential
from torchani.tuples import EnergiesScalars

pytestmark = pytest.mark.filterwarnings("error:.*(jumps|leave out)")


class Spring(PairPotential):
    def pair_energies(self, elem_idxs, neighbors: Neighbors):
        return 0.01 * (neighbors.distances - 1) ** 2


class Field(Potential):
    def compute_from_neighbors(
        self, elem_idxs, coords, neighbors: Neighbors, charge: int, atomic: bool, ensemble_values: bool = False
    ) -> EnergiesScalars:
        return EnergiesScalars(0.01 * (coords[..., 0] if atomic else coords[..., 0].sum(1)))


def with_term(term):
    model = small_ani()
    model.potentials["own"] = term
    model.set_enabled("own")
    return model


def test_attributes(transformer, ani_with_d3):
    for model, expected in [(transformer, (3.5, 3, ELEMENTS, "eV")), (ani_with_d3, (5.0, 2, ELEMENTS, "hartree"))]:
        module = load(model.path)
        assert (module.cutoff, module.hops, module.elements, module.energy_unit) == expected


def test_ensemble_with_some_members_is_exported_and_left_as_it_was(tmp_path):
    model = small_ani(ensemble_size=3, periodic_table_index=False, neighborlist="cell_list").float()
    model.set_active_members([0, 2])
    export_torchani(model, tmp_path / "model.pt")
    assert load(tmp_path / "model.pt").hops == 1
    assert next(model.parameters()).dtype == torch.float32 and not model.periodic_table_index


def test_own_term_that_jumps_at_its_cutoff(tmp_path):
    with pytest.warns(UserWarning, match="jumps by 25 kcal/mol at the cutoff of 3 A"):  # 0.04 hartree
        export_torchani(with_term(Spring(ELEMENTS, cutoff=3.0, cutoff_fn="dummy")), tmp_path / "model.pt")


@pytest.mark.parametrize(
    ("term", "message"),
    [(Spring(ELEMENTS, cutoff=math.inf), "'own' has no cutoff"), (Field(ELEMENTS, cutoff=3.0), "off by")],
)
def test_refused_torchani_model_leaves_the_old_file(tmp_path, term, message):
    path = tmp_path / "model.pt"
    path.write_text("old")
    with pytest.raises(ModelError, match=message):
        export_torchani(with_term(term), path)
    assert path.read_text() == "old"


def test_checkpoint_with_a_jump_and_a_mean(torchmdnet, tmp_path):
    other = {"precision": 32, "neighbor_embedding": False, "rbf_type": "gauss", "cutoff_lower": 0.5}
    checkpoint = transformer_checkpoint(tmp_path / "model.ckpt", mean=1.5, vector_cutoff=False, **other)
    with pytest.warns(UserWarning) as caught:
        export_torchmdnet(checkpoint, tmp_path / "model.pt", ELEMENTS, "eV")
    messages = "\n".join(str(warning.message) for warning in caught)
    assert "at the cutoff of 3.5 A" in messages and "mean of 1.5 eV" in messages
    assert load(tmp_path / "model.pt").hops == 2


def test_command(torchmdnet, tmp_path, capsys):
    checkpoint = transformer_checkpoint(tmp_path / "model.ckpt", prior_model=None)
    options = ["--elements", "H", "O", "--energy-unit", "eV"]
    assert main(["export", str(checkpoint), *options]) == 0
    assert load(tmp_path / "model.pt").elements == ["H", "O"]
    assert main(["export", str(checkpoint), *options]) == 1
    assert "exists" in capsys.readouterr().err
    assert main(["export", str(tmp_path / "model.pt"), *options, "-o", str(tmp_path / "again.pt")]) == 1
    assert "not a TorchMD-Net checkpoint" in capsys.readouterr().err


ZBL = {"cutoff_distance": 3.0, "max_num_neighbors": 9, "atomic_number": [1], "distance_scale": 1, "energy_scale": 1}


@pytest.mark.parametrize(
    ("changes", "elements", "message"),
    [
        ({"model": "graph-network", "aggr": "add"}, ELEMENTS, "TorchMD_GN"),
        ({"output_model": "DipoleMoment", "prior_model": None}, ELEMENTS, "DipoleMoment"),
        ({"reduce_op": "mean"}, ELEMENTS, "reduce_op"),
        ({"prior_model": "ZBL", "prior_args": ZBL}, ELEMENTS, "ZBL"),
        ({}, ["H", "Cl"], "'Cl'"),
    ],
)
def test_refused_checkpoint(torchmdnet, tmp_path, changes, elements, message):
    checkpoint = transformer_checkpoint(tmp_path / "model.ckpt", **changes)
    with pytest.raises(ModelError, match=message):
        export_torchmdnet(checkpoint, tmp_path / "model.pt", elements, "eV")
    assert not (tmp_path / "model.pt").exists()

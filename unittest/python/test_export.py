"""ml_ani.export on live models. These alone need PyTorch and TorchANI 2."""

import re
from dataclasses import replace
from pathlib import Path

import ml_ani
import numpy as np
import pytest
from ml_ani import dispersion, native
from paths import ROOT

pytest.importorskip("torchani", reason="ml_ani.export's tests need TorchANI")

import seeded_models
import torch
import torchani
from torchani.arch import simple_ani, simple_aniq
from torchani.cutoffs import CutoffSmooth
from torchani.nn import SingleNN
from torchani.potentials import RepulsionZBL, TwoBodyDispersionD3

LOT = "b973c-def2mtzvp"


class Linear(torch.nn.Linear):
    """A user's class with a familiar name."""


def changed(change):
    model = seeded_models.plain()
    change(model)
    return model


def network(model):
    return model.neural_networks.members[1].atomics["S"]


def test_the_weights_are_those_of_the_active_members(tmp_path):
    model = seeded_models.odd_shapes()
    model.set_active_members([0, 2])
    ml_ani.export(model, tmp_path / "m.safetensors")
    exported = native.read(tmp_path / "m.safetensors")
    assert (exported.elements, exported.member_count, exported.celu_alpha) == (["Br", "Si", "H"], 2, 0.25)
    expected = model.neural_networks.members[2].atomics["Si"].layers[2].weight
    assert exported.networks["Si"][2].weights[1].tolist() == expected.tolist()


def test_the_manual_s_export_runs(tool):
    exec(re.search("```python\n(.*?)```", (ROOT / "docs/models.md").read_text(), re.S)[1])
    assert "Elements   H C O" in tool("info", "mine")


def test_inference_and_double_models_export_the_same(tmp_path):
    models = [seeded_models.smooth_gelu(), seeded_models.smooth_gelu().to_infer_model()]
    for index, model in enumerate([*models, seeded_models.smooth_gelu().double()]):
        ml_ani.export(model, tmp_path / str(index))
        assert (tmp_path / str(index)).read_bytes() == (tmp_path / "0").read_bytes()


@pytest.mark.filterwarnings("ignore:Use of `torchani.nn.Sequential`")
@pytest.mark.parametrize(
    "wrap",
    [
        torch.nn.DataParallel,
        torch.nn.Sequential,
        lambda m: torch.compile(torch.nn.DataParallel(m), backend="eager"),
        lambda m: torchani.nn.Sequential(m.species_converter, m.aev_computer, m.neural_networks, m.energy_shifter),
        lambda m: torchani.nn.Sequential(
            m.aev_computer, m.neural_networks, torchani.utils.EnergyShifter(m.energy_shifter.self_energies.tolist())
        ),
    ],
)
def test_a_wrapped_model_exports_the_same(tmp_path, wrap):
    ml_ani.export(seeded_models.plain(), tmp_path / "bare")
    ml_ani.export(wrap(seeded_models.plain()), tmp_path / "wrapped")
    assert (tmp_path / "wrapped").read_bytes() == (tmp_path / "bare").read_bytes()


@pytest.mark.parametrize(
    ("wrap", "message"),
    [
        (lambda m: torch.nn.Sequential(m, torch.nn.Tanh()), "a Sequential of ANI, Tanh"),
        (lambda m: torch.nn.ModuleDict({"inner": m}), "around the TorchANI model 'inner'"),
    ],
)
def test_a_wrapper_that_may_change_the_energy_is_refused(tmp_path, wrap, message):
    with pytest.raises(ml_ani.ModelError, match=message):
        ml_ani.export(wrap(seeded_models.plain()), tmp_path / "m")


ZNUM_ORDER, ORDER_2X = ["H", "C", "N", "O", "F", "S", "Cl"], ["H", "C", "N", "O", "S", "F", "Cl"]
R2S = {"radial_start": 0.8, "angular_start": 0.8, "radial_cutoff": 5.1, "repulsion_cutoff": False}
SNN = {"container": "SingleNN", "container_ctor": "large", "sections": 6}


@pytest.mark.parametrize(
    ("key", "version", "symbols", "lot", "options"),
    [
        ("ani2xr", "1", ZNUM_ORDER, "wb97x-631gd", {}),
        ("ani2dr", "2", ZNUM_ORDER, LOT, {"dispersion": True}),
        ("snnani2xr", "1", ZNUM_ORDER, "wb97x-631gd", SNN),
        ("anir2swater", "2", ORDER_2X, "r2scan3c_water-def2mtzvpp", R2S),
    ],
)
def test_torchanis_own_architecture_passes_for_its_model(tool, key, version, symbols, lot, options):
    """Built as torchani.models builds it, before that loads the weights."""
    model = simple_ani(symbols, lot, 8, **options)
    torch.save(model.state_dict(), "weights.pt")
    printed = tool("download", key, "--from", "weights.pt")
    ml_ani.export(model, "live")
    metadata, _ = native.load(Path("live"))
    assert f"Checksum   {metadata['checksum']}" in printed and metadata["format_version"] == version
    assert "does not" in tool.refusal("download", "anir2s", "--from", "weights.pt")


@pytest.mark.parametrize("make", [seeded_models.dispersion, seeded_models.shared_network, seeded_models.charges])
def test_a_scripted_model_converts_as_the_live_one_does(tool, make):
    ml_ani.export(make(), "live")
    torch.jit.save(torch.jit.script(make()), "scripted.pt")
    assert tool.checksum("scripted.pt") == tool.checksum("live")


@pytest.mark.parametrize("embedding", ["one-hot", "none", "continuous"])
def test_a_shared_network_becomes_ordinary_ones(tmp_path, embedding):
    model = simple_ani(["H", "O"], LOT, radial_shifts=2, angular_shifts=1, sections=1)
    shared = SingleNN.build(["H", "O"], model.aev_computer.out_dim, (9, 8), embed_kind=embedding)
    model.potentials["nnp"].neural_networks = shared
    ml_ani.export(model, tmp_path / "m")
    features = torch.rand(1, 2, model.aev_computer.out_dim)
    expected = shared(torch.tensor([[0, 1]]), features, atomic=True)[0]
    for network, values, energy in zip(
        native.read(tmp_path / "m").networks.values(), features[0], expected, strict=True
    ):
        for layer in network:
            output = torch.tensor(layer.weights[0]) @ values + torch.tensor(
                0 if layer.biases is None else layer.biases[0]
            )
            values = torch.nn.functional.gelu(output)
        assert output.item() == pytest.approx(energy.item(), abs=1e-7)


def test_an_added_dispersion_is_torchanis_for_every_shipped_element(tool):
    symbols = list(dispersion._shipped()["elements"])
    model = seeded_models.build(
        1, dict.fromkeys(symbols, (1,)), *seeded_models.few_features(5, "smooth"), 1, "gelu", False
    )
    ml_ani.export(model, "plain")
    tool("convert", "plain", "--add-dispersion", "B3LYP", "-o", "added")
    model.potentials["d3"] = TwoBodyDispersionD3.from_functional(symbols, "b3lyp", cutoff=8.0)
    ml_ani.export(model, "live")
    added, live = (native.read(Path(name)).dispersion for name in ("added", "live"))
    assert replace(added, pairs=[]) == replace(live, pairs=[])
    np.testing.assert_allclose(added.pairs, live.pairs, rtol=2e-7)  # PyTorch's float32 roots vary in the last bit


def test_rounding_of_float64_weights_is_announced(tmp_path):
    model = seeded_models.plain().double()
    network(model).final_layer.weight += 1e-12
    with pytest.warns(UserWarning, match="rounded to float32"):
        ml_ani.export(model, tmp_path / "m")


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (lambda: simple_aniq(["H"], LOT, merge_charge_networks=True), "charges from the energy's own"),
        (lambda: simple_aniq(["H"], LOT, scale_charge_normalizer_weights=False), "not scaled"),
        (lambda: simple_ani(["H"], LOT, radial_cutoff=4.0, repulsion_cutoff=False), "past the radial cutoff"),
        (lambda: simple_ani(["H"], LOT, cutoff_fn=CutoffSmooth(4)), "order 4"),
        (lambda: simple_ani(["H"], LOT, activation=torch.nn.GELU("tanh")), "tanh"),
        (lambda: changed(lambda m: m.potentials.update({"zbl": RepulsionZBL(m.symbols)})), "RepulsionZBL"),
        (lambda: changed(lambda m: setattr(network(m), "activation", torch.nn.GELU())), "differ in their activation"),
        (lambda: changed(lambda m: setattr(network(m), "final_layer", Linear(2, 1))), "test_export.Linear"),
        (lambda: changed(lambda m: network(m).register_forward_hook(print)), "with a hook"),
    ],
)
def test_a_term_that_the_engines_lack_is_refused_by_name(tmp_path, make, name):
    with pytest.raises(ml_ani.ModelError, match=f"{name}.*ani/torch"):
        ml_ani.export(make(), tmp_path / "m")
    assert not list(tmp_path.iterdir())

"""ml_ani.export on live models. These alone need PyTorch and TorchANI 2."""

import re

import ml_ani
import pytest
from ml_ani import native
from paths import ROOT

pytest.importorskip("torchani", reason="ml_ani.export's tests need TorchANI")

import seeded_models
import torch
import torchani
from ml_ani.torchscript import export_torchani
from ml_ani.torchscript.export import load
from ml_ani.torchscript.structures import Structure
from torchani.arch import simple_ani, simple_aniq
from torchani.cutoffs import CutoffSmooth
from torchani.potentials import RepulsionZBL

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


def test_torchanis_own_ani2xr_passes_for_it(tool):
    """Built as torchani.models.ANI2xr builds it, before that loads the weights."""
    torch.save(simple_ani(["H", "C", "N", "O", "F", "S", "Cl"], "wb97x-631gd", 8).state_dict(), "ani2xr.pt")
    assert "Model      ANI-2xr" in tool("download", "ani2xr", "--from", "ani2xr.pt")


def test_the_advice_for_ani_r2s_gives_its_forces(tool):
    features = {"radial_start": 0.8, "angular_start": 0.8, "radial_cutoff": 5.1, "repulsion_cutoff": False}
    model = simple_ani(["H", "C", "N", "O", "S", "F", "Cl"], LOT, **features).double()
    torch.save(model.state_dict(), "r2s.pt")
    numbers, positions = torch.tensor([[16, 9, 1]]), torch.tensor([[[0, 0, 0], [1.5, 0, 0], [0, 1.2, 0.0]]]).double()
    expected = torchani.single_point(model, numbers, positions, forces=True)["forces"][0]

    exec(re.search(r"set (model.* = 5.1),", tool.refusal("convert", "r2s.pt"))[1])
    export_torchani(model, "edges.pt")
    structure = Structure(numbers[0], positions[0].detach().requires_grad_(), None)
    energy = load("edges.pt")(structure.numbers, *structure.edges(5.1)).sum()
    assert torch.allclose(-torch.autograd.grad(energy, structure.positions)[0], expected, rtol=0, atol=1e-9)


def test_rounding_of_float64_weights_is_announced(tmp_path):
    model = seeded_models.plain().double()
    network(model).final_layer.weight += 1e-12
    with pytest.warns(UserWarning, match="rounded to float32"):
        ml_ani.export(model, tmp_path / "m")


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (lambda: simple_ani(["H"], LOT, dispersion=True), "D3 dispersion"),
        (lambda: simple_aniq(["H"], LOT), "charges"),
        (lambda: simple_ani(["H"], LOT, container="SingleNN"), "SingleNN"),
        (lambda: simple_ani(["H"], LOT, repulsion_cutoff=False), "past the radial cutoff"),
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

"""ml_ani.export on live models. These alone need PyTorch and TorchANI 2."""

import re

import ml_ani
import pytest
from ml_ani import native
from paths import ROOT

pytest.importorskip("torchani", reason="ml_ani.export's tests need TorchANI")

import seeded_models
import torch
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

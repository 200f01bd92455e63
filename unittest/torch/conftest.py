"""Fixtures are exported by the code under test, from small models, once for the whole run."""

from types import SimpleNamespace

import pytest
import seeded
from ml_ani.torchscript import export_torchani, export_torchmdnet
from torch.jit._script import script


@pytest.fixture(scope="session")
def torchmdnet():
    return pytest.importorskip("torchmdnet.models.model", reason="TorchMD-Net is not installed")


@pytest.fixture(scope="session")
def transformer(torchmdnet, tmp_path_factory):
    checkpoint = seeded.transformer_checkpoint(tmp_path_factory.mktemp("transformer") / "model.ckpt")
    path = checkpoint.with_suffix(".pt")
    export_torchmdnet(checkpoint, path, seeded.ELEMENTS, "eV")
    return SimpleNamespace(path=path, original=torchmdnet.load_model(str(checkpoint)))


@pytest.fixture(scope="session")
def ani_with_d3(tmp_path_factory):
    model = SimpleNamespace(path=tmp_path_factory.mktemp("d3") / "model.pt", original=seeded.small_ani_with_d3())
    export_torchani(model.original, model.path)
    return model


@pytest.fixture
def saved(tmp_path):
    """Scripts a module and gives its file."""

    def save(module):
        path = tmp_path / f"model{len(list(tmp_path.iterdir()))}.pt"
        script(module).save(str(path))
        return path

    return save

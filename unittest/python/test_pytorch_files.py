import pickle
import re
import shutil
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from ml_ani import ModelError, archive, modules, native, published, state_dict
from ml_ani.checksum import checksum, weights_checksum
from paths import CASE_MODELS, FILES
from state_dicts import like_ani2xr, write_state_dict

PLAIN = FILES / "plain.safetensors"
SMOOTH_GELU = CASE_MODELS / "smooth-gelu.safetensors"
LIKE_2X = state_dict.Architecture(like="ani2x")


def repacked(name, change):
    """A copy of the archive with its pickle changed."""
    with zipfile.ZipFile(FILES / name) as source, zipfile.ZipFile("changed.pt", "w") as output:
        for entry in source.namelist():
            data = source.read(entry)
            output.writestr(entry, change(data) if entry.endswith("/data.pkl") else data)
    return "changed.pt"


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("plain-new-keys.pt", ["--like", "ani2x"], PLAIN),
        ("plain-old-keys.pt", ["--like", "ANI-2x"], PLAIN),
        ("plain-lammps-ani.pt", [], PLAIN),
        ("smooth-gelu.pt", ["--like", "ani2xr"], SMOOTH_GELU),
        ("smooth-gelu-lammps-ani.pt", [], SMOOTH_GELU),
        ("odd-shapes-scripted.pt", [], CASE_MODELS / "odd-shapes.safetensors"),
        ("dispersion.pt", ["--like", "ani2dr"], CASE_MODELS / "dispersion.safetensors"),
        ("bare-repulsion.pt", ["--like", "anir2s_water"], CASE_MODELS / "bare-repulsion.safetensors"),
        ("shared-network.pt", ["--like", "SnnANI2xr"], CASE_MODELS / "shared-network.safetensors"),
        ("charges.pt", ["--like", "ANI-mbis"], CASE_MODELS / "charges.safetensors"),
    ],
)
def test_a_conversion_equals_the_live_models_export(tool, name, options, expected):
    tool("convert", FILES / name, *options, "-o", "out.safetensors")
    assert tool.checksum("out.safetensors") == tool.checksum(expected)


@pytest.mark.parametrize(("name", "expected"), [("plain-old-keys.pt", PLAIN), ("smooth-gelu.pt", SMOOTH_GELU)])
def test_a_state_dicts_settings_are_suggested_and_never_assumed(tool, name, expected):
    suggestion = tool.refusal("info", FILES / name).rpartition(": ")[2].split()
    assert tool.checksum(FILES / name, *suggestion) == tool.checksum(expected)


def test_a_likeness_that_does_not_fit_is_refused(tool):
    for options in ([], ["--radial-cutoff", 5.2]):
        refusal = tool.refusal("info", FILES / "plain-new-keys.pt", "--like", "ani1x", *options)
        assert "leave out --like" in refusal and "--radial-cutoff" not in refusal
    assert "whose cutoff shape is cosine" in tool.refusal("info", FILES / "smooth-gelu.pt", "--like", "ani1x")
    assert "for state dicts only" in tool.refusal("info", FILES / "plain-lammps-ani.pt", "--like", "ani2x")


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--like ani2xr",
        "--like ani2xr --radial-cutoff 5.2 --repulsion-cutoff 5.2",
        "--radial-cutoff 5.1 --angular-cutoff 3.5 --cutoff-shape smooth --activation gelu --repulsion-cutoff 5.1",
    ],
)
def test_ani_r2s_is_never_given_a_cutoff_function_unasked(tool, options):
    write_state_dict(Path("r2s.pt"), like_ani2xr("H C N O S F Cl", start=0.8, cutoff=5.1, members=1))
    refusal = tool.refusal("convert", "r2s.pt", *options.split())
    assert "--repulsion-shape none" in refusal or "leave out --like" in refusal
    assert "xTB, plain cutoff 5.1" in tool("info", "r2s.pt", "--like", "anir2s")


def test_published_weights_keep_their_own_constants(tool, monkeypatch):
    entry = replace(published.named("ani2x"), weights_checksum=weights_checksum(native.read(PLAIN).networks))
    monkeypatch.setattr(published, "MODELS", [entry, published.named("ani1x")])
    assert tool.checksum(FILES / "plain-new-keys.pt") == tool.checksum(PLAIN)
    for options in (["--like", "ani1x"], ["--radial-cutoff", 5.2]):
        assert "whose radial cutoff is 5.1" in tool.refusal("info", FILES / "plain-new-keys.pt", *options)


def test_the_conversion_of_a_pth_file_says_what_to_name(tool):
    shutil.copy(FILES / "plain-lammps-ani.pt", "my model.pth")
    assert 'pair_coeff * * "my model.safetensors"' in tool("convert", "my model.pth")


def test_a_conversion_lies_beside_its_source_and_records_it(tool):
    for name in ("plain-lammps-ani.pt", "smooth-gelu-lammps-ani.pt"):  # the second finds a stale conversion
        shutil.copy(FILES / name, "model.pt")
        tool("convert", "model.pt")
        metadata, _ = native.load(Path("model.safetensors"))
        assert int(metadata["source_checksum"], 16) == zlib.crc32((FILES / name).read_bytes())


def test_a_checkpoint_of_a_wrapped_model_converts():
    tensors = {f"module.{key}": value for key, value in archive.load(FILES / "plain-new-keys.pt").items()}
    assert checksum(state_dict.to_model({"epoch": 3, "model": tensors}, LIKE_2X)) == checksum(native.read(PLAIN))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d | {"potentials.dispersion_d3.sqrt_charge_ab": np.ones(1)}, "lacks the dispersion C6"),
        (lambda d: d | {"potentials.nnp.charge_networks.atomics.H.layers.0.weight": np.ones((1, 1))}, "--like animbis"),
        (lambda d: d | {"potentials.mine.scale": np.ones(1)}, r"custom module \(potentials.mine.scale\)"),
        (lambda d: d | {"aev_computer.EtaR": np.ones(2)}, "2 values of radial eta"),
        (lambda d: d | {"other.aev_computer.EtaR": np.ones(1)}, "a second set"),
        (lambda d: {k: v for k, v in d.items() if "ShfZ" not in k}, "lacks the sections"),
        (lambda d: {k: v for k, v in d.items() if "neural_networks.0" not in k}, "not numbered from 0"),
        (lambda d: {k: v for k, v in d.items() if "neural_networks" in k}, "ani_engine"),
        (lambda d: dict(sorted(d.items())), "networks are for F H S but its elements are H S F"),
    ],
)
def test_no_part_of_a_state_dict_is_dropped_or_guessed(change, message):
    with pytest.raises(ModelError, match=message):
        state_dict.to_model(change(archive.load(FILES / "plain-old-keys.pt")), LIKE_2X)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"\nTightCELU\n", b"\nSiLU\n", r"activation \(SiLU\).*ani/torch"),
        (b"\nCutoffCosine\n", b"\nCutoffBiweight\n", "CutoffBiweight"),
        (b"torchani.aev._terms\nANIRadial", b"mine\nANIRadial", r"radial term \(mine.ANIRadial\)"),
        (b"\nLammpsANI\n", b"\nMyANI\n", "custom lammps-ani module"),
        (b"\6\0\0\0radial", b"\4\0\0\0EtaR", "older lammps-ani layout"),
    ],
)
def test_an_export_with_another_module_is_refused_by_name(tool, old, new, message):
    assert re.search(message, tool.refusal("info", repacked("plain-lammps-ani.pt", lambda d: d.replace(old, new))))


def test_cuaevs_custom_class_is_read_past(tool):
    computer = b"X\x0e\0\0\0cuaev_computerc__torch__.torch.classes.cuaev\nCuaevComputer\n)\x81(K\1K\2tb"
    key = b"X\n\0\0\0triu_index"
    path = repacked("plain-lammps-ani.pt", lambda data: data.replace(key, computer + key, 1))
    assert isinstance(archive.load(Path(path))["aev_computer"]["cuaev_computer"], modules.Module)
    assert tool.checksum(path) == tool.checksum(PLAIN)


def test_a_forbidden_global_is_named_and_not_run(tool):
    path = repacked("plain-new-keys.pt", lambda _: b"cos\nmkdir\n(Vmarker\ntR.")
    assert "names os.mkdir, which is not on the allow-list" in tool.refusal("convert", path)
    assert not Path("marker").exists()


def test_a_bare_pickle_is_not_opened(tool):
    Path("old.pt").write_bytes(pickle.dumps({}))
    assert "bare pickle" in tool.refusal("info", "old.pt")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[: len(data) // 2], "truncated or damaged"),
        (lambda data: b"Nr\xff\xff\xff\x7f.", "memo index"),
        (lambda data: data.replace(b"QK\0K\3\x85", b"QK\1K\3\x85", 1), "past its storage"),
        (lambda data: data.replace(b"QK\0K\3\x85", b"QK\0J\xff\xff\xff\x7f\x85", 1), "over the limit"),
        (lambda data: pickle.dumps([1]), "neither a state dict nor"),
    ],
)
def test_a_damaged_pickle_is_refused(tool, change, message):
    assert message in tool.refusal("info", repacked("plain-new-keys.pt", change))


def test_a_truncated_or_foreign_archive_is_refused(tool):
    Path("cut.pt").write_bytes((FILES / "plain-lammps-ani.pt").read_bytes()[:-500])
    assert "truncated" in tool.refusal("convert", "cut.pt")
    with zipfile.ZipFile("other.zip", "w") as other:
        other.writestr("notes.txt", "")
    assert "not a PyTorch file" in tool.refusal("convert", "other.zip")

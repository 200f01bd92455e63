"""Dispersion and charges, which make format version 2."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from ml_ani import native, published
from ml_ani.checksum import weights_checksum
from paths import CASE_MODELS, FILES, SAMPLES
from state_dicts import WIDTHS, like_ani2xr, write_state_dict

VERSION_1, VERSION_2 = (SAMPLES / f"version-{number}.safetensors" for number in (1, 2))


def test_version_2_still_opens(tool):
    printed = tool("info", VERSION_2)
    for line in ("Repulsion  xTB, plain cutoff 5.1", "Dispersion D3(BJ), smooth cutoff 8", "Charges O  ", "2ca1537b"):
        assert line in printed
    tool("convert", VERSION_2, "-o", "copy")
    assert Path("copy").read_bytes() == VERSION_2.read_bytes()


@pytest.mark.parametrize(
    ("name", "version"), [("shared-network", "1"), ("dispersion", "2"), ("bare-repulsion", "2"), ("charges", "2")]
)
def test_a_file_has_the_oldest_version_that_holds_it(tool, name, version):
    tool("convert", CASE_MODELS / f"{name}.safetensors", "-o", "copy")
    assert native.load(Path("copy"))[0]["format_version"] == version


def test_an_added_dispersion_has_torchanis_constants(tool):
    expected = native.read(CASE_MODELS / "dispersion.safetensors")
    native.write(replace(expected, dispersion=None), "plain.safetensors")
    printed = tool("convert", "plain.safetensors", "--add-dispersion", "B97-3c")
    assert "doi:10.1063/1.3382344" in printed and "doi:10.1002/jcc.21759" in printed
    added = native.read(Path("plain-dispersion.safetensors")).dispersion
    assert replace(added, pairs=[]) == replace(expected.dispersion, pairs=[])
    np.testing.assert_allclose(added.pairs, expected.dispersion.pairs, rtol=2e-7)  # TorchANI takes a root in float32


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (VERSION_1, ["--add-dispersion", "hf3c"], "unknown functional 'hf3c'; the choices are b1b95"),
        (VERSION_1, ["--add-dispersion", ""], "unknown functional"),
        (VERSION_1, ["--add-dispersion", "pbe", "--dispersion-cutoff", "nan"], "cutoff and radii must be positive"),
        (VERSION_2, ["--add-dispersion", "pbe"], "already has a dispersion"),
        (FILES / "dispersion.pt", ["--like", "ani2xr"], "--functional NAME --dispersion-cutoff 8.0"),
        (FILES / "charges.pt", ["--like", "ani2x"], "--like animbis"),
    ],
)
def test_a_term_is_never_guessed(tool, model, options, message):
    assert message in tool.refusal("convert", model, *options, "-o", "out")
    assert not Path("out").exists()


def charge_networks(outputs=2, features=1008):
    return {
        f"atomics.{symbol}.layers.{layer}.weight": (widths[layer + 1], widths[layer])
        for symbol in ("H", "C", "N", "O", "S", "F", "Cl")
        for widths in [(features, *WIDTHS.get(symbol, (160, 128, 96)), outputs)]
        for layer in range(4)
    }


def test_ani_mbis_is_the_installed_ani2x_with_charges(tool, monkeypatch):
    tensors = like_ani2xr("H C N O S F Cl", start=0.8, cutoff=5.1, members=1)
    plain = write_state_dict(Path("2x.pt"), {key: value for key, value in tensors.items() if "xtb" not in key})
    options = ["--radial-cutoff", 5.1, "--angular-cutoff", 3.5, "--cutoff-shape", "cosine", "--activation", "celu"]
    tool("convert", plain, *options, "-o", "data/ml-ani/ani2x.safetensors")
    charges = write_state_dict(Path("charges.pt"), charge_networks())
    assert "is not ANI-2x as published" in tool.refusal("download", "animbis", "--from", charges)

    weights = weights_checksum(native.read(Path("data/ml-ani/ani2x.safetensors")).networks)
    stand_in = replace(published.named("ani2x"), weights_checksum=weights)
    monkeypatch.setattr(published, "MODELS", [stand_in, published.named("animbis")])
    for wrong, message in [(charge_networks(outputs=1), "two outputs"), (charge_networks(features=384), "384 inputs")]:
        assert message in tool.refusal("download", "animbis", "--from", write_state_dict(Path("wrong.pt"), wrong))
    assert "charge networks alone" in tool.refusal("download", "animbis", "--from", plain)
    printed = tool("download", "animbis", "--from", charges)
    assert "ANI-mbis" in printed and "Charges Cl 1008 > 160 > 128 > 96 > 1" in printed

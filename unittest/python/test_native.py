import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import safetensors.numpy
from ml_ani import ModelError, limits, native
from ml_ani.self_energies import require_plausible
from paths import CASE_MODELS, FILES, ROOT, SAMPLES

VERSION_1 = SAMPLES / "version-1.safetensors"
EDITS = json.loads((SAMPLES / "native-edits.json").read_text())


def test_info_describes_version_1(tool):
    assert tool("info", VERSION_1).splitlines() == [
        "Model      tiny with xTB repulsion",
        "Elements   H O",
        "Radial     cosine cutoff 5.2 angstrom, 2 shifts",
        "Angular    cosine cutoff 3.5 angstrom, 1 shifts x 2 sections",
        "Repulsion  xTB, smooth cutoff 5.1 angstrom",
        "Activation CELU, alpha 0.1",
        "Layers H   10 > 3 > 1",
        "Layers O   10 > 2 > 1",
        "Members    2",
        "Checksum   b7323c70",
    ]


def test_the_shipped_model_is_found_by_name(tool, monkeypatch):
    monkeypatch.setenv("LAMMPS_POTENTIALS", str(ROOT / "potentials"))
    assert tool.checksum("ani1x") == "860130fe"  # from the C++ writer, which wrote it
    assert "`ml-ani download ani2x`, and name it ani2x" in tool.refusal("info", "ANI-2x")


def test_the_safetensors_library_reads_and_writes_the_format(tool):
    tensors = safetensors.numpy.load_file(VERSION_1)
    assert tensors["H.0.weight"][0, 1, 2] == 13 / 8
    safetensors.numpy.save_file(tensors, "copy.safetensors", native.load(VERSION_1)[0])
    assert tool.checksum("copy.safetensors") == tool.checksum(VERSION_1)


def test_added_repulsion_is_torchanis(tool):
    shutil.copy(FILES / "without-repulsion.safetensors", "m.safetensors")
    tool("convert", "m.safetensors", "--add-repulsion")
    assert tool.checksum("m-repulsion.safetensors") == tool.checksum(CASE_MODELS / "added-repulsion.safetensors")
    assert "already has a repulsion" in tool.refusal("convert", "m-repulsion.safetensors", "--add-repulsion")
    assert "smooth cutoff 3 angstrom" in tool(
        "convert", "m.safetensors", "--add-repulsion", "--repulsion-cutoff", 3, "-o", "short.safetensors"
    )


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: edit["name"])
def test_an_edit_reads_or_names_its_fault(tool, edit):
    sample = SAMPLES / f"version-{edit.get('version', 1)}.safetensors"
    data = sample.read_bytes()
    end = 8 + int.from_bytes(data[:8], "little")
    old, new = (edit[key].replace("`", r"\"").encode() for key in ("old", "new"))
    assert old in data[8:end]
    header = data[8:end].replace(old, new + b" " * edit.get("padding", 0))
    if "unchecked" in edit:
        header = header.replace(b'"checksum"', b'"unchecked"')
    Path("edited").write_bytes(len(header).to_bytes(8, "little") + header + data[end:])
    if "error" in edit:
        assert edit["error"] in tool.refusal("info", "edited")
    else:
        assert (tool.checksum("edited") != tool.checksum(sample)) == ("differs" in edit)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "empty"),
        (lambda data: data[:100], "truncated"),
        (lambda data: data[:-4], "truncated"),
        (lambda data: data[:-4] + bytes(4), "damaged, with checksum"),
        (lambda data: b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (lambda data: b"<!DOCTYPE html>", "web page"),
        (lambda data: b"3\nwater\nO 0 0 0", "it is not a native file"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_is_written(tool, damage, message):
    Path("bad").write_bytes(damage(VERSION_1.read_bytes()))
    assert message in tool.refusal("convert", "bad")
    assert os.listdir() == ["bad"]


@pytest.mark.parametrize("method", json.loads((SAMPLES / "self-energies.json").read_text()), ids=lambda m: m["name"])
def test_the_self_energies_of_real_methods_are_plausible(method):
    networks, energies = dict.fromkeys(method["hartree"], ()), list(method["hartree"].values())
    model = replace(native.read(VERSION_1), networks=networks, self_energies=energies)
    require_plausible(model)
    with pytest.raises(ModelError, match="implausible"):
        require_plausible(replace(model, self_energies=[27.2 * energy for energy in energies]))


def test_another_model_is_replaced_only_when_named(tool):
    shutil.copy(VERSION_1, "tiny.safetensors")
    assert "holds something else" in tool.refusal("convert", SAMPLES / "tiny.info", "-o", ".")
    assert "is the model itself" in tool.refusal("convert", "tiny.safetensors")
    assert Path("tiny.safetensors").read_bytes() == VERSION_1.read_bytes()
    tool("convert", SAMPLES / "tiny.info", "-o", "tiny.safetensors")
    assert tool.checksum("tiny.safetensors") == tool.checksum(SAMPLES / "tiny.info")


def test_the_limits_are_the_pair_styles():
    stated = dict(re.findall(r"(\w+) = ([\d <]+);", (ROOT / "src/ani/io/limits.h").read_text()))
    for name in filter(str.isupper, vars(limits)):
        base, _, shift = stated[name.lower()].partition("<<")
        assert getattr(limits, name) == int(base) << int(shift or 0), name


def test_the_tool_installs_with_no_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("SKBUILD_WHEEL_CMAKE", "false")
    monkeypatch.setenv("CXX", "/bin/false")
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", tmp_path]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, ROOT], check=True)
    command = [sys.executable, "bin/ml-ani", "convert", SAMPLES / "tiny.info", "--add-repulsion", "-o", "out"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}, check=True)
    assert native.read(tmp_path / "out").repulsion == native.read(VERSION_1).repulsion
    assert not list(tmp_path.rglob("*.safetensors"))

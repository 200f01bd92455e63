import bz2
import json
import shutil
from pathlib import Path

import pytest
from ml_ani import ModelError, published, sources
from paths import ROOT, SAMPLES

EDITS = json.loads((SAMPLES / "edits.json").read_text())
FOLDERS = {"ani1x": "ani-1x_8x", "ani1ccx": "ani-1ccx_8x", "ani2x": "ani-2x_8x", "ani1xnr": "ani-1xnr"}
NETWORK = "tiny/train0/networks/ANN-H.nnf"


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SAMPLES, tmp_path / "my models")


def published_info(key):
    try:
        return sources.find(f"{FOLDERS[key]}.info")
    except ModelError:
        pytest.skip(f"{FOLDERS[key]}.info is not in LAMMPS_POTENTIALS")


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: edit["name"])
def test_an_edit_reads_the_same_or_names_its_fault(tool, copy, edit):
    path, old, new = copy / edit["file"], edit["old"].encode(), edit["new"].encode()
    data = path.read_bytes()
    if path.suffix == ".nnf":
        data = bz2.decompress(data.partition(b"\n")[2])
    assert old in data
    data = data.replace(old, new) if old else new + data
    path.write_bytes(b"%d=\n" % len(data) + bz2.compress(data) if path.suffix == ".nnf" else data)
    if "error" in edit:
        assert edit["error"] in tool.refusal("info", copy / "tiny.info")
    else:
        assert tool.checksum(copy / "tiny.info") == tool.checksum(SAMPLES / "tiny.info")


def test_a_folder_needs_no_info_file(tool, copy):
    tool("convert", copy / "tiny")
    assert tool.checksum(copy / "tiny.safetensors") == tool.checksum(SAMPLES / "tiny.info")


def test_the_extension_may_have_any_case_and_another_is_named(tool, copy):
    assert tool.checksum(shutil.copy(copy / "tiny.info", copy / "TINY.INFO")) == tool.checksum(copy / "tiny.info")
    assert "its name ends in '.txt'" in tool.refusal("info", shutil.copy(copy / "tiny.info", copy / "tiny.info.txt"))


def test_every_truncation_of_the_self_energies_that_loses_a_digit_is_refused(tool, copy):
    whole = (copy / "tiny/sae_linfit.dat").read_bytes().rstrip(b"0\n")
    for size in range(len(whole)):
        (copy / "tiny/sae_linfit.dat").write_bytes(whole[:size])
        assert "sae_linfit.dat" in tool.refusal("info", copy / "tiny.info")


def test_a_gap_among_the_members_is_refused(tool, copy):
    (copy / "tiny/train1").rename(copy / "tiny/train2")
    assert "train1" in tool.refusal("info", copy / "tiny")


def test_a_truncated_network_is_refused(tool, copy):
    (copy / NETWORK).write_bytes((SAMPLES / NETWORK).read_bytes()[:-20])
    assert "ANN-H.nnf: it is truncated" in tool.refusal("info", copy / "tiny.info")


def test_a_decompression_bomb_is_refused(tool, copy):
    (copy / NETWORK).write_bytes(b"9=\n" + bz2.compress(bytes(2 << 20)))
    assert "more than its stated 9" in tool.refusal("info", copy / "tiny.info")


@pytest.mark.parametrize("key", FOLDERS)
def test_a_published_folder_has_the_pair_styles_checksum(tool, key):
    entry, text = published.named(key), tool("info", published_info(key))
    assert f"Checksum   {entry.checksum}" in text
    assert f"Model      {entry.name}\n" in text


def test_the_shipped_model_can_be_made_again(tool):
    tool("convert", published_info("ani1x"), "-o", "again.safetensors")
    assert Path("again.safetensors").read_bytes() == (ROOT / "potentials/ani1x.safetensors").read_bytes()

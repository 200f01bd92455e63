"""Each fault gives one message, which names it."""

import own_models as own
import pytest
import torch
from driver import ROOT, TRICLINIC, Run, crystal

BOX = crystal(TRICLINIC, (4, 3, 3))

FAULTY_MODULES = {
    "arguments": (own.TakesPositions(), ["forward(numbers, edge_index, edge_vector)", "Tensor positions"]),
    "results": (own.ReturnsTwo(), ["from three tensors to one"]),
    "attributes": (own.Embedded(cutoff=None, hops=1.5), ["no attribute 'cutoff'", "'hops' must be an int"]),
    "cutoff": (own.Embedded(cutoff=float("inf")), ["'cutoff' is inf"]),
    "no hops": (own.Embedded(hops=0), ["at least 1"]),
    "too few hops": (own.TwoHops(), ["2 edges away"]),
    "unit": (own.Embedded(energy_unit="kJ/mol"), ["'kJ/mol'", "'hartree'"]),
    "symbol": (own.Embedded(elements=["H", "C", "O", "Xx"]), ["'Xx'"]),
    "element": (own.Embedded(elements=["H", "C", "N"]), ["unknown element 'O'", "H C N"]),
    "column": (own.ReturnsColumn(), ["shape [3]", "[3, 1]"]),
    "total": (own.ReturnsTotal(), ["one floating-point energy for each atom"]),
    "detached": (own.Detaches(), ["no gradient"]),
    "no edges": (own.NeedsEdges(), ["with no edges", "max()"]),
    "nan": (own.NotFinite(), ["finite"]),
}


@pytest.mark.parametrize("fault", FAULTY_MODULES)
def test_faulty_module(saved, fault):
    module, phrases = FAULTY_MODULES[fault]
    message = Run(BOX, saved(module)).error()
    assert all(phrase in message for phrase in phrases), message


def test_two_ranks_give_one_message(saved):
    assert "'cutoff'" in Run(BOX, saved(own.Embedded(cutoff=None)), ranks=2).error()


def test_files_that_are_not_torchscript(saved, tmp_path):
    torch.save(own.Embedded().state_dict(), tmp_path / "weights.pt")
    (tmp_path / "cut.pt").write_bytes(saved(own.Embedded()).read_bytes()[:900])
    (tmp_path / "empty.pt").touch()
    for name in ["weights.pt", "cut.pt", "empty.pt", ROOT / "potentials/ani1x.safetensors"]:
        message = Run(BOX, tmp_path / name).error()
        assert "not a TorchScript file" in message and str(name) in message and "frame #" not in message


def test_keyword_of_the_native_style(saved):
    message = Run(BOX, saved(own.Embedded()), options="member 1").error()
    assert "member" in message and "ops" in message


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
def test_cuda_without_a_card(saved):
    assert "'device cpu'" in Run(BOX, saved(own.Embedded()), options="device cuda").error()


def test_centroid_virial_beyond_one_hop(saved):
    centroid = {"then": "compute centroid all centroid/stress/atom NULL pair", "columns": "c_centroid[1]"}
    assert "centroid virial needs a model with one hop" in Run(BOX, saved(own.TwoHops(hops=2)), **centroid).error()

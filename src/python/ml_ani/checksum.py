"""The pair style's CRC-32, in the order that docs/models.md states."""

import struct
import zlib
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from .model import ACTIVATIONS, PAIR_SHAPES, Model, Network, Term


def checksum(model: Model) -> str:
    return crc([*_constant_bytes(model), *_network_bytes(model.networks), *_later_term_bytes(model)])


def weights_checksum(networks: dict[str, Network]) -> str:
    """Of the networks alone, which tells a published model's state dict."""
    return crc(_network_bytes(networks))


def crc(pieces: Iterable[bytes]) -> str:
    value = 0
    for piece in pieces:
        value = zlib.crc32(piece, value)
    return f"{value:08x}"


def _integers(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}i", *values)


def _list(values: ArrayLike, dtype: str = "<f4") -> bytes:
    array = np.asarray(values, dtype)
    return _integers(array.size) + array.tobytes()


def _cutoff(term: Term) -> bytes:
    return struct.pack("<id", PAIR_SHAPES.index(term.cutoff_shape), term.cutoff)


def _constant_bytes(model: Model) -> Iterator[bytes]:
    radial, angular, repulsion = model.radial, model.angular, model.repulsion
    yield _integers(len(model.elements)) + b"".join(symbol.encode() + b"\0" for symbol in model.elements)
    yield _list(model.self_energies, "<f8")
    yield _cutoff(radial) + struct.pack("<f", radial.eta) + _list(radial.shifts)
    yield _cutoff(angular) + struct.pack("<ff", angular.eta, angular.zeta)
    yield _list(angular.shifts) + _list(angular.sections)
    yield _integers(repulsion is not None)
    if repulsion:
        yield _cutoff(repulsion) + _integers(len(repulsion.pairs)) + np.asarray(repulsion.pairs, "<f8").tobytes()
    yield _integers(ACTIVATIONS.index(model.activation))
    if model.activation == "celu":
        yield struct.pack("<d", model.celu_alpha)


def _later_term_bytes(model: Model) -> Iterator[bytes]:
    """Nothing for a model of format version 1."""
    if term := model.dispersion:
        yield _integers(1) + _cutoff(term)
        for radius, references in zip(term.radii, term.references, strict=True):
            yield struct.pack("<d", radius) + _list(references, "<f8")
        for pair, c6 in zip(term.pairs, term.c6, strict=True):
            yield struct.pack("<3d", *pair) + _list(c6, "<f8")
    if model.charges:
        yield _integers(2) + _list(model.charges.shares, "<f8")
        yield from _member_bytes(model.charges.networks, 0)


def _network_bytes(networks: dict[str, Network]) -> Iterator[bytes]:
    members = len(next(iter(networks.values()))[0].weights)
    yield _integers(members)
    for member in range(members):
        yield from _member_bytes(networks, member)


def _member_bytes(networks: dict[str, Network], member: int) -> Iterator[bytes]:
    yield _integers(len(networks))
    for network in networks.values():
        yield _integers(len(network))
        for layer in network:
            yield _integers(layer.weights.shape[-1], layer.weights.shape[1])
            yield _list(layer.weights[member])
            yield _list([] if layer.biases is None else layer.biases[member])

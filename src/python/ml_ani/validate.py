"""What the pair style requires of a model."""

import numpy as np

from . import limits
from .errors import require, unsupported, within
from .model import ACTIVATIONS, CUTOFF_SHAPES, PERIODIC_TABLE, Model, Network, Repulsion


def validate(model: Model) -> None:
    validate_constants(model)
    for element, network in model.networks.items():
        with within(f"the network of {element}"):
            _require_count("layers", len(network), 2, limits.LAYERS)
            _validate_network(network, model.member_count, model.feature_count)


def _require_count(what: str, count: int, least: int, most: int) -> None:
    require(least <= count <= most, f"it has {count} {what}, outside the limits of {least} to {most}")


def validate_constants(model: Model) -> None:
    radial, angular, count = model.radial, model.angular, len(model.elements)
    require(count, "it has no elements")
    for symbol in model.elements:
        require(symbol in PERIODIC_TABLE, f"'{symbol}' is not an element symbol, such as H or Cl")
    require(len(model.self_energies) == count, f"it has {len(model.self_energies)} self energies for {count} elements")
    require(np.isfinite(model.self_energies).all(), "a self energy is not finite")
    require(model.activation in ACTIVATIONS, f"unknown activation '{model.activation}'")
    require(0 < radial.cutoff <= limits.CUTOFF, f"the radial cutoff must be above 0 and at most {limits.CUTOFF}")
    for name, term in {"radial": radial, "angular": angular, "repulsion's": model.repulsion}.items():
        if term:
            require(term.cutoff_shape in CUTOFF_SHAPES, f"unknown cutoff shape '{term.cutoff_shape}'")
            require(
                0 < term.cutoff <= radial.cutoff,
                f"the {name} cutoff is {term.cutoff}; it must be above 0 and at most the radial one, {radial.cutoff}",
            )
    for value in (radial.eta, angular.eta, angular.zeta, model.celu_alpha):
        require(0 < value < np.inf, f"eta, zeta and CELU's alpha must be positive and finite, but one is {value}")
    for grid in (radial.shifts, angular.shifts, angular.sections):
        _require_count("shifts or sections", len(grid), 1, limits.SHIFTS)
        require(np.isfinite(grid).all(), "a shift or section is not finite")
    _require_count("features", model.feature_count, 1, limits.FEATURES)
    if model.repulsion:
        _validate_repulsion(model.repulsion, count)


def _validate_repulsion(repulsion: Repulsion, count: int) -> None:
    require(np.shape(repulsion.pairs) == (count * count, 3), "the repulsion does not cover each pair of elements")
    pairs = np.reshape(repulsion.pairs, (count, count, 3))
    require(np.isfinite(pairs).all(), "a constant of the repulsion is not finite")
    require((pairs[..., 1:] >= 0).all(), "the repulsion has a negative decay or power")
    require(np.array_equal(pairs, pairs.swapaxes(0, 1)), "the repulsion is not symmetric")


def _validate_network(network: Network, members: int, inputs: int) -> None:
    _require_count("members", members, 1, limits.MEMBERS)
    for number, layer in enumerate(network, start=1):
        with within(f"layer {number}"):
            require(layer.weights.ndim == 3, "its weights have the wrong shape")
            require(len(layer.weights) == members, f"it does not have the {members} members of the rest")
            outputs, taken = layer.weights.shape[1:]
            _require_count("outputs", outputs, 1, limits.LAYER_WIDTH)
            require(taken == inputs, f"it takes {taken} inputs but is given {inputs}")
            require(np.isfinite(layer.weights).all(), "a weight is not finite")
            if layer.biases is not None:
                require(layer.biases.shape == (members, outputs), "its biases have the wrong shape")
                require(np.isfinite(layer.biases).all(), "a bias is not finite")
            inputs = outputs
    if inputs != 1:
        raise unsupported(f"networks with {inputs} outputs, such as charges")

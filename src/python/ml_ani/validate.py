"""What the pair style requires of a model."""

import itertools

import numpy as np

from . import limits
from .errors import require, unsupported, within
from .model import (
    ACTIVATIONS,
    CUTOFF_SHAPES,
    MOST_REFERENCES,
    PAIR_SHAPES,
    PERIODIC_TABLE,
    Dispersion,
    Model,
    Network,
    Repulsion,
)


def validate(model: Model) -> None:
    validate_constants(model)
    for element, network in model.networks.items():
        with within(f"the network of {element}"):
            _validate_network(network, model.member_count, model.feature_count)
    if model.charges:
        require(list(model.charges.networks) == model.elements, "the charges need a network for each element")
        for element, network in model.charges.networks.items():
            with within(f"the charge network of {element}"):
                _validate_network(network, 1, model.feature_count)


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
            require(term.cutoff_shape in PAIR_SHAPES, f"unknown cutoff shape '{term.cutoff_shape}'")
            require(
                0 < term.cutoff <= radial.cutoff,
                f"the {name} cutoff is {term.cutoff}; it must be above 0 and at most the radial one, {radial.cutoff}",
            )
    shapes = {radial.cutoff_shape, angular.cutoff_shape}
    require(shapes <= set(CUTOFF_SHAPES), "the features need a cutoff function, cosine or smooth")
    for value in (radial.eta, angular.eta, angular.zeta, model.celu_alpha):
        require(0 < value < np.inf, f"eta, zeta and CELU's alpha must be positive and finite, but one is {value}")
    for grid in (radial.shifts, angular.shifts, angular.sections):
        _require_count("shifts or sections", len(grid), 1, limits.SHIFTS)
        require(np.isfinite(grid).all(), "a shift or section is not finite")
    _require_count("features", model.feature_count, 1, limits.FEATURES)
    if model.repulsion:
        _validate_repulsion(model.repulsion, count)
    if model.dispersion:
        _validate_dispersion(model.dispersion, count)
    if model.charges:
        require(len(model.charges.shares) == count, "the charges need a share for each element")
        require(all(0 < share < np.inf for share in model.charges.shares), "a share of the charges must be positive")


def _validate_repulsion(repulsion: Repulsion, count: int) -> None:
    require(np.shape(repulsion.pairs) == (count * count, 3), "the repulsion does not cover each pair of elements")
    pairs = np.reshape(repulsion.pairs, (count, count, 3))
    require(np.isfinite(pairs).all(), "a constant of the repulsion is not finite")
    require((pairs[..., 1:] >= 0).all(), "the repulsion has a negative decay or power")
    require(np.array_equal(pairs, pairs.swapaxes(0, 1)), "the repulsion is not symmetric")


def _validate_dispersion(term: Dispersion, count: int) -> None:
    require(term.cutoff_shape in PAIR_SHAPES, f"unknown cutoff shape '{term.cutoff_shape}'")
    require(
        len(term.radii) == len(term.references) == count and len(term.pairs) == len(term.c6) == count * count,
        "the dispersion's tables do not cover the same elements",
    )
    require(all(len(pair) == 3 for pair in term.pairs), "each pair needs two weights and a damping radius")
    require(
        all(0 < radius <= limits.CUTOFF for radius in (term.cutoff, *term.radii, *(pair[2] for pair in term.pairs))),
        f"the dispersion's cutoff and radii must be positive, and at most {limits.CUTOFF}",
    )
    sizes = [len(references) for references in term.references]
    require(all(1 <= size <= MOST_REFERENCES for size in sizes), "each element needs 1 to 5 references")
    require(
        [len(c6) for c6 in term.c6] == np.outer(sizes, sizes).ravel().tolist(),
        "each pair needs a C6 for every two references",
    )
    numbers = np.concatenate([*term.references, *term.pairs, *term.c6])
    require(np.isfinite(numbers).all(), "a constant of the dispersion is not finite")
    for a, b in itertools.product(range(count), repeat=2):
        pair, mirror = a * count + b, b * count + a
        transposed = np.reshape(term.c6[mirror], (sizes[b], sizes[a])).T.ravel().tolist()
        require(
            (term.pairs[pair], term.c6[pair]) == (term.pairs[mirror], transposed), "the dispersion is not symmetric"
        )


def _validate_network(network: Network, members: int, inputs: int) -> None:
    _require_count("layers", len(network), 2, limits.LAYERS)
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
        raise unsupported(f"networks with {inputs} outputs")

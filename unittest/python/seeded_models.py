"""Small TorchANI 2 models with seeded weights. Together they hold every term that the native engines have."""

from math import inf

import torch
from torchani.aev import AEVComputer, ANIAngular, ANIRadial
from torchani.arch import ANI, ANIq
from torchani.electro import ChargeNormalizer
from torchani.nn import ANINetworks, Ensemble, SingleNN
from torchani.nn._internal import _ANINetworksDiscardFirstScalar
from torchani.potentials import RepulsionXTB, TwoBodyDispersionD3
from torchani.sae import SelfEnergy


def build(seed, widths, radial, angular, members, activation, bias, repulsion=None):
    torch.manual_seed(seed)
    symbols = list(widths)
    features = AEVComputer(radial, angular, len(symbols))
    networks = [
        ANINetworks.build(symbols, features.out_dim, widths, activation=activation, bias=bias) for _ in range(members)
    ]
    container = Ensemble(networks) if members > 1 else networks[0]
    for parameter in container.parameters():
        parameter.data *= 2  # so that activations leave their linear range
    energies = SelfEnergy(symbols, [-0.5 - 37.3 * index for index in range(len(symbols))])
    potentials = {"repulsion_xtb": RepulsionXTB(symbols, **repulsion)} if repulsion else None
    return ANI(symbols, features, container, energies, potentials).requires_grad_(False)


def few_features(cutoff, shape):
    return ANIRadial.cover_linearly(0.9, cutoff, 3.0, 4, shape), ANIAngular.cover_linearly(
        0.9, 3.5, 4.0, 8.0, 2, 2, shape
    )


def reassembled(model):
    """A model finds its cutoff only when it is made."""
    potentials = {name: potential for name, potential in model.potentials.items() if name != "nnp"}
    return ANI(model.symbols, model.aev_computer, model.neural_networks, model.energy_shifter, potentials)


def smooth_gelu():
    """ANI-2xr in small."""
    widths = dict.fromkeys(["H", "C", "N", "O", "F", "S", "Cl"], (6, 5, 4)) | {"H": (10, 8, 6)}
    radial = ANIRadial.cover_linearly(0.9, 5.2, 8.0, 8, "smooth")
    angular = ANIAngular.cover_linearly(0.9, 3.5, 4.0, 14.1, 2, 4, "smooth")
    return build(1, widths, radial, angular, 2, "gelu", False, {"cutoff": 5.2, "cutoff_fn": "smooth"})


def dispersion():
    """ANI-2dr in small."""
    widths = dict.fromkeys(["H", "C", "N", "O", "F", "S", "Cl"], (3,))
    model = build(6, widths, *few_features(5.2, "smooth"), 2, "gelu", False, {"cutoff": 5.2, "cutoff_fn": "smooth"})
    model.potentials["dispersion_d3"] = TwoBodyDispersionD3.from_functional(list(widths), "b973c", cutoff=8.0)
    return reassembled(model)


def bare_repulsion():
    """ANI-r2s in small."""
    return build(
        7, dict.fromkeys(["H", "S", "F"], (4,)), *few_features(5.1, "smooth"), 1, "gelu", False, {"cutoff": inf}
    )


def shared_network():
    """SnnANI2xr in small."""
    model = build(8, dict.fromkeys(["H", "O", "Cl"], (1,)), *few_features(5.2, "smooth"), 1, "gelu", False)
    members = Ensemble([SingleNN.build(model.symbols, model.aev_computer.out_dim, (6, 5)) for _ in range(2)])
    for parameter in members.parameters():
        parameter.data = (512 * parameter.data).round() / 256  # so that the biases that they make are exact in float32
    return ANI(model.symbols, model.aev_computer, members, model.energy_shifter).requires_grad_(False)


def charges():
    """ANI-mbis in small."""
    widths = dict.fromkeys(["H", "O", "S"], (5, 4))
    model = build(9, widths, *few_features(5.1, "cosine"), 2, "celu", True)
    symbols, features = model.symbols, model.aev_computer
    networks = _ANINetworksDiscardFirstScalar.build(symbols, features.out_dim, widths, out_dim=2, activation="gelu")
    for parameter in networks.parameters():
        parameter.data *= 4
    normalizer = ChargeNormalizer.from_electronegativity_and_hardness(symbols, scale_weights_by_charges_squared=True)
    parts = (symbols, features, model.neural_networks, model.energy_shifter)
    return ANIq(*parts, charge_networks=networks, charge_normalizer=normalizer).requires_grad_(False)


def odd_shapes():
    """Uneven shifts, widths that fit no tile, and a different depth for each element."""
    widths = {"Br": (67,), "Si": (1, 17, 3), "H": (33, 65, 7, 2, 19)}
    radial = ANIRadial(5.3, [0.7, 1.1, 1.2, 2.0, 2.9, 3.1, 4.2], 4.7, "cosine")
    angular = ANIAngular(3.1, 2.5, [1.0, 1.4, 2.6], [0.1, 0.9, 1.3, 2.2, 3.0], 3.3, "cosine")
    return build(2, widths, radial, angular, 3, torch.nn.CELU(0.25), True)


def added_repulsion():
    """A NeuroChem-style model with the repulsion that lammps-ani adds: another cutoff function and radius."""
    widths = {"H": (8, 6, 4), "O": (7, 5, 3)}
    radial = ANIRadial.cover_linearly(0.5, 5.2, 65.7, 32, "cosine")
    angular = ANIAngular.cover_linearly(0.5, 3.5, 10.1, 14.1, 8, 4, "cosine")
    return build(3, widths, radial, angular, 2, "celu", True, {"cutoff": 5.1, "cutoff_fn": "smooth"})


def minimal():
    """One of everything, equal cutoffs for the features, and a much shorter one for the repulsion."""
    radial = ANIRadial(1.5, [1.8], 3.6, "smooth")
    angular = ANIAngular(20.0, 1.0, [1.3], [1.9], 3.6, "smooth")
    return build(4, {"C": (5,)}, radial, angular, 1, "gelu", True, {"cutoff": 2.0, "cutoff_fn": "cosine"})


def plain():
    """With ANI-2x's cutoffs and activation, for state dicts."""
    radial = ANIRadial.like_2x(num_shifts=4)
    angular = ANIAngular.like_2x(num_shifts=2, num_sections=2)
    return build(5, dict.fromkeys(["H", "S", "F"], (4, 3, 2)), radial, angular, 2, "celu", True)

"""Forces alone from TorchANI, with its cell list for all but a small molecule."""

import numpy as np
import torch
import torchani
import torchani.ase
from ml_ani.model import Model, Network
from systems import System, Timing, clock

KCAL_PER_HARTREE = 627.5094738898777


def atomic_network(model: Model, layers: Network, member: int) -> torch.nn.Module:
    widths = [layers[0].weights.shape[2]] + [layer.weights.shape[1] for layer in layers]
    activation = torch.nn.CELU(model.celu_alpha) if model.activation == "celu" else torch.nn.GELU()
    network = torchani.nn.AtomicNetwork(widths, activation, bias=True)
    for linear, layer in zip([*network.layers, network.final_layer], layers, strict=True):
        linear.weight.data = torch.tensor(layer.weights[member])
        linear.bias.data = torch.zeros(len(linear.bias)) if layer.biases is None else torch.tensor(layer.biases[member])
    return network


def features_and_networks(model: Model, members: int, device: str, is_molecule: bool) -> tuple[torch.nn.Module, ...]:
    radial, angular = model.radial, model.angular
    features = torchani.AEVComputer.from_constants(
        radial.cutoff, angular.cutoff, radial.eta, radial.shifts,
        angular.eta, angular.zeta, angular.shifts, angular.sections, len(model.elements),
        strategy="auto" if device == "cuda" else "pyaev",
        cutoff_fn=radial.cutoff_shape,
        neighborlist="all_pairs" if is_molecule else "cell_list",
    ).to(device)  # fmt: skip
    ensemble = torchani.nn.Ensemble(
        [
            torchani.nn.ANINetworks(
                {symbol: atomic_network(model, layers, member) for symbol, layers in model.networks.items()}
            )
            for member in range(members)
        ]
    )
    return features, ensemble.to(device).requires_grad_(False)


def torchani_calculator(model: Model, device: str, is_molecule: bool) -> torchani.ase.Calculator:
    """With all members, and without the self energies, which would swamp its energy's single precision."""
    parts = features_and_networks(model, model.member_count, device, is_molecule)
    no_energies = torchani.sae.SelfEnergy(model.elements, [0.0] * len(model.elements))
    return torchani.arch.ANI(model.elements, *parts, no_energies).to(device).requires_grad_(False).ase()


def time_torchani(system: System, model: Model, members: int, device: str, threads: int, seconds: float) -> Timing:
    """The best call in about three times `seconds`."""
    torch.set_num_threads(threads)
    symbols, positions, box = system.read()
    is_molecule = len(symbols) < 100
    features, ensemble = features_and_networks(model, members, device, is_molecule)
    now = clock(device, threads)
    elements = torch.tensor([[model.elements.index(symbol) for symbol in symbols]], device=device)
    x = torch.tensor(positions[None], dtype=torch.float32, device=device, requires_grad=True)
    cell = torch.tensor(np.diag(box), dtype=torch.float32, device=device)
    periodic = () if is_molecule else (cell, torch.ones(3, dtype=torch.bool, device=device))

    times: list[float] = []
    while len(times) < 3 or sum(times) < 3 * seconds:
        start = now()
        energy = ensemble(elements, features(elements, x, *periodic))
        gradient = torch.autograd.grad(energy.sum(), x)[0][0].cpu()  # the copy waits for a GPU
        times.append(now() - start)
    forces = -KCAL_PER_HARTREE * gradient.double().numpy()
    return Timing(len(symbols) / min(times), forces, f"TorchANI {torchani.__version__}, PyTorch {torch.__version__}")

"""Small models with seeded weights, made by their own libraries, which also give the expected values."""

import torch
from driver import KCAL_PER_EV, KCAL_PER_HARTREE

ELEMENTS = ["H", "C", "O"]


def transformer_checkpoint(path, mean=0.0, **changes):
    from torchmdnet.models.model import create_model

    settings = {
        "model": "equivariant-transformer", "output_model": "Scalar", "precision": 64, "embedding_dimension": 16,
        "num_layers": 2, "num_heads": 2, "num_rbf": 8, "rbf_type": "expnorm", "trainable_rbf": False,
        "activation": "silu", "attn_activation": "silu", "distance_influence": "both", "neighbor_embedding": True,
        "vector_cutoff": True, "cutoff_lower": 0.0, "cutoff_upper": 3.5, "max_z": 10, "max_num_neighbors": 64,
        "box_vecs": None, "derivative": False, "atom_filter": -1, "reduce_op": "add",
        "prior_model": "Atomref", "prior_args": {"max_z": 10},
    } | changes  # fmt: skip
    torch.manual_seed(7)
    model = create_model(settings, mean=torch.tensor(mean), std=torch.tensor(0.7))
    with torch.no_grad():
        for weights in model.parameters():  # biases start at zero, which would hide faults
            weights += 0.1 * torch.randn_like(weights)
    torch.save({"hyper_parameters": settings, "state_dict": model.state_dict()}, path)
    return path


def small_ani(**options):
    from torchani.arch import simple_ani

    torch.manual_seed(7)
    shape = {"radial_shifts": 4, "angular_shifts": 2, "sections": 2, "radial_cutoff": 4.0, "angular_cutoff": 3.0}
    return simple_ani(ELEMENTS, "wb97x-631gd", strategy="pyaev", **shape | options).double().requires_grad_(False)


def small_ani_with_d3():
    from torchani.potentials import TwoBodyDispersionD3

    model = small_ani()
    model.potentials["dispersion_d3"] = TwoBodyDispersionD3.from_functional(ELEMENTS, "b973c", cutoff=5.0).double()
    model.set_enabled("dispersion_d3")
    model.cutoff = 5.0
    return model


def energy_and_forces(model, atoms):
    """In kcal/mol, from a model of either library, with that library's own neighbour search."""
    numbers, positions = torch.tensor(atoms.numbers), torch.tensor(atoms.positions, requires_grad=True)
    cell = None if atoms.cell is None else torch.tensor(atoms.cell)
    if hasattr(model, "potentials"):
        periodic = None if cell is None else torch.ones(3, dtype=torch.bool)
        energy = KCAL_PER_HARTREE * model((numbers[None], positions[None]), cell, periodic).energies
    else:
        energy = KCAL_PER_EV * model(numbers, positions, box=cell)[0]
    return energy.item(), -torch.autograd.grad(energy.sum(), positions)[0].numpy()

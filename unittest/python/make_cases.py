"""Writes the torchani-* cases of unittest/reference, with TorchANI's float64 values. Needs TorchANI 2.

PYTHONPATH=src/python python unittest/python/make_cases.py
"""

import itertools
import json
from pathlib import Path

import ml_ani
import numpy as np
import seeded_models
import torch
from torchani.arch import ANIq
from torchani.constants import ATOMIC_MASS, ATOMIC_NUMBER
from torchani.neighbors import Neighbors
from torchani.nn import AtomicNetwork, TightCELU
from torchani.potentials import TwoBodyDispersionD3

FOLDER = Path(__file__).resolve().parents[1] / "reference"
KCAL_PER_HARTREE = 627.5094738898777
ROWS, COLUMNS = [0, 1, 2, 0, 0, 1, 1, 2, 2], [0, 1, 2, 1, 2, 2, 0, 0, 1]  # LAMMPS's order of nine components

# The model, its cell (rows are lattice vectors), whether that is periodic, the atoms and their least distance.
# A model's further cases add to its name.
CASES = [
    (seeded_models.smooth_gelu, [[6.6, 0, 0], [1.1, 6.2, 0], [-0.8, 1.3, 6.9]], True, 28, 1.2),
    (seeded_models.odd_shapes, [[6, 0, 0], [0, 6, 0], [0, 0, 6]], False, 21, 1.2),
    (seeded_models.added_repulsion, [[4.1, 0, 0], [0, 4.4, 0], [0, 0, 3.9]], True, 10, 0.7),
    (seeded_models.minimal, [[3.3, 0, 0], [0.4, 5.0, 0], [0, 0, 5.5]], True, 11, 1.2),
    (seeded_models.dispersion, [[5.2, 0, 0], [0.9, 5.6, 0], [-0.7, 1.1, 6.1]], True, 14, 1.1),
    (seeded_models.dispersion, [[9, 0, 0], [0, 4, 0], [0, 0, 3]], False, 21, 1.0, "-molecule"),
    (seeded_models.dispersion, [[2.9, 0, 0], [0, 2.8, 0], [0, 0, 3.0]], True, 7, 1.1, "-compressed"),
    (seeded_models.bare_repulsion, [[3, 0, 0], [0, 3, 0], [0, 0, 4]], False, 9, 0.9),
    (seeded_models.shared_network, [[4.6, 0, 0], [0.5, 4.4, 0], [0, 0, 4.9]], True, 9, 1.2),
    (seeded_models.charges, [[5.6, 0, 0], [0.7, 4.4, 0], [0, 0, 4.9]], True, 12, 1.0),
]


class ExactCelu(torch.nn.Module):
    """PyTorch's own CELU rounds alpha to float32 in its derivative."""

    def forward(self, x):
        return torch.where(x > 0, x, 0.1 * torch.expm1(x.clamp(max=0) / 0.1))


def scatter_atoms(cell, count, least_distance):
    random = np.random.default_rng(count)
    images = np.array(list(itertools.product([-1, 0, 1], repeat=3))) @ cell
    atoms = []
    while len(atoms) < count:
        trial = (random.uniform(0.01, 0.99, 3) @ cell).round(8)
        if all(np.linalg.norm(trial - atom + images, axis=1).min() > least_distance for atom in atoms):
            atoms.append(trial)
    return np.array(atoms)


def data_file(about, elements, types, positions, cell):
    lines = [about, "", f"{len(types)} atoms", f"{len(elements)} atom types", ""]
    lines += [f"0 {cell[k, k]:.8f} {axis}lo {axis}hi" for k, axis in enumerate("xyz")]
    if np.tril(cell, -1).any():
        lines.append(f"{cell[1, 0]:.8f} {cell[2, 0]:.8f} {cell[2, 1]:.8f} xy xz yz")
    lines += ["", "Masses", ""]
    lines += [f"{k} {ATOMIC_MASS[symbol]:.4f} # {symbol}" for k, symbol in enumerate(elements, start=1)]
    lines += ["", "Atoms # atomic", ""]
    lines += [f"{k + 1} {types[k] + 1} {x:.8f} {y:.8f} {z:.8f}" for k, (x, y, z) in enumerate(positions)]
    return "\n".join(lines) + "\n"


def gradient(value, variable):
    return torch.autograd.grad(value, variable, retain_graph=True)[0]


def centroid_virial(model, species, positions, cell):
    """The sum, over atoms i and images k, of (x_i - x_k) times the gradient of i's energy by x_k.

    The networks see a cluster of images within one cutoff, and the dispersion within two.
    """
    indices, home = model.species_converter(species)[0], positions[0].detach()
    virial = torch.zeros(len(home), 9, dtype=torch.float64)
    for potential in model.potentials.values():
        reach = potential.cutoff * (2 if isinstance(potential, TwoBodyDispersionD3) else 1)
        shifts = torch.zeros(1, 3) if cell is None else translations(cell, reach)
        for centre in home:
            vectors = (home + shifts[:, None] - centre).flatten(0, 1)
            distances, order = vectors.norm(dim=1).sort()
            order = order[distances < reach]
            owners, cluster = order % len(home), vectors[order].requires_grad_()
            neighbors = pairs_of_the_first(cluster, potential.cutoff)
            energies = potential.compute_from_neighbors(indices[owners][None], cluster[None], neighbors, atomic=True)
            slopes = gradient(energies.energies[0, 0], cluster)
            virial.index_add_(0, owners, -cluster[:, ROWS] * slopes[:, COLUMNS])
    return virial


def translations(cell, reach):
    counts = (reach * torch.linalg.inv(cell).norm(dim=0)).int() + 2
    return torch.cartesian_prod(*(torch.arange(-count, count + 1) for count in counts.tolist())).double() @ cell


def pairs_of_the_first(cluster, cutoff):
    """All that the first atom's energy depends on. The cluster is sorted by distance from it."""
    near = int((cluster.norm(dim=1) < cutoff).sum())
    pairs = (torch.cdist(cluster[:near], cluster) < cutoff).triu(1).nonzero().T
    vectors = cluster[pairs[0]] - cluster[pairs[1]]
    return Neighbors(pairs, vectors.norm(dim=1), vectors)


def evaluate(model, symbols, positions, cell):
    """In kcal/mol and angstrom. The cell is None for a cluster."""
    model = model.double()
    for network in model.modules():
        if isinstance(network, AtomicNetwork) and isinstance(network.activation, TightCELU):
            network.activation = ExactCelu()
    species = torch.tensor([[ATOMIC_NUMBER[symbol] for symbol in symbols]])
    positions = torch.tensor(positions)[None].requires_grad_()
    cell, pbc = (None, None) if cell is None else (torch.tensor(cell), torch.ones(3, dtype=torch.bool))
    energies = model((species, positions), cell, pbc, atomic=True, ensemble_values=True).energies
    energies = energies.reshape(-1, len(symbols))  # [member, atom]
    forces = torch.cat([-gradient(member.sum(), positions) for member in energies])
    centroid = centroid_virial(model, species, positions, cell)
    values = {
        "energy": energies.mean(0).sum(),
        "member_energies": energies.sum(1),
        "virial": centroid.sum(0)[:6],
        "atom_energy": energies.mean(0),
        "force": forces.mean(0),
        "centroid_virial": centroid,
        "energy_std": energies.std(0, correction=0),
        "force_std": forces.var(0, correction=0).sum(1).sqrt(),
    }
    values = {key: value * KCAL_PER_HARTREE for key, value in values.items()}
    if isinstance(model, ANIq):
        values["charge"] = model((species, positions), cell, pbc).atomic_charges[0]
    return {key: value.detach().numpy().round(9).tolist() for key, value in values.items()}


def write_case(make_model, cell, periodic, count, least_distance, suffix=""):
    name, about = make_model.__name__.replace("_", "-"), make_model.__doc__.rstrip(".")
    model, cell = make_model(), np.array(cell, float)
    ml_ani.export(model, FOLDER / f"models/{name}.safetensors")
    elements = list(reversed(model.symbols))  # so that types differ from the model's order
    types = [atom % len(elements) for atom in range(count)]
    positions = scatter_atoms(cell, count, least_distance)
    case = {
        "about": about,
        "model": f"models/{name}.safetensors",
        "elements": elements,
        "boundary": "p p p" if periodic else "f f f",
    } | evaluate(model, [elements[k] for k in types], positions, cell if periodic else None)
    rows = ",\n".join(f'"{key}": {json.dumps(value)}' for key, value in case.items())
    (FOLDER / f"torchani-{name}{suffix}.json").write_text(f"{{\n{rows}\n}}\n")
    (FOLDER / f"torchani-{name}{suffix}.data").write_text(data_file(about, elements, types, positions, cell))


if __name__ == "__main__":
    for arguments in CASES:
        write_case(*arguments)

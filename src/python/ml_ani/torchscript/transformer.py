"""TorchMD-Net's equivariant transformer as an edge model."""

import os
import warnings
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ..errors import ModelError
from ..model import PERIODIC_TABLE
from ..output import FilePath
from .export import EdgeModel, write_checked
from .structures import Structure, clusters


def export_torchmdnet(checkpoint: FilePath, path: FilePath, elements: Sequence[str], energy_unit: str) -> None:
    """Writes a checkpoint for pair_style ani/torch. It records neither its elements nor its unit, so give them."""
    original = _load(checkpoint)
    _refuse_unsupported(original)
    original = original.double().eval().requires_grad_(False)
    network = original.representation_model
    edges = TransformerEdges(original, _atomic_numbers(elements, network.max_z), energy_unit)

    def energy(structure: Structure) -> Tensor:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Skipping gradients")  # of a lone atom
            return original(structure.numbers, structure.positions)[0].sum() - original.mean

    cutoffs = [cutoff for cutoff in (network.cutoff_lower, network.cutoff_upper) if cutoff > 0]
    write_checked(edges, path, energy, clusters(edges.element_numbers), cutoffs)
    _report_constants(original, edges)


def _load(checkpoint: FilePath) -> Any:
    from torchmdnet.models.model import load_model

    try:
        # The box and the neighbour limit are those of our check, not of the training data.
        return load_model(os.fspath(checkpoint), derivative=False, box_vecs=None, max_num_neighbors=128)
    except OSError:
        raise
    except Exception as error:  # unpickling can raise anything
        raise ModelError(f"{checkpoint} is not a TorchMD-Net checkpoint that loads: {error!r}") from error


def _refuse_unsupported(model: Any) -> None:
    for part, supported in {"representation_model": "TorchMD_ET", "output_model": "EquivariantScalar"}.items():
        found = getattr(model, part, model)  # an ensemble has neither
        if type(found).__name__ != supported:
            raise ModelError(
                f"the checkpoint holds a {type(found).__name__}. Only the equivariant transformer with the output "
                "model Scalar can be exported"
            )
    if model.output_model.reduce_op not in ("add", "sum"):
        raise ModelError(f"the checkpoint's reduce_op is '{model.output_model.reduce_op}', not a sum over atoms")
    for prior in model.prior_model or []:
        if not hasattr(prior, "atomref"):
            raise ModelError(f"the checkpoint has the prior {type(prior).__name__}. Only Atomref can be exported")


def _atomic_numbers(elements: Sequence[str], limit: int) -> dict[str, int]:
    if isinstance(elements, str) or not elements:
        raise ModelError("give the elements as a list of symbols, such as ['H', 'C', 'O']")
    for symbol in elements:
        if symbol not in PERIODIC_TABLE[: limit - 1]:
            raise ModelError(f"'{symbol}' is not the symbol of an element below the checkpoint's max_z of {limit}")
    return {symbol: PERIODIC_TABLE.index(symbol) + 1 for symbol in elements}


def _report_constants(model: Any, edges: EdgeModel) -> None:
    left_out = []
    if model.mean != 0:
        left_out.append(f"the checkpoint's mean of {float(model.mean):.12g} {edges.energy_unit}, once for each system")
    if any(not prior.enable for prior in model.prior_model or []):
        left_out.append("the reference energies of the atoms, as the checkpoint does (remove_ref_energy)")
    for constant in left_out:
        warnings.warn(f"energies leave out {constant}. Forces are not affected", stacklevel=3)


class NeighborTerm(torch.nn.Module):
    """The stock embedding takes an edge between equal indices for a self-loop, and so drops an atom's own images."""

    def __init__(self, stock: Any) -> None:
        super().__init__()
        self.embedding, self.envelope = stock.embedding, stock.cutoff
        self.filters, self.combine = stock.distance_proj, stock.combine

    def forward(self, numbers: Tensor, scalars: Tensor, index: Tensor, lengths: Tensor, basis: Tensor) -> Tensor:
        messages = self.embedding(numbers)[index[1]] * self.filters(basis) * self.envelope(lengths).unsqueeze(1)
        return self.combine(torch.cat([scalars, torch.zeros_like(scalars).index_add(0, index[0], messages)], 1))


class Gate(torch.nn.Module):
    """An output block. The stock one prints a warning at every step that has an atom with no neighbours."""

    def __init__(self, stock: Any) -> None:
        super().__init__()
        self.measured, self.passed = stock.vec1_proj, stock.vec2_proj
        self.network = stock.update_net
        self.activation = stock.act or torch.nn.Identity()

    def forward(self, scalars: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
        scalars, gates = self.network(torch.cat([scalars, self.measured(vectors).norm(2, 1)], 1)).chunk(2, 1)
        return self.activation(scalars), gates.unsqueeze(1) * self.passed(vectors)


class TransformerEdges(EdgeModel):
    def __init__(self, model: Any, numbers: dict[str, int], energy_unit: str) -> None:
        network = model.representation_model
        embeds_neighbors = network.neighbor_embedding is not None
        super().__init__(network.cutoff_upper, network.num_layers + embeds_neighbors, numbers, energy_unit)
        self.shortest = float(network.cutoff_lower)
        self.embedding, self.basis = network.embedding, network.distance_expansion
        self.neighbor_term = NeighborTerm(network.neighbor_embedding) if embeds_neighbors else None
        self.layers, self.norm = network.attention_layers, network.out_norm
        self.gates = torch.nn.ModuleList(Gate(block) for block in model.output_model.output_network)
        self.scale = float(model.std)
        for prior in model.prior_model or []:
            for number in self.element_numbers if prior.enable else []:
                self.self_energies[number] += float(prior.atomref.weight[number])

    def forward(self, numbers: Tensor, edge_index: Tensor, edge_vector: Tensor) -> Tensor:
        kept = edge_vector.norm(2, 1) >= self.shortest
        index, vectors = edge_index[:, kept], edge_vector[kept]
        lengths = vectors.norm(2, 1)

        # The layers send from the first row to the second, and expect a self-loop on every atom.
        atoms = torch.arange(numbers.shape[0], device=numbers.device)
        routes = torch.cat([index.flip(0), atoms.expand(2, -1)], 1)
        distances = torch.cat([lengths, lengths.new_zeros(atoms.shape[0])])
        directions = torch.cat([vectors / lengths.unsqueeze(1), vectors.new_zeros((atoms.shape[0], 3))])
        basis = self.basis(distances)

        scalars = self.embedding(numbers)
        if self.neighbor_term is not None:
            scalars = self.neighbor_term(numbers, scalars, index, lengths, basis[: lengths.shape[0]])
        features = scalars.new_zeros((scalars.shape[0], 3, scalars.shape[1]))
        for layer in self.layers:
            scalar_change, feature_change = layer(scalars, features, routes, distances, basis, directions)
            scalars, features = scalars + scalar_change, features + feature_change
        scalars = self.norm(scalars)
        for gate in self.gates:
            scalars, features = gate(scalars, features)
        return self.with_self_energies(numbers, self.scale * scalars.squeeze(1))

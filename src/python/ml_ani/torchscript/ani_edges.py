"""The scripted part of a TorchANI export. It calls the model's own potentials."""

import copy
from typing import Any

import torch
from torch import Tensor
from torch._jit_internal import FunctionModifiers, get_torchscript_modifier
from torchani.aev import AEVComputer
from torchani.neighbors import Neighbors, discard_outside_cutoff

from .export import EdgeModel


class ANIEdges(EdgeModel):
    def __init__(self, model: Any) -> None:
        numbers = model.atomic_numbers.tolist()
        super().__init__(model.cutoff, 1, dict(zip(model.symbols, numbers, strict=True)), "hartree")
        self.potentials = torch.nn.ModuleList(_pruned(term) for term in model.potentials.values() if term._enabled)
        self.register_buffer("element_of_number", torch.full((max(numbers) + 1,), -1))
        self.element_of_number[numbers] = torch.arange(len(numbers))
        if model.energy_shifter._enabled:
            for number, energy in zip(numbers, model.energy_shifter.self_energies.tolist(), strict=True):
                self.self_energies[number] = energy

    def forward(self, numbers: Tensor, edge_index: Tensor, edge_vector: Tensor) -> Tensor:
        # TorchANI takes one direction of each pair. Between an atom and its own image, that is the one on
        # one side of a plane in which no lattice vector lies.
        upward = (edge_vector * torch.tensor([1.0, 0.3183099, 0.1353353], device=numbers.device)).sum(1) > 0
        kept = torch.where(edge_index[0] == edge_index[1], upward, edge_index[0] < edge_index[1]).nonzero().flatten()
        vectors = -edge_vector.index_select(0, kept)
        pairs = Neighbors(edge_index.index_select(1, kept), vectors.norm(2, -1), vectors)

        elements = self.element_of_number[numbers].unsqueeze(0)
        no_positions = edge_vector.new_zeros((1, numbers.shape[0], 3))
        energies = edge_vector.new_zeros(elements.shape)
        for term in self.potentials:
            near = discard_outside_cutoff(pairs, term.cutoff)
            energies = energies + term.compute_from_neighbors(elements, no_positions, near, 0, True).energies
        return self.with_self_energies(numbers, energies[0])


def compute_from_neighbors(self: Any, elem_idxs: Tensor, coords: Tensor, neighbors: Neighbors) -> Tensor:
    """Takes the place of AEVComputer's method, which chooses between this and cuAEV."""
    return self._pyaev_compute_from_neighbors(elem_idxs, coords, neighbors)


def _pruned(potential: Any) -> Any:
    """A copy without the ways in that search for neighbours or run cuAEV, which can name custom operators."""
    potential = copy.deepcopy(potential)
    _script_only_what_is_called(potential)
    for part in list(potential.modules()):
        if isinstance(part, AEVComputer):
            _script_only_what_is_called(part, compute_from_neighbors=compute_from_neighbors)
            del part.neighborlist
            vars(part).pop("cuaev_computer", None)
    return potential


def _script_only_what_is_called(module: Any, **methods: Any) -> None:
    kind = type(module)
    exported = [n for n in dir(kind) if get_torchscript_modifier(getattr(kind, n)) is FunctionModifiers.EXPORT]
    members = dict.fromkeys(name for name in exported if name != "compute_from_neighbors")
    module.__class__ = type(kind.__name__, (kind,), {**members, "forward": torch.nn.Module.forward, **methods})

"""TorchANI 2 models as edge models."""

import copy
import math
from typing import Any

import torch
from torch import Tensor

from ..errors import ModelError
from ..live import unwrapped
from ..output import FilePath
from .export import write_checked
from .structures import Structure, chain, clusters, small_cell

MOST_HOPS = 6


def export_torchani(model: Any, path: FilePath) -> None:
    """Writes a TorchANI 2 model, with its active members and enabled potentials, for pair_style ani/torch."""
    from torchani.neighbors import AllPairs  # here, since the other export works without TorchANI

    from .ani_edges import ANIEdges

    model = unwrapped(model)
    if not hasattr(model, "potentials"):
        raise ModelError(f"a {type(model).__name__} is not a TorchANI 2 model, such as torchani.models.ANI2x()")
    original = copy.deepcopy(model).cpu().double().eval().requires_grad_(False)
    original.set_strategy("pyaev")
    original.periodic_table_index = True
    original.neighborlist = original.aev_computer.neighborlist = AllPairs()  # the others refuse small cells
    cutoffs = {name: term.cutoff for name, term in original.potentials.items() if term._enabled}
    for name, cutoff in cutoffs.items():
        if not math.isfinite(cutoff):
            raise ModelError(
                f"the potential '{name}' has no cutoff. Give it one, beyond which it is negligible: "
                f'model.potentials["{name}"].cutoff = ANGSTROM'
            )
    original.cutoff = max(cutoffs.values())

    edges = ANIEdges(original)
    edges.hops = max(_count_hops(edges, number) for number in edges.element_numbers)

    def energy(structure: Structure) -> Tensor:
        periodic = None if structure.side is None else torch.ones(3, dtype=torch.bool)
        return original((structure.numbers[None], structure.positions[None]), structure.cell(), periodic).energies.sum()

    structures = [*clusters(edges.element_numbers), small_cell(edges.element_numbers)]
    write_checked(edges, path, energy, structures, cutoffs.values())


def _count_hops(model: torch.nn.Module, number: int) -> int:
    """How far along a chain the first atom's energy reaches. It is 2 with D3, through coordination numbers."""
    numbers, index, vectors = chain(number, MOST_HOPS + 1)
    (gradients,) = torch.autograd.grad(model(numbers, index, vectors.requires_grad_())[0], vectors)
    hops = max(index[:, gradients.abs().sum(1) > 0].flatten().tolist(), default=1)
    if hops > MOST_HOPS:
        raise ModelError(f"an atom's energy depends on atoms more than {MOST_HOPS} edges away: the model is not local")
    return hops

"""Small structures on which an export is tried, and their edges."""

import itertools
import math
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass
class Structure:
    numbers: Tensor  # [atom]
    positions: Tensor  # [atom][3]
    side: float | None = None  # of a periodic cube

    def cell(self) -> Tensor | None:
        return None if self.side is None else self.side * torch.eye(3, dtype=torch.float64)

    def edges(self, cutoff: float) -> tuple[Tensor, Tensor]:
        """edge_index and edge_vector, as pair_style ani/torch gives them on one rank."""
        reach = 0 if self.side is None else math.ceil(cutoff / self.side)
        shifts = (self.side or 0.0) * torch.cartesian_prod(*3 * [torch.arange(-reach, reach + 1).double()])
        vectors = self.positions[None, :, None] - self.positions[:, None, None] + shifts
        lengths = vectors.detach().norm(dim=-1)
        centres, neighbors, images = ((lengths > 0) & (lengths < cutoff)).nonzero().unbind(1)
        return torch.stack([centres, neighbors]), vectors[centres, neighbors, images]


def _cycle(numbers: list[int], count: int) -> Tensor:
    return torch.tensor(list(itertools.islice(itertools.cycle(numbers), count)))


def _shaken_grid(numbers: list[int], shape: tuple[int, int, int], side: float | None = None) -> Structure:
    sites = torch.cartesian_prod(*(torch.arange(count).double() for count in shape))
    noise = torch.rand(sites.shape, dtype=torch.float64, generator=torch.Generator().manual_seed(1))
    return Structure(_cycle(numbers, len(sites)), 1.5 * sites + 0.4 * noise, side)


def clusters(numbers: list[int]) -> list[Structure]:
    """A lone atom, and a rod that holds every element and is longer than most cutoffs."""
    return [_shaken_grid(numbers, (1, 1, 1)), _shaken_grid(numbers, (max(8, len(numbers) // 4 + 1), 2, 2))]


def small_cell(numbers: list[int]) -> Structure:
    """Atoms that are neighbours of their own images."""
    return _shaken_grid(numbers, (2, 2, 1), side=3.3)


def approach(bonded: int, visitor: int, distance: float) -> Structure:
    """A dimer, and an atom at `distance` from its nearer end."""
    positions = [[0.0, 0.0, 0.0], [-0.9, 0.7, 0.0], [distance, 0.0, 0.0]]
    return Structure(torch.tensor([bonded, bonded, visitor]), torch.tensor(positions, dtype=torch.float64))


def chain(number: int, links: int) -> tuple[Tensor, Tensor, Tensor]:
    """The arguments of an edge model for a zigzag with edges only between successive atoms."""
    starts = torch.arange(links)
    vectors = torch.tensor([[0.9, 0.6 * (-1) ** link, 0.0] for link in range(links)], dtype=torch.float64)
    index = torch.stack([starts, starts + 1])
    return torch.full((links + 1,), number), torch.cat([index, index.flip(0)], 1), torch.cat([vectors, -vectors])

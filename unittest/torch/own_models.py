"""Edge models as users write them, sound and faulty."""

import torch
from torch import Tensor


class Embedded(torch.nn.Module):
    """A many-body model with one hop. Each edge adds to the end in row `end` of edge_index."""

    def __init__(self, end=0, **attributes):
        super().__init__()
        self.cutoff, self.hops, self.elements, self.energy_unit = 3.5, 1, ["O", "H", "C"], "kcal/mol"
        self.end = end
        self.weights = torch.linspace(1, 3, 9, dtype=torch.float64)  # neither a parameter nor a buffer
        self.register_buffer("order", torch.arange(9))  # must stay integer
        self.dropout = torch.nn.Dropout(0.5)  # saved in training mode
        for name, value in attributes.items():
            delattr(self, name) if value is None else setattr(self, name, value)

    def moments(self, numbers: Tensor, edge_index: Tensor, edge_vector: Tensor) -> Tensor:
        weights = self.weights[self.order[numbers[edge_index[1 - self.end]]]]
        terms = (weights * (1 - edge_vector.norm(2, 1) / 3.5) ** 3).unsqueeze(1) * edge_vector
        return torch.zeros(len(numbers), 3).index_add(0, edge_index[self.end], self.dropout(terms))

    def energies(self, numbers: Tensor, edge_index: Tensor, edge_vector: Tensor) -> Tensor:
        return torch.sqrt(1 + self.moments(numbers, edge_index, edge_vector).square().sum(1)) * numbers

    def forward(self, numbers, edge_index, edge_vector):
        return self.energies(numbers, edge_index, edge_vector)


class TwoHops(Embedded):
    def forward(self, numbers, edge_index, edge_vector):
        energies = self.energies(numbers, edge_index, edge_vector)
        return energies.index_add(0, edge_index[0], energies[edge_index[1]] * (3.5 - edge_vector.norm(2, 1)) ** 2)


class WithOperator(Embedded):
    def forward(self, numbers, edge_index, edge_vector):
        return torch.ops.ani_test.tripled(1.0) * self.energies(numbers, edge_index, edge_vector)


class CountsAtoms(Embedded):
    def forward(self, numbers, edge_index, edge_vector):
        return torch.full([len(numbers)], float(len(numbers)))


class Smooth(Embedded):
    def forward(self, numbers, edge_index, edge_vector):
        terms = torch.exp(-1 / (1 - edge_vector.norm(2, 1) / self.cutoff))  # its slope is NaN at the cutoff
        return torch.zeros(len(numbers)).index_add(0, edge_index[0], terms)


class TakesPositions(Embedded):
    def forward(self, numbers, positions):
        return positions.sum(1)


class ReturnsTwo(Embedded):
    def forward(self, numbers, edge_index, edge_vector):
        return self.energies(numbers, edge_index, edge_vector), edge_vector


class ReturnsColumn(Embedded):
    def forward(self, numbers, edge_index, edge_vector):
        return self.energies(numbers, edge_index, edge_vector).unsqueeze(1)


class ReturnsTotal(Embedded):
    def forward(self, numbers, edge_index, edge_vector):
        return self.energies(numbers, edge_index, edge_vector).sum()


class Detaches(Embedded):
    def forward(self, numbers, edge_index, edge_vector):
        return self.energies(numbers, edge_index, edge_vector.detach())


class NeedsEdges(Embedded):
    def forward(self, numbers, edge_index, edge_vector):
        return self.energies(numbers, edge_index, edge_vector) + edge_vector.max()


class NotFinite(Embedded):
    def forward(self, numbers, edge_index, edge_vector):
        return torch.log(-self.energies(numbers, edge_index, edge_vector))

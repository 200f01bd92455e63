"""The fast model: its features, and the fit of its networks to the teacher's forces."""

from collections.abc import Sequence

import numpy as np
from ase.data import atomic_numbers, covalent_radii
from tqdm import trange

from .._native import FeatureMap, FeatureTerms
from ..model import Angular, Layer, Model, Radial, rounded
from ..units import KCAL_PER_UNIT
from .network import Floats, Network
from .patches import Patch

HARTREE_PER_EV = KCAL_PER_UNIT["eV"] / KCAL_PER_UNIT["hartree"]

RADIAL_CUTOFF, ZETA = 3.5, 8.0
BATCH_CENTRES = 250
LEARNING_RATE, WEIGHT_DECAY = 5e-3, 0.01
CHANGE_WEIGHT = 20  # mts corrects a steady error exactly, so what counts is how fast the error changes
MOST_PULL = 0.3  # eV/angstrom: a larger error pulls no harder, so that a few hot atoms do not rule the fit


class Student:
    def __init__(self, elements: list[str]) -> None:
        self.elements = elements
        shifts, step = np.linspace(0.75, RADIAL_CUTOFF, 16, endpoint=False, retstep=True)
        self.radial = Radial(RADIAL_CUTOFF, "cosine", rounded(0.4 / step**2)[0], rounded(shifts))
        longest_bond = 2 * max(covalent_radii[atomic_numbers[symbol]] for symbol in elements)
        cutoff = round(float(np.clip(longest_bond + 0.6, 2.2, RADIAL_CUTOFF)), 1)
        shifts, step = np.linspace(0.95, cutoff, 4, endpoint=False, retstep=True)
        sections = np.pi * (np.arange(4) + 0.5) / 4
        self.angular = Angular(cutoff, "cosine", rounded(step**-2)[0], ZETA, rounded(shifts), rounded(sections))
        self._terms = FeatureTerms(len(elements), self.radial, self.angular)
        self._networks: list[Network] = []
        self._self_energies: list[float] = []

    def fit(self, patches: Sequence[Patch], steps: int, random: np.random.Generator) -> None:
        survey = self._survey(patches, random)
        self._networks = [Network(features, random) for features, _ in survey]
        adam = _Adam([parameter for network in self._networks for parameter in network.parameters])
        together = max(1, round(BATCH_CENTRES / np.mean([len(patch.energies) for patch in patches])))
        for step in trange(steps, desc="Fitting", unit=" steps", mininterval=0.5):
            batch = [patches[index] for index in random.integers(len(patches), size=together)]
            adam.step(self.gradients(batch), LEARNING_RATE * min(1, (step + 1) / 100, 1.5 * (1 - step / steps)))
        self._self_energies = [
            float(np.mean(energies - network.evaluate(features)[0]))
            for network, (features, energies) in zip(self._networks, survey, strict=True)
        ]

    def gradients(self, batch: Sequence[Patch]) -> list[Floats]:
        """Of the loss, in the parameters of all networks."""
        maps = [self._map(patch, time) for patch in batch for time in (0, 1)]
        features = np.concatenate([feature_map.values for feature_map in maps])
        elements = np.concatenate([np.tile(patch.elements[: len(patch.energies)], 2) for patch in batch])
        rows = [np.flatnonzero(elements == element) for element in range(len(self.elements))]
        passes = [network.evaluate(features[own]) for network, own in zip(self._networks, rows, strict=True)]
        slopes = np.empty_like(features)
        for own, (_, own_slopes, _) in zip(rows, passes, strict=True):
            slopes[own] = own_slopes

        motions, first = [], 0
        for patch, *pair in zip(batch, maps[::2], maps[1::2], strict=True):
            centres = len(patch.energies)
            own_slopes = slopes[first : first + 2 * centres].reshape(2, centres, -1)
            errors = np.array([pair[time].gradient(own_slopes[time])[:centres] for time in (0, 1)]) + patch.forces
            pulls = np.zeros((2, len(patch.elements), 3), np.float32)
            pulls[:, :centres] = patch.is_inside[:, None] * _pulls(errors)
            motions += [pair[time].change(pulls[time]) for time in (0, 1)]
            first += 2 * centres
        motion = np.concatenate(motions)
        return [part for own, (_, _, gradients) in zip(rows, passes, strict=True) for part in gradients(motion[own])]

    def model(self, name: str) -> Model:
        networks = {}
        for symbol, network in zip(self.elements, self._networks, strict=True):
            networks[symbol] = [Layer(weights[None], biases[None]) for weights, biases in network.plain_layers()]
            networks[symbol][-1].weights = networks[symbol][-1].weights * np.float32(HARTREE_PER_EV)
        self_energies = [HARTREE_PER_EV * energy for energy in self._self_energies]
        return Model(networks, self_energies, self.radial, self.angular, activation="gelu", name=name)

    def _map(self, patch: Patch, time: int = 0) -> FeatureMap:
        return FeatureMap(self._terms, patch.elements, patch.ends, patch.vectors[time], len(patch.energies))

    def _survey(self, patches: Sequence[Patch], random: np.random.Generator) -> list[tuple[Floats, np.ndarray]]:
        """For each element, the features and energies of some thousands of its atoms."""
        found: list[list[tuple[Floats, np.ndarray]]] = [[] for _ in self.elements]
        counts = np.zeros(len(self.elements), int)
        for index in random.permutation(len(patches)):
            patch = patches[index]
            elements = patch.elements[: len(patch.energies)]
            wanted = [element for element in np.unique(elements) if counts[element] < 20_000]
            features = self._map(patch).values if wanted else np.empty(0, np.float32)
            for element in wanted:
                found[element].append((features[elements == element], patch.energies[elements == element]))
                counts[element] += len(found[element][-1][1])
        return [(np.concatenate([f for f, _ in own]), np.concatenate([e for _, e in own])) for own in found]


def _pulls(errors: Floats) -> Floats:
    """The loss's slopes along the errors of the forces, [now, later][atom][3]."""
    parts = errors, CHANGE_WEIGHT * (errors - errors[::-1])
    return np.asarray(np.clip(parts[0], -MOST_PULL, MOST_PULL) + np.clip(parts[1], -4 * MOST_PULL, 4 * MOST_PULL))


class _Adam:
    def __init__(self, parameters: list[Floats]) -> None:
        self._parameters = parameters
        self._means = [np.zeros_like(parameter) for parameter in parameters]
        self._squares = [np.zeros_like(parameter) for parameter in parameters]
        self._steps = 0

    def step(self, gradients: list[Floats], rate: float) -> None:
        self._steps += 1
        for parameter, gradient, mean, square in zip(
            self._parameters, gradients, self._means, self._squares, strict=True
        ):
            mean += max(0.1, 1 / self._steps) * (gradient - mean)
            square += max(0.01, 1 / self._steps) * (gradient * gradient - square)
            parameter -= rate * (mean / (np.sqrt(square) + 1e-6) + WEIGHT_DECAY * parameter)

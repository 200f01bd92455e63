"""One element's small network, with the second derivatives that a fit to forces needs."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

Floats = NDArray[np.float32]

WIDTHS = (32, 16)
# Inputs are whitened, but those that vary less than this fade to nothing: no fit would constrain their weights.
LEAST_VARIANCE = 1e-5


class Network:
    """energy = output . gelu(second . gelu(first . whitened features + first_bias) + second_bias)"""

    def __init__(self, features: Floats, random: np.random.Generator) -> None:
        self.mean = features.mean(axis=0)
        deviations = (features - self.mean).astype(float)
        variances, axes = np.linalg.eigh(deviations.T @ deviations / len(features))
        gains = np.sqrt(np.maximum(variances, 0)) / (variances + LEAST_VARIANCE)
        self.whitening = ((axes * gains) @ axes.T).astype(np.float32)

        def weights(outputs: int, inputs: int, size: float) -> Floats:
            return (size / np.sqrt(inputs) * random.standard_normal((outputs, inputs))).astype(np.float32)

        wide, narrow = WIDTHS
        self.parameters = [
            weights(wide, len(self.mean), 0.3),
            np.zeros(wide, np.float32),
            weights(narrow, wide, 1),
            np.zeros(narrow, np.float32),
            weights(1, narrow, 0.1),
        ]

    def plain_layers(self) -> list[tuple[Floats, Floats]]:
        """Weights and biases for features as they are."""
        first, first_bias, second, second_bias, output = self.parameters
        first = first @ self.whitening
        return [(first, first_bias - first @ self.mean), (second, second_bias), (output, np.zeros(1, np.float32))]

    def evaluate(self, features: Floats) -> tuple[Floats, Floats, Callable[[Floats], list[Floats]]]:
        """The energies, their slopes along the features, and the way from a loss's gradient in those slopes to its
        gradient in the parameters."""
        first, first_bias, second, second_bias, output = self.parameters
        first, inputs = first @ self.whitening, features - self.mean
        value1, slope1, bend1 = _gelu(inputs @ first.T + first_bias)
        value2, slope2, bend2 = _gelu(value1 @ second.T + second_bias)
        by_sum2 = output * slope2
        by_value1 = by_sum2 @ second
        by_sum1 = by_value1 * slope1

        def gradients(motion: Floats) -> list[Floats]:
            """The loss changes as the energy's rate of change does, when the features move along `motion`."""
            rate1 = motion @ first.T
            rate2 = (rate1 * slope1) @ second.T
            pull2 = rate2 * output * bend2
            pull1 = rate1 * by_value1 * bend1 + (pull2 @ second) * slope1
            return [
                (by_sum1.T @ motion + pull1.T @ inputs) @ self.whitening,
                pull1.sum(axis=0),
                by_sum2.T @ (rate1 * slope1) + pull2.T @ value1,
                pull2.sum(axis=0),
                (rate2 * slope2).sum(axis=0, keepdims=True),
            ]

        return value2 @ output[0], by_sum1 @ first, gradients


def _gelu(x: Floats) -> tuple[Floats, Floats, Floats]:
    """With its first and second derivatives."""
    distribution, density = ndtr(x), np.exp(-x * x / 2) / (2 * np.pi) ** 0.5
    return x * distribution, distribution + x * density, (2 - x * x) * density

"""L-BFGS for one structure, driven from outside so that many can share each batch."""

from collections.abc import Callable

import numpy as np
from scipy.linalg.blas import dtrsv

from .evaluator import Array

MEMORY = 60  # steps


class History:
    """The last steps, and the change of the gradient over each."""

    def __init__(self, size: int) -> None:
        self._steps, self._changes = np.empty((0, size)), np.empty((0, size))
        self._products = np.empty((0, 0))  # [i][j] = steps[i] . changes[j], for i <= j

    def __len__(self) -> int:
        return len(self._steps)

    def add(self, step: Array, change: Array) -> None:
        if not step @ change > 1e-4 * np.linalg.norm(step) * np.linalg.norm(change):
            return  # only positive curvature keeps the next direction downhill
        kept = slice(1 - MEMORY, None)
        self._steps = np.vstack([self._steps[kept], step])
        self._changes = np.vstack([self._changes[kept], change])
        products = np.zeros((len(self), len(self)), order="F")
        products[:-1, :-1] = self._products[kept, kept]
        products[:, -1] = self._steps @ change
        self._products = products

    def direction(self, forces: Array, guess: Callable[[Array], Array]) -> Array:
        """The inverse Hessian times the forces. `guess` applies a first guess at it.

        Each loop of the usual two-loop recursion is one triangular solve.
        """
        if not len(self):
            return guess(forces)
        weights = dtrsv(self._products, self._steps @ forces)
        scale = self._products[-1, -1] / (self._changes[-1] @ guess(self._changes[-1]))
        direction = scale * guess(forces - weights @ self._changes)
        remainder = self._products.diagonal() * weights - self._changes @ direction
        return direction + dtrsv(self._products, remainder, trans=1) @ self._steps

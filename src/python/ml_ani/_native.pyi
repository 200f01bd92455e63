"""The engines, as src/python/native/module.cpp binds them. Units are eV and angstrom."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .model import Angular, Radial

class Structure:
    def __init__(
        self,
        elements: NDArray[np.int32],
        positions: NDArray[np.float64],
        cell: NDArray[np.float64],
        periodic: NDArray[np.bool_],
        cutoff: float,
        earlier: Structure | None,
    ) -> None: ...
    def __len__(self) -> int: ...
    def moved(self, positions: NDArray[np.float64]) -> Structure: ...
    def displaced(self, atom: int, axis: int, step: float, is_local: bool) -> Structure: ...
    def pairs(self, distance: float) -> tuple[NDArray[np.int32], NDArray[np.float64]]: ...
    @property
    def overlap(self) -> str: ...

class Outcome:
    energies: NDArray[np.float64]
    forces: NDArray[np.float64]
    virial: NDArray[np.float64]
    error: str
    overlap: str

class Engines:
    elements: list[str]
    cutoff: float
    has_charges: bool
    member_count: int
    precision: str
    description: str
    title: str
    path: Path
    on_gpu: bool
    is_local: bool
    def __init__(self, model: str, keywords: Sequence[str], threads: int) -> None: ...
    def allows(self, word: str) -> bool: ...
    def charges(self, structures: Sequence[Structure], precision: str) -> list[list[float]]: ...
    def compute(
        self, structures: Sequence[Structure], precision: str, forces: bool, virial: bool, member: int | None
    ) -> list[Outcome]: ...

class FeatureTerms:
    def __init__(self, elements: int, radial: Radial, angular: Angular) -> None: ...

class FeatureMap:
    values: NDArray[np.float32]
    def __init__(
        self,
        terms: FeatureTerms,
        elements: NDArray[np.int32],
        ends: NDArray[np.int32],
        vectors: NDArray[np.float32],
        centres: int,
    ) -> None: ...
    def gradient(self, by_features: NDArray[np.float32]) -> NDArray[np.float32]: ...
    def change(self, motion: NDArray[np.float32]) -> NDArray[np.float32]: ...

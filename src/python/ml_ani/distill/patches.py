"""Small pieces of frames, cut around atoms of each element in turn, so that a solute counts as much as its solvent."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..evaluator import Evaluator
from .sampling import Frame

HOPS = 3  # edges from the middle atom to the farthest centre


@dataclass
class Patch:
    """Its centres come first, then the atoms that are only their neighbours."""

    elements: NDArray[np.int32]  # [atom]
    ends: NDArray[np.int32]  # [edge][centre, neighbour], by centre
    vectors: NDArray[np.float32]  # [now, later][edge][3]
    energies: NDArray[np.float64]  # [centre]
    forces: NDArray[np.float32]  # [now, later][centre][3]
    is_inside: NDArray[np.bool_]  # [centre]: all its neighbours are centres, so its force is complete


def cut_patches(
    teacher: Evaluator,
    frames: Sequence[Frame],
    symbols: Sequence[str],
    cutoff: float,
    count: int,
    random: np.random.Generator,
) -> list[Patch]:
    patches = []
    for frame in frames:
        elements = np.array([symbols.index(symbol) for symbol in frame.atoms.get_chemical_symbols()], np.int32)
        ends, vectors = _edges(teacher, frame, cutoff)
        vectors = np.array([vectors, vectors + frame.motion[ends[:, 1]] - frame.motion[ends[:, 0]]], np.float32)
        forces = np.array([frame.forces, frame.later_forces], np.float32)
        is_edge = sparse.csr_matrix((np.ones(len(ends), bool), tuple(ends.T)), shape=(len(elements),) * 2)
        for _ in range(-(-count // len(frames))):
            is_centre = np.zeros(len(elements), bool)
            is_centre[random.choice(np.flatnonzero(elements == random.choice(np.unique(elements))))] = True
            for _ in range(HOPS):
                is_centre |= is_edge @ is_centre
            is_outer = (is_edge @ is_centre) & ~is_centre
            centres = np.flatnonzero(is_centre)
            atoms = np.concatenate([centres, np.flatnonzero(is_outer)])
            place = np.empty(len(elements), np.int32)
            place[atoms] = np.arange(len(atoms))
            own, is_inside = is_centre[ends[:, 0]], ~(is_edge @ is_outer)[centres]
            labels = frame.energies[centres], forces[:, centres]
            patches.append(Patch(elements[atoms], place[ends[own]], vectors[:, own], *labels, is_inside))
            if is_centre.all():
                break
    return patches


def _edges(teacher: Evaluator, frame: Frame, cutoff: float) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    pairs, vectors = teacher.structure(frame.atoms).pairs(cutoff)
    is_one_way = pairs[:, 0] != pairs[:, 1]  # an atom meets its own images in both directions already
    ends = np.concatenate([pairs, pairs[is_one_way, ::-1]])
    order = np.argsort(ends[:, 0], kind="stable")
    return ends[order], np.concatenate([vectors, -vectors[is_one_way]])[order].astype(np.float32)

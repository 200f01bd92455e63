"""Solutes with only the molecules around them, which can be followed many times as long as the whole box.

A fast model that has seen a solute only briefly errs on it once it changes shape, and mts then heats it.
"""

from collections import Counter

import numpy as np
from ase import Atoms
from numpy.typing import NDArray
from scipy import sparse

from ..electrons import counted_fault
from ..evaluator import Evaluator, Structure
from ..springs import bonds

SHELL = 4.0  # angstrom
RARE, SMALL = 0.1, 0.25  # of all atoms: the most in one kind of solute, and in a droplet
MOST_DROPLETS = 4


def cut_droplets(teacher: Evaluator, atoms: Atoms) -> list[Atoms]:
    """One for each kind of solute, largest first. They keep the cell."""
    structure = teacher.structure(atoms)
    molecules = _molecules(atoms, structure)
    pairs = molecules[structure.pairs(SHELL)[0]]
    droplets = []
    for solute in _solutes(atoms, molecules):
        is_kept = np.isin(molecules, [solute, *np.unique(pairs[(pairs == solute).any(axis=1)])])
        droplet = Atoms(atoms.numbers[is_kept], atoms.positions[is_kept], cell=atoms.cell, pbc=atoms.pbc)
        if len(droplet) <= SMALL * len(atoms) and not counted_fault(droplet):
            droplets.append(droplet)
        if len(droplets) == MOST_DROPLETS:
            break
    return droplets


def _molecules(atoms: Atoms, structure: Structure) -> NDArray[np.int32]:
    """Each atom's molecule."""
    bonded = np.array(list(bonds(atoms, structure)[0]), int).reshape(-1, 2)
    graph = sparse.coo_matrix((np.ones(len(bonded)), tuple(bonded.T)), shape=(len(atoms),) * 2)
    return np.asarray(sparse.csgraph.connected_components(graph, directed=False)[1])


def _solutes(atoms: Atoms, molecules: NDArray[np.int32]) -> list[int]:
    """One molecule of each rare formula."""
    formulas: list[tuple[int, ...]] = [()] * (molecules.max() + 1)
    for molecule, number in sorted(zip(molecules.tolist(), atoms.numbers.tolist(), strict=True)):
        formulas[molecule] += (number,)
    rare = [formula for formula, count in Counter(formulas).items() if count * len(formula) <= RARE * len(atoms)]
    return [formulas.index(formula) for formula in sorted(rare, key=len, reverse=True)]

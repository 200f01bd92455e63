"""What covalent radii say of a structure: which atoms are bonded, and roughly how stiff it is."""

from collections.abc import Callable

import numpy as np
from ase import Atoms
from ase.data import covalent_radii
from scipy import sparse
from scipy.sparse.linalg import splu

from .evaluator import Array, Structure

Bonds = set[tuple[int, int]]  # the lower atom first

REACH = 3.2  # angstrom: past the longest bond, and the far ends of most angles

# A bond forms within the first multiple of two atoms' radii, and breaks beyond the second.
BONDED, BROKEN = 1.2, 1.4

BOND_STIFFNESS = 35.0  # eV / angstrom^2
DECAY = 2.2  # 1 / angstrom, which leaves the far ends of an angle a tenth of that
SIDEWAYS = 0.02  # the share of a spring that resists motion across it
FLOOR = 0.05  # eV / angstrom^2, for what no spring holds
MOST_ATOMS = 500  # beyond, solving for the springs costs more than it saves


def bonds(atoms: Atoms, structure: Structure) -> tuple[Bonds, Bonds]:
    """The pairs that are surely bonded, and those that may be."""
    pairs, vectors = structure.pairs(REACH)
    stretch = np.linalg.norm(vectors, axis=1) / covalent_radii[atoms.numbers[pairs]].sum(axis=1)
    surely, possibly = ({(a, b) for a, b in pairs[stretch < limit].tolist()} for limit in (BONDED, BROKEN))
    return surely, possibly


def compliance(atoms: Atoms, structure: Structure) -> Callable[[Array], Array]:
    """How far forces would move the atoms if springs joined all near pairs.

    With this first guess at the inverse Hessian, L-BFGS need not learn that bonds are stiff and torsions soft.
    """
    if len(atoms) > MOST_ATOMS:
        return lambda forces: forces / (2 * BOND_STIFFNESS)
    pairs, vectors = structure.pairs(REACH)
    lengths = np.maximum(np.linalg.norm(vectors, axis=1), 1e-9)
    stiffness = BOND_STIFFNESS * np.exp(-DECAY * (lengths - covalent_radii[atoms.numbers[pairs]].sum(axis=1)))
    units = vectors / lengths[:, None]
    blocks = stiffness[:, None, None] * (units[:, :, None] * units[:, None, :] + SIDEWAYS * np.eye(3))

    # Each spring adds its block to both atoms' diagonals, and takes it from the two places between them.
    size = 3 * len(atoms)
    rows = 3 * pairs.T[[0, 1, 0, 1], :, None, None] + np.arange(3)[:, None]
    columns = 3 * pairs.T[[0, 1, 1, 0], :, None, None] + np.arange(3)
    values, rows, columns = (a.ravel() for a in np.broadcast_arrays([blocks, blocks, -blocks, -blocks], rows, columns))
    matrix = sparse.csc_matrix((values, (rows, columns)), (size, size)) + FLOOR * sparse.identity(size, format="csc")
    return splu(matrix, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}).solve

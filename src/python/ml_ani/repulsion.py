"""The repulsion of GFN2-xTB: C. Bannwarth, S. Ehlert and S. Grimme, J. Chem. Theory Comput. 15, 1652 (2019)."""

import json
from importlib import resources

import numpy as np

from .errors import require
from .model import Array, Model, Repulsion
from .units import BOHR_PER_ANGSTROM, KCAL_PER_UNIT

LAMMPS_ANI_CUTOFF = 5.1
NEGLIGIBLE = 1e-7 / KCAL_PER_UNIT["hartree"]  # a pair's energy; ANI-r2s has at most 4.3e-8 kcal/mol at 5.1 angstrom


def from_atomic_units(cutoff: float, shape: str, charges: Array, decays: Array, powers: Array) -> Repulsion:
    """Each pair's energy is charge / r * exp(-decay * r^power), with r in bohr."""
    require(charges.shape == decays.shape == powers.shape, "the repulsion's tables differ in shape")
    tables = (table.ravel().tolist() for table in (charges, decays, powers))
    pairs = [
        [charge / BOHR_PER_ANGSTROM, decay * BOHR_PER_ANGSTROM**power, power]
        for charge, decay, power in zip(*tables, strict=True)
    ]
    return Repulsion(cutoff, shape, pairs)


def has_died_out(repulsion: Repulsion) -> bool:
    """Whether it may end at its cutoff with no cutoff function."""
    strength, decay, power = np.transpose(repulsion.pairs)
    return bool((abs(strength) / repulsion.cutoff * np.exp(-decay * repulsion.cutoff**power) < NEGLIGIBLE).all())


def add_repulsion(model: Model, cutoff: float | None) -> None:
    require(model.repulsion is None, "it already has a repulsion; leave out --add-repulsion")
    table = json.loads(resources.files("ml_ani").joinpath("xtb.json").read_text())  # [alpha, effective charge]
    for symbol in model.elements:
        require(symbol in table, f"xTB has no repulsion for {symbol}")
    # In float32, as TorchANI computes them.
    alpha, charge = np.array([table[symbol] for symbol in model.elements], np.float32).T
    hydrogen = np.array(model.elements) == "H"
    powers = np.where(np.outer(hydrogen, hydrogen), 1.0, 1.5)
    if cutoff is None:
        cutoff = min(LAMMPS_ANI_CUTOFF, model.radial.cutoff)
    decays = np.sqrt(np.outer(alpha, alpha))
    model.repulsion = from_atomic_units(cutoff, "smooth", np.outer(charge, charge), decays, powers)
    model.name += " with xTB repulsion"

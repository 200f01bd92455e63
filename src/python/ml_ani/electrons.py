"""Whether a structure is what the models describe: neutral, with all its electrons paired."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from ase import Atoms

# The entries of atoms.info that programs use for the state, with the values that mean a neutral singlet.
# To some, "spin" is the multiplicity, and to others the number of unpaired electrons.
CHARGE_ENTRIES = dict.fromkeys(["charge", "total_charge", "net_charge", "formal_charge"], (0,))
SPIN_ENTRIES = {
    "spin": (0, 1),
    **dict.fromkeys(["multiplicity", "spin_multiplicity", "mult"], (1,)),
    **dict.fromkeys(["unpaired_electrons", "uhf", "magmom"], (0,)),
}

ROUNDING = 0.1  # of partial charges and moments, as files give them


def declared_fault(atoms: Atoms) -> str:
    """What the structure itself says against that, or nothing."""
    if entry := _contrary_entry(atoms.info, CHARGE_ENTRIES):
        return f"the structure has a charge ({entry})"
    if entry := _contrary_entry(atoms.info, SPIN_ENTRIES):
        return f"the structure has unpaired electrons ({entry})"
    for name, values in atoms.arrays.items():
        if name in ("initial_charges", "charges") and not abs(values.sum()) < ROUNDING:
            return f"the structure has a charge (its {name} sum to {values.sum():.3g})"
        if name in ("initial_magmoms", "magmoms") and not (np.abs(values) < ROUNDING).all():
            return f"the structure has unpaired electrons (its {name} are not zero)"
    return ""


def counted_fault(atoms: Atoms) -> str:
    """The count says nothing of a crystal, which may be a metal, nor of a lone atom, which is a reference energy."""
    if len(atoms) < 2 or atoms.pbc.any() or atoms.numbers.sum() % 2 == 0:
        return ""
    formula = atoms.get_chemical_formula()
    return f"{formula} has an odd number of electrons, so it has a charge or unpaired electrons, or lacks a hydrogen"


def _contrary_entry(info: Mapping[str, Any], entries: Mapping[str, tuple[int, ...]]) -> str:
    for name, value in info.items():
        neutral = entries.get(str(name).lower())
        if neutral and value is not None and not _is_near(value, neutral):
            return f"{name} is {value}"
    return ""


def _is_near(value: Any, numbers: tuple[int, ...]) -> bool:
    try:
        return any(abs(np.asarray(value, float).sum() - number) < ROUNDING for number in numbers)
    except (TypeError, ValueError):
        return str(value).lower() in ("neutral", "singlet")

"""Whether self energies, in hartree, can be their elements'. src/ani/io/self_energies.cpp has the same rules."""

from .errors import require
from .model import Model

BORON, NEON, ARGON = 5, 10, 18


def require_plausible(model: Model) -> None:
    atoms = list(zip(model.atomic_numbers, model.self_energies, strict=True))
    # No method freezes the core of one element from B to Ne and not of another.
    all_electron = any(BORON <= number <= NEON and _is_all_electron(number, energy) for number, energy in atoms)
    for symbol, (number, energy) in zip(model.elements, atoms, strict=True):
        may_lack_core = number > NEON or not all_electron
        require(
            _is_all_electron(number, energy) or (may_lack_core and _is_coreless(number, energy)),
            f"the self energy of {symbol}, {energy:g}, is implausible: that atom has about {_atom_energy(number):.4g} "
            "hartree. Check for a number that is cut off, in another unit, or another element's",
        )


def _atom_energy(number: int) -> float:
    """Thomas-Fermi theory with Scott's and Schwinger's corrections, good to 1% from carbon on."""
    return float(-0.7687 * number ** (7 / 3) + 0.5 * number**2 - 0.2699 * number ** (5 / 3))


def _near(energy: float, expected: float, share: float) -> bool:
    return abs(energy - expected) <= 0.3 + share * abs(expected)


def _is_all_electron(number: int, energy: float) -> bool:
    return _near(energy, _atom_energy(number), 0.02 + 0.25 * (number / 137) ** 2)  # the second term is relativity's


def _is_coreless(number: int, energy: float) -> bool:
    """Zero, an atomisation or tight-binding energy, or that of the electrons outside a pseudopotential."""
    if number > ARGON:
        return _atom_energy(number) <= energy <= 0.1
    return (
        -0.8 * min(number, 8) <= energy <= 0.1
        or (number > 2 and _near(energy, -0.135 * (number - 2) ** 2.66, 0.1))
        or (number > NEON and _near(energy, -0.127 * (number - NEON) ** 2.45, 0.1))
    )

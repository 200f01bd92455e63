"""The calculator against TorchANI's results in double precision, with the pair style's tolerances."""

from functools import lru_cache

import numpy as np
import pytest
from ml_ani.ase import Calculator
from structures import REFERENCE, ROOT, assert_close, read_case

KCAL = 27.211386024367243 / 627.5094738898777
TOLERANCES = {"double": (1e-7, 1e-9), "single": (2e-3, 5e-5)}  # absolute, and as a share of the largest value
SHARED = ROOT.parent / "shared"

# The shared cases include the project's own for ANI-1x.
CASES = {path.stem: path for folder in (REFERENCE, SHARED / "reference") for path in folder.glob("*.json")}


@lru_cache(1)
def calculator(model, precision):
    return Calculator(model, precision=precision)


def model_of(path, case):
    if case["model"] == "ani-1x_8x.info":
        return "ani1x"
    return (REFERENCE if path.parent == REFERENCE else SHARED / "models") / case["model"]


@pytest.mark.filterwarnings("ignore:.*never trained")
@pytest.mark.parametrize("name", sorted(CASES))
@pytest.mark.parametrize("precision", TOLERANCES)
def test_case(precision, name):
    atoms, case = read_case(CASES[name])
    atoms.calc = calculator(model_of(CASES[name], case), precision)
    if name == "torchani-odd-shapes":
        atoms.calc.set(allow="charge")  # a random cluster
    absolute, relative = TOLERANCES[precision]
    energy_scale = max(np.abs(case["force"]).max(), np.abs(case["energy_std"]).max())

    def check(got, field, count=1, scale=None):
        scale = np.abs(case[field]).max() if scale is None else scale
        assert_close(got / KCAL, case[field], absolute * count + relative * scale)

    def check_all(results):
        check(results["energy"], "energy", len(atoms), energy_scale)
        check(results["member_energies"], "member_energies", len(atoms), energy_scale)
        check(results["energies"], "atom_energy", 1, energy_scale)
        check(results["forces"], "force")
        check(results["force_std"], "force_std")
        check(-results["stress"][[0, 1, 2, 5, 4, 3]] * atoms.get_volume(), "virial", len(atoms))
        assert results["free_energy"] == results["energy"]

    check_all({name: atoms.calc.get_property(name, atoms) for name in reversed(Calculator.implemented_properties)})
    check_all(atoms.calc.evaluate([atoms[:1], atoms], ["force_std"])[1])

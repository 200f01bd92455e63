"""The fix against other programs: OpenMM-ML's mixed systems, and TorchANI's periodic structures."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from driver import HERE, MODEL, assert_close, fix, report, states

CASES = sorted(path.stem for path in (HERE / "cases").glob("*.json"))


def load(name):
    path = HERE / "cases" / name
    script = f'variable data string "{path}.data"\n' + Path(f"{path}.in").read_text()
    return json.loads(Path(f"{path}.json").read_text()), script


@pytest.mark.parametrize("name", CASES)
def test_removed_energy_is_that_of_openmm(name):
    case, script = load(name)
    [state] = states(script + fix() + report("f_ml[2]"))
    assert_close(state.values[0], sum(case["removed"].values()), case["tolerance"]["energy"])


@pytest.mark.parametrize("name", CASES)
def test_mixed_system_is_that_of_openmm(name):
    case, script = load(name)
    if not any(Path(folder, case["model"]).exists() for folder in os.environ.get("LAMMPS_POTENTIALS", "").split(":")):
        pytest.skip(f"{case['model']} is not in LAMMPS_POTENTIALS")
    line = f"fix ml region ani/mm {case['model']} precision double\n"
    classical, mixed = states(script + report() + line + report("f_ml[1]"))
    assert_close([mixed.energy, mixed.values[0]], [case["energy"], case["energy_ml"]], case["tolerance"]["energy"])
    assert_close(mixed.forces, case["force"], case["tolerance"]["force"])
    assert_close(mixed.virial - classical.virial, case["virial_change"], case["tolerance"]["virial"])


@pytest.mark.parametrize(("name", "ranks"), [("water-triclinic", 2), ("diamond", 1), ("graphene-slab", 1)])
def test_region_sees_its_own_images(name, ranks):
    """With no force field, a region of all atoms is the pair style. Diamond's cell is smaller than the cutoff."""
    path = HERE.parent / f"reference/ani1x-{name}"
    case = json.loads(Path(f"{path}.json").read_text())
    script = f"""units real
atom_modify map yes
boundary {case["boundary"]}
read_data "{path}.data"
pair_style zero 3
pair_coeff * *
fix ml all ani/mm {MODEL} precision double spread 1
"""
    [state] = states(script + report(columns="f_ml[1] f_ml[2]"), ranks)
    assert_close(state.energy, case["energy"], 1e-6)
    assert_close(state.forces, case["force"], 1e-6)
    assert_close(state.virial, case["virial"], 1e-5)
    assert_close(state.atom_energies, case["atom_energy"], 1e-6)
    assert_close(state.columns, np.transpose([case["energy_std"], case["force_std"]]), 1e-6)

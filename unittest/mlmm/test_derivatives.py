"""Forces and virials are the energy's slopes, with link atoms."""

import re

import numpy as np
import pytest
from driver import assert_close, fix, output, report, states
from force_fields import AMBER, CUT, FAMILIES

STEP = 1e-5
STRAINS = [
    "x scale $(1+({0}))",
    "y scale $(1+({0}))",
    "z scale $(1+({0}))",
    "xy delta $({0}*ly)",
    "xz delta $({0}*lz)",
    "yz delta $({0}*lz)",
]


def direction(seed, ids):
    return np.sin(np.outer(ids, [1.7, 2.9, 4.3]) * seed)


def displacement(seed, length):
    lines = [f"variable d{k} atom {length}*sin(id*{seed * rate})" for k, rate in enumerate([1.7, 2.9, 4.3])]
    return "\n".join([*lines, "displace_atoms all move v_d0 v_d1 v_d2 units box", ""])


def strain(component, amount):
    return f"change_box all {STRAINS[component].format(amount)} remap units box\n"


@pytest.mark.parametrize("name", FAMILIES)
def test_finite_differences(name):
    """The fix's own energy is differentiated, since PPPM's forces are not exactly those of its energy."""
    region = "11:24" if name.startswith("charmmfs") else "1:6 11:24"
    script = FAMILIES[name].script(region, box="change_box all triclinic") + report()
    script += fix("lambda 0.8 reference isolated") + report("f_ml")
    sample = 'run 0 post no\nprint $(f_ml:%.17g) append samples\n'
    for seed in (1, 2):
        script += displacement(seed, STEP) + sample + displacement(seed, -2 * STEP) + sample + displacement(seed, STEP)
    for component in range(6):
        for amount in (STEP, -STEP):
            undo = -amount if component > 2 else 1 / (1 + amount) - 1
            script += strain(component, amount) + sample + strain(component, undo)
    classical, mixed = states(script)
    samples = np.loadtxt("samples")
    slopes = (samples[::2] - samples[1::2]) / (2 * STEP)

    forces, ids = mixed.forces - classical.forces, np.arange(len(mixed.forces)) + 1
    # LAMMPS's erfc and its force are separate approximations.
    tolerance = 2e-3 if FAMILIES[name].kspace else 1e-4
    assert_close(-slopes[:2], [np.sum(forces * direction(seed, ids)) for seed in (1, 2)], tolerance)
    assert_close(-slopes[2:], mixed.virial - classical.virial, tolerance)
    assert_close(mixed.energy - classical.energy, mixed.values[0], 1e-8)
    assert_close(np.sum(mixed.atom_energies - classical.atom_energies), mixed.values[0], 1e-8)
    assert_close(np.sum(mixed.atom_virials - classical.atom_virials, axis=0), mixed.virial - classical.virial, 1e-8)


def test_fix_numdiff_sees_the_region():
    script = CUT.script() + "group near id 9:12\nfix slopes near numdiff 1 1e-5\n" + fix("reference isolated")
    [state] = states(script + report(columns="f_slopes[*]"))
    assert_close(state.columns[8:12], state.forces[8:12], 1e-4)


def test_dynamics_with_links_conserves_energy_as_the_classical_does():
    smooth = AMBER.but(more="pair_modify shift yes")
    scatter = []
    for line in ("", fix()):
        script = smooth.script("1:6 11:24") + line + "velocity all create 300 1\ntimestep 0.25\nfix move all nve\n"
        script += 'fix log all print 4 "TOTAL $(etotal:%.17g)"\nrun 600\n'
        scatter.append(np.std(np.array(re.findall("^TOTAL (.*)", output(script), re.M), float)))
    assert scatter[1] < 1.5 * scatter[0] and scatter[0] < 0.3

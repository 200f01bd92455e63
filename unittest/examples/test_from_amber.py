"""examples/ml-mm/from_amber.py, on a bent chain of four atoms and a rigid water, whose energies are known."""

import re
import subprocess
import sys
from math import cos, radians, sqrt
from pathlib import Path

import parmed
import pytest

CHAIN = [(0, 1.5, 0), (0, 0, 0), (1.5, 0, 0), (1.5, 0, 1.5)]  # its angles and its dihedral are all right angles
WATER = [(20, 20, 20), (20.757, 20.586, 20), (19.243, 20.586, 20)]


def save_system(scee=1.2, scnb=2, depth=0.1):
    system = parmed.Structure()
    for residue, name, number, mass in [(1, "C", 6, 12.01)] * 4 + [(2, "OW", 8, 16)] + [(2, "HW", 1, 1.008)] * 2:
        atom = parmed.Atom(name=name, type=name, atomic_number=number, mass=mass, charge=0)
        atom.atom_type = parmed.AtomType(name, None, mass, number)
        atom.atom_type.set_lj_params(*(depth * (name == "C"), 2.0) * 2)
        system.add_atom(atom, "MOL" if residue == 1 else "WAT", residue)

    def add(kind, coefficients, *rows, **flags):
        getattr(system, f"{kind}_types").append(coefficients)
        for row in rows:
            term = getattr(parmed, kind.title())(*(system.atoms[i] for i in row), type=coefficients, **flags)
            getattr(system, f"{kind}s").append(term)
        getattr(system, f"{kind}_types").claim()

    add("bond", parmed.BondType(300, 1.4), (0, 1), (1, 2), (2, 3))
    add("bond", parmed.BondType(553, 0.9572), (4, 5), (4, 6))
    add("bond", parmed.BondType(553, 1.5136), (5, 6))
    add("angle", parmed.AngleType(50, 100), (0, 1, 2), (1, 2, 3))
    add("dihedral", parmed.DihedralType(2, 1, 30, scee, scnb), (0, 1, 2, 3))
    add("dihedral", parmed.DihedralType(1.1, 2, 180), (0, 1, 2, 3), improper=True, ignore_end=True)
    system.coordinates, system.box = CHAIN + WATER, [40, 40, 40, 90, 90, 90]
    system.atoms[0].charge, system.atoms[3].charge = 1e-4, -1e-4
    system.save("system.prmtop")
    system.save("system.inpcrd")


def convert(root, *arguments):
    command = [sys.executable, root / "examples/ml-mm/from_amber.py", "system.prmtop", "system.inpcrd", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_energies_and_groups(root):
    save_system()
    assert convert(root, "--group", "ends", "@1,4-5").returncode == 0
    script = """include system.lmp
pair_modify tail no
fix hold all shake 1e-6 50 0 m 1.008 a 1
thermo_style custom ebond eangle edihed eimp evdwl
run 0
print "TERMS $(ebond) $(eangle) $(edihed) $(eimp) $(evdwl)"
"""
    output = subprocess.check_output([root / "build/lmp", "-log", "none"], input=script, text=True)
    assert "3 atoms in group ends" in output and "1 = # of frozen angles" in output
    sixth = (4 / sqrt(3 * 1.5**2)) ** 6
    expected = [9, 100 * radians(10) ** 2, 2 * (1 + cos(radians(90 - 30))), 2.2, 0.1 * sixth * (sixth - 2) / 2]
    assert [float(word) for word in re.search("^TERMS (.*)", output, re.M)[1].split()] == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize(
    ("scee", "group", "message"),
    [(1.0, ["a", "@1"], "not scaled by 1/1.2"), (1.2, ["a", ":LIG"], "selects no atom"), (1.2, ["a b", "@1"], "'a b'")],
)
def test_refusals_write_nothing(root, tmp_path, scee, group, message):
    save_system(scee)
    result = convert(root, "--group", *group)
    assert result.returncode == 1 and message in result.stderr
    assert not list(tmp_path.glob("system.[dl]*"))


def test_a_factor_counts_only_where_it_scales_something(root):
    """ParmEd writes 1e10 for a hydroxyl's hydrogen, which has no Lennard-Jones term."""
    for depth, status in ((0.1, 1), (0, 0)):
        for name in ("system.prmtop", "system.inpcrd"):
            Path(name).unlink(missing_ok=True)
        save_system(scnb=1e10, depth=depth)
        assert convert(root).returncode == status

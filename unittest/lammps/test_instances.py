"""Several LAMMPS instances in one Python process all have the plugin's styles."""

import os
import re
import subprocess
import sys
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"

SCRIPT = """
from lammps import lammps

def start():
    return lammps(cmdargs=["-log", "none", "-screen", "none"])

def energy(instance):
    instance.commands_string('''
        clear
        units real
        region box block 0 9 0 9 0 9
        create_box 1 box
        mass 1 1.008
        create_atoms 1 single 1 1 1
        create_atoms 1 single 1 1 1.74
        pair_style ani member 1
        pair_coeff * * ani1x H
        run 0
        ani/check
    ''')
    return instance.get_thermo("pe")

first, second = start(), start()
second.command("pair_style ani")
first.command("pair_style ani")
energies = [energy(second), energy(first)]
first.close()
energies += [energy(second), energy(start())]
assert len(set(energies)) == 1 and energies[0] < -600, energies
"""


def test_every_instance_has_the_styles():
    source = re.search(r"lammps_SOURCE_DIR:\w+=(.*)", (BUILD / "lammps/CMakeCache.txt").read_text())[1]
    paths = {
        "PYTHONPATH": str(Path(source).parent / "python"),
        "LD_LIBRARY_PATH": str(BUILD / "lammps"),
        "LAMMPS_PLUGIN_PATH": str(BUILD),
    }
    subprocess.run([sys.executable, "-c", SCRIPT], env=os.environ | paths, check=True)

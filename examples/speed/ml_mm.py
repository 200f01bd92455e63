"""What fix ani/mm adds to a classical step, beyond the engine's own time for the region.

The systems are copies of examples/ml-mm's box, and a region is their first atoms. The atoms stand still, so the fix
is all of LAMMPS's "Modify" time. The engine's time is that of pair_style ani on the region alone. Times are CPU time
on one thread, and the least of three runs.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

DATA = Path(__file__).resolve().parents[1] / "ml-mm/dipeptide.data"
ELEMENTS = "C H C O N H H O H"
CASES = [("1 1 1", 52), ("2 2 2", 52), ("5 3 2", 52), ("5 3 2", 502), ("5 3 2", 4000)]  # copies, and atoms at most

SYSTEM = """units real
atom_style full
special_bonds amber
pair_style lj/cut/coul/long 9
pair_modify mix arithmetic
bond_style harmonic
angle_style harmonic
dihedral_style harmonic
improper_style cvff
read_data "{data}"
replicate {copies}
group region id 1:{size}
group region include molecule
timer full
"""
MIXED = """kspace_style pppm 1e-4
fix ml region ani/mm "{model}" device cpu ensemble {members}
"""
ALONE = """group rest subtract all region
delete_atoms group rest bond yes
special_bonds lj/coul 1 1 1
bond_style none
angle_style none
dihedral_style none
improper_style none
pair_style ani device cpu ensemble {members}
pair_coeff * * "{model}" {elements}
"""


def step_times(lmp: str, script: str, steps: int) -> tuple[dict[str, float], str]:
    """Milliseconds a step in each section of LAMMPS's table of times, and all its output."""
    done = subprocess.run(
        [lmp, "-log", "none"],
        input=script + "run 1 post no\n" + f"run {steps}\n" * 3,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    if done.returncode != 0:
        sys.exit(f"LAMMPS failed:\n{(done.stdout + done.stderr)[-600:]}")
    times: dict[str, float] = {}
    for section, wall, percent in re.findall(
        r"^(\w+) +\|[^|]+\| *(\S+) +\|[^|]+\|[^|]+\| *(\S+) +\|", done.stdout, re.M
    ):
        if section != "Section":
            times[section] = min(times.get(section, float("inf")), 10 * float(wall) * float(percent) / steps)
    return times, done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lmp", default="build/lmp")
    parser.add_argument("--model", default="ani1x")
    parser.add_argument("--members", default="1")
    parser.add_argument("--steps", type=int, default=20)
    args = parser.parse_args()

    print("| Atoms | Region | Classical step (ms) | Fix (ms) | Engine (ms) | Fix less engine, of the step |")
    print("|---|---|---|---|---|---|")
    for copies, size in CASES:
        words = dict(data=DATA, copies=copies, size=size, model=args.model, members=args.members, elements=ELEMENTS)
        mixed, log = step_times(args.lmp, (SYSTEM + MIXED).format(**words), args.steps)
        engine = step_times(args.lmp, (SYSTEM + ALONE).format(**words), args.steps)[0]["Pair"]
        atoms, region = re.findall(r"with (\d+) atoms", log)[-1], re.findall(r"(\d+) atoms in group region", log)[-1]
        fix = mixed.pop("Modify")
        classical = sum(mixed.values())
        print(f"| {atoms} | {region} | {classical:.3g} | {fix:.3g} | {engine:.3g} | {(fix - engine) / classical:.1%} |")


if __name__ == "__main__":
    main()

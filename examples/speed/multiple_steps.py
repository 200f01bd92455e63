"""What mts gains, in ns/day against plain steps of 0.5 fs, and how well it conserves the energy.

Each set-up is one NVE run on one thread. The set-ups take turns, a stretch of 200 fs at a time,
and the fastest stretch counts. The scatter is the total energy's standard deviation about a straight line.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from systems import SYSTEMS, System


class Setup(NamedTuple):
    name: str
    keywords: str
    timestep: float
    is_heavy: bool = False


SETUPS = [
    Setup("Plain, 0.5 fs", "", 0.5),
    Setup("Plain, 1 fs", "", 1),
    Setup("`mts 4`, first member, 0.5 fs", "mts 4", 0.5),
    Setup("`mts 4`, distilled, 0.5 fs", 'mts 4 fast "{fast}"', 0.5),
    Setup("`mts 4`, distilled and repartitioned, 1 fs", 'mts 4 fast "{fast}"', 1, is_heavy=True),
]

START = """units real
read_data "{data}"
pair_style ani device cpu ensemble {members} {keywords}
pair_coeff * * "{model}" {symbols}
{masses}
neigh_modify every 10 delay 0 check yes
timestep {timestep}
velocity all create 300 1
fix move all nve
fix heat all langevin 300 300 20 1
run $(round(60/dt))
unfix heat
variable total equal etotal
fix totals all ave/time 4 1 4 v_total file totals.txt format " %.15g"
"""
STRETCH = "run $(round(200/dt))"


class Run:
    def __init__(self, lmp: str, script: str, folder: Path) -> None:
        folder.mkdir()
        self._folder, self.seconds = folder, float("inf")
        self._lammps = subprocess.Popen(
            [lmp, "-screen", "none"],
            cwd=folder,
            env=os.environ | {"OMP_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._give(script)

    def _give(self, commands: str) -> None:
        """Returns once LAMMPS has done them."""
        assert self._lammps.stdin and self._lammps.stdout
        print(commands, "shell echo done", sep="\n", file=self._lammps.stdin, flush=True)
        if not self._lammps.stdout.readline():
            sys.exit(f"LAMMPS failed:\n{(self._folder / 'log.lammps').read_text()[-600:]}")

    def stretch(self) -> None:
        start = time.perf_counter()
        self._give(STRETCH)
        self.seconds = min(self.seconds, time.perf_counter() - start)

    def scatter(self) -> float:
        self._lammps.communicate()
        steps, totals = np.loadtxt(self._folder / "totals.txt", unpack=True)
        totals -= totals[0]
        return float(np.std(totals - np.polyval(np.polyfit(steps, totals, 1), steps)))


def print_rows(args: argparse.Namespace, system: System, members: int, folder: Path) -> None:
    runs = {}
    for index, setup in enumerate(SETUPS):
        if members == 1 and setup.keywords == "mts 4":
            continue
        script = START.format(
            data=system.path,
            members=members,
            keywords=setup.keywords.format(fast=args.fast.resolve()),
            model=Path(args.model).resolve() if Path(args.model).exists() else args.model,
            symbols=" ".join(system.symbols),
            masses="ani/repartition all 3.024" if setup.is_heavy else "",
            timestep=setup.timestep,
        )
        runs[setup] = Run(args.lmp, script, folder / f"{members}-{index}")
    for _ in range(args.stretches):
        for run in runs.values():
            run.stretch()
    for setup, run in runs.items():
        speed, gain = 200e-6 * 86400 / run.seconds, runs[SETUPS[0]].seconds / run.seconds
        print(f"| {setup.name} | {members} | {speed:.3g} | {gain:.2f} | {run.scatter():.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=SYSTEMS)
    parser.add_argument("fast", type=Path, help="what `ml-ani distill` made of that system")
    parser.add_argument("--lmp", default="build/lmp", type=lambda text: os.path.abspath(text) if "/" in text else text)
    parser.add_argument("--model", default="ani2x")
    parser.add_argument("--members", type=int, nargs="+", default=[8, 1])
    parser.add_argument("--stretches", type=int, default=3)
    args = parser.parse_args()

    print("| Set-up | Members | ns/day | Times plain | Scatter (kcal/mol) |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for members in args.members:
            print_rows(args, SYSTEMS[args.system], members, Path(folder))


if __name__ == "__main__":
    main()

"""Whole MD steps of ML-ANI: list builds, forces and integration."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from systems import System, Timing, is_one_core

SCRIPT = """units real
read_data "{data}"
pair_style ani device {device} precision single ensemble {members}
pair_coeff * * "{model}" {symbols}
neigh_modify every 10 delay 0 check yes
timestep 0.5
velocity all create 300 1
run 0
write_dump all custom forces.txt id fx fy fz modify sort id format float %.10g
fix 1 all nve
variable start timer
run 5
variable end timer
variable steps equal $(ceil(5*{seconds}/(v_end-v_start)))
run ${{steps}}
run ${{steps}}
run ${{steps}}
"""
LOOP = r"Loop time of (\S+) on \d+ procs for (\d+) steps with (\d+) atoms.*?([\d.]+)% CPU use"


def time_lammps(
    lmp: str, system: System, model: Path, members: int, device: str, threads: int, seconds: float
) -> Timing:
    """The best of three runs of about `seconds` each."""
    script = SCRIPT.format(
        data=system.path, device=device, members=members, model=model, symbols=" ".join(system.symbols), seconds=seconds
    )
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [lmp, "-log", "none"], input=script, cwd=folder, env=environment, capture_output=True, text=True
        )
        if done.returncode != 0:
            sys.exit(f"LAMMPS failed:\n{(done.stdout + done.stderr)[-600:]}")
        forces = np.loadtxt(Path(folder) / "forces.txt", skiprows=9)[:, 1:]
    loops = re.findall(LOOP, done.stdout, re.S)[-3:]
    rate = max(
        int(steps) * int(atoms) / float(time) / (float(use) / 100 if is_one_core(device, threads) else 1)
        for time, steps, atoms, use in loops
    )
    return Timing(rate, forces, re.findall(r"tuned \((.*)\)", done.stdout)[0])

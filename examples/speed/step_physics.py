"""Whether longer steps change water: its structure, density, temperatures, diffusion and vibrations.

Each set-up has several independent runs of 64 molecules at 300 K: 10 ps to settle and 40 ps under NPT, then 20 ps at
constant energy. The errors are standard errors over the runs.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

DATA = Path(__file__).resolve().parents[1] / "heat-flux/water.data"
LIGHT = 2.99792458e-5  # cm/fs
SETUPS = {  # keywords, timestep, and the hydrogens' mass
    "Plain, 0.5 fs": ("", 0.5, 1.008),
    "`mts 4`, 0.5 fs": ('mts 4 fast "{fast}"', 0.5, 1.008),
    "`mts 4`, repartitioned, 1 fs": ('mts 4 fast "{fast}"', 1, 3.024),
}

SCRIPT = """units real
read_data "{data}"
pair_style ani device cpu ensemble {members} {keywords}
pair_coeff * * "{model}" H O
ani/repartition all {mass}
timestep {timestep}
variable ps equal round({length}*1000/dt/20)*20
group hydrogen type 1
group oxygen type 2
velocity all create 300 {seed} mom yes

fix move all npt temp 300 300 100 iso 1 1 500
run $(10*v_ps)
reset_timestep 0
compute hydrogen hydrogen temp
compute oxygen oxygen temp
compute_modify hydrogen extra/dof 0
compute_modify oxygen extra/dof 0
variable density equal density
compute rdf all rdf 100 2 2 1 2
fix means all ave/time 20 $(2*v_ps) $(40*v_ps) v_density c_hydrogen c_oxygen file means.txt
fix rdf all ave/time 20 $(2*v_ps) $(40*v_ps) c_rdf[*] mode vector file rdf.txt
run $(40*v_ps)

unfix move
unfix means
unfix rdf
fix move all nve
dump motion all custom 4 motion.txt type xu yu zu vx vy vz
dump_modify motion sort id header no
run $(20*v_ps)
"""


def observe(lmp: str, script: str, has_true_masses: bool) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        done = subprocess.run([lmp], input=script, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"LAMMPS failed:\n{(done.stdout + done.stderr)[-600:]}")
        _, density, hydrogen, oxygen = np.loadtxt(Path(folder, "means.txt"))
        _, r, oxygens, _, mixed, _ = np.loadtxt(Path(folder, "rdf.txt"), skiprows=4, unpack=True)
        motion = np.loadtxt(Path(folder, "motion.txt")).reshape(-1, 192, 7)
    values = {
        "Density (g/cm³)": density,
        "Temperature of H (K)": hydrogen,
        "Temperature of O (K)": oxygen,
        "O-O g(r), first peak": oxygens.max(),
        "O-O g(r), first minimum": oxygens[(r > 3) & (r < 4)].min(),
        "O-H g(r), hydrogen-bond peak": mixed[(r > 1.4) & (r < 2.4)].max(),
    }
    return values | (dynamics(motion) if has_true_masses else {})


def dynamics(motion: np.ndarray) -> dict[str, float]:
    """`motion` is [frame, 2 fs apart][atom][type, position, velocity]."""
    is_hydrogen = motion[0, :, 0] == 1
    places = motion[:, ~is_hydrogen, 1:4] - motion[:, ~is_hydrogen, 1:4].mean(axis=1, keepdims=True)
    lags = len(motion) // 20, len(motion) // 4
    early, late = (np.mean(np.sum((places[lag:] - places[:-lag]) ** 2, axis=2)) for lag in lags)
    power = np.sum(np.abs(np.fft.rfft(motion[:, is_hydrogen, 4:], axis=0)) ** 2, axis=(1, 2))
    wavenumber = np.fft.rfftfreq(len(motion), 2) / LIGHT

    def centre(low: float, high: float) -> float:
        band = (wavenumber > low) & (wavenumber < high)
        return float(np.average(wavenumber[band], weights=power[band]))

    return {
        "Diffusion (Å²/ps)": (late - early) / (6 * 0.002 * (lags[1] - lags[0])),
        "Libration (1/cm)": centre(300, 1300),
        "Bend (1/cm)": centre(1300, 2300),
        "Stretch (1/cm)": centre(2800, 4400),
        "Power above 4,400/cm (%)": 100 * power[wavenumber > 4400].sum() / power.sum(),
    }


def with_error(values: list[float]) -> str:
    error = np.std(values, ddof=1) / np.sqrt(len(values))
    digits = max(0, int(np.ceil(0.3 - np.log10(error))))
    return f"{np.mean(values):.{digits}f} ± {error:.{digits}f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fast", type=Path, help="what `ml-ani distill` made of water")
    parser.add_argument("--lmp", default="build/lmp", type=lambda text: os.path.abspath(text) if "/" in text else text)
    parser.add_argument("--model", default="ani2x")
    parser.add_argument("--members", type=int, default=1)
    parser.add_argument("--runs", type=int, default=6, help="of each set-up")
    parser.add_argument("--length", type=float, default=1, help="scales all times")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at once")
    args = parser.parse_args()
    model = Path(args.model).resolve() if Path(args.model).exists() else args.model

    def run(name: str, seed: int) -> dict[str, float]:
        keywords, timestep, mass = SETUPS[name]
        words = vars(args) | {"data": DATA, "model": model, "keywords": keywords.format(fast=args.fast.resolve())}
        return observe(args.lmp, SCRIPT.format(**words, mass=mass, timestep=timestep, seed=seed), mass < 2)

    with ThreadPoolExecutor(args.jobs) as pool:
        jobs = [[pool.submit(run, name, seed + 1) for seed in range(args.runs)] for name in SETUPS]
    columns = [[job.result() for job in column] for column in jobs]
    print(f"| | {' | '.join(SETUPS)} |\n|---|{'---|' * len(SETUPS)}")
    for row in columns[0][0]:
        cells = [with_error([run[row] for run in runs]) if row in runs[0] else "" for runs in columns]
        print(f"| {row} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

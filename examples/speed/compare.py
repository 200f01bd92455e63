"""Time ML-ANI and TorchANI on the same systems, check that their forces agree, and write a table and a plot."""

import argparse
import sys
from pathlib import Path
from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import torch
from ml_ani import ModelError, sources
from ml_ani.model import Model
from ml_ani.state_dict import Architecture
from systems import HERE, SYSTEMS, Timing
from time_ase import JOBS, JOBS_HEADER, Jobs
from time_lammps import time_lammps
from time_torchani import time_torchani

# Of the largest force. TorchANI takes position differences in single precision, which sets the error.
TOLERANCE = 1e-3


class Row(NamedTuple):
    name: str
    ours: Timing
    theirs: Timing

    @property
    def ratio(self) -> float:
        return self.ours.atom_steps_per_second / self.theirs.atom_steps_per_second

    @property
    def error(self) -> float:
        return float(np.abs(self.ours.forces - self.theirs.forces).max() / np.abs(self.theirs.forces).max())

    def __str__(self) -> str:
        rates = " | ".join(f"{timing.atom_steps_per_second / 1e3:.1f}" for timing in (self.ours, self.theirs))
        return f"| {self.name} | {len(self.ours.forces)} | {rates} | {self.ratio:.1f} | {self.error:.0e} |"


HEADER = """| System-members | Atoms | ML-ANI, katom-step/s | TorchANI, katom-step/s | Ratio | Force difference |
|---|---|---|---|---|---|"""


def default_model() -> Path:
    try:
        return sources.find("ani2x")
    except ModelError:
        print("Timing ANI-1x. For ANI-2x, run `ml-ani download ani2x` first.")
        return HERE.parents[1] / "potentials/ani1x.safetensors"


def plot(rows: list[Row], title: str, path: Path) -> None:
    figure, axes = plt.subplots(figsize=(7, 1.5 + 0.5 * len(rows)), layout="constrained")
    places = np.arange(len(rows))
    bars = axes.barh(
        places - 0.2, [row.ours.atom_steps_per_second / 1e3 for row in rows], 0.4, label="ML-ANI, whole steps"
    )
    axes.barh(
        places + 0.2, [row.theirs.atom_steps_per_second / 1e3 for row in rows], 0.4, label="TorchANI, forces only"
    )
    axes.bar_label(bars, [f" {row.ratio:.0f}x" for row in rows])
    axes.set_yticks(places, [row.name for row in rows])
    axes.set(xlabel="thousand atom-steps a second", title=title)
    axes.margins(x=0.1)
    axes.invert_yaxis()
    figure.legend(loc="outside lower center", ncols=2)
    figure.savefig(path, dpi=150)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="examples/benchmark", description=__doc__)
    parser.add_argument("--lmp", required=True, help="another LAMMPS to time")
    parser.add_argument("--model", help="a model's file or name; ani2x if it has been downloaded, else ani1x")
    parser.add_argument("--systems", nargs="*", choices=SYSTEMS, default=list(SYSTEMS), help="for the pair style")
    parser.add_argument("--jobs", nargs="*", choices=JOBS, default=list(JOBS), help="for the ASE calculator")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--threads", type=int, default=1, help="for both programs (default 1)")
    parser.add_argument("--seconds", type=float, default=1, help="length of each of three timed runs (default 1)")
    parser.add_argument("--output", type=Path, default=Path("runs/benchmark"), help="folder for the table and the plot")
    return parser.parse_args()


def time_pair_style(args: argparse.Namespace, lmp: str, path: Path, model: Model) -> list[Row]:
    rows: list[Row] = []
    for name in args.systems:
        if not set(SYSTEMS[name].symbols) <= set(model.elements):
            print(f"Skipping {name}: {model.name} lacks some of its elements.")
            continue
        for members in sorted({1, model.member_count}):
            settings = (members, args.device, args.threads, args.seconds)
            ours = time_lammps(lmp, SYSTEMS[name], path, *settings)
            rows.append(Row(f"{name}-{members}", ours, time_torchani(SYSTEMS[name], model, *settings)))
            print(*([HEADER] if len(rows) == 1 else []), rows[-1], sep="\n", flush=True)
    return rows


def main() -> None:
    args = parse_arguments()
    path = (sources.find(args.model) if args.model else default_model()).resolve()
    model = sources.read(path, Architecture())
    if model.repulsion:
        sys.exit("error: the benchmark does not build TorchANI's repulsion term; choose a model without it")
    lmp = str(Path(args.lmp).absolute()) if "/" in args.lmp else args.lmp
    torch.set_num_threads(args.threads)
    args.output.mkdir(parents=True, exist_ok=True)

    lines = []
    if rows := time_pair_style(args, lmp, path, model):
        title = f"{model.name} on {rows[0].ours.engine}"
        lines += [f"{title}, against {rows[0].theirs.engine}\n", HEADER, *map(str, rows), ""]
        plot(rows, title, args.output / "benchmark.png")
    errors = {row.name: row.error for row in rows}
    if args.jobs:
        jobs = Jobs(lmp, path, model, args.device, args.threads, args.seconds)
        lines += [f"{jobs.ours.description}\n", JOBS_HEADER]
        print(f"\n{JOBS_HEADER}")
        for name in args.jobs:
            for result in getattr(jobs, name)():
                errors[result.name] = result.error
                lines.append(str(result))
                print(result, flush=True)
    if not lines:
        sys.exit("error: nothing is left to time")

    (args.output / "benchmark.md").write_text("\n".join([*lines, ""]))
    print(f"\nThe results are in {args.output.resolve()}")
    if differing := [name for name, error in errors.items() if not error <= TOLERANCE]:
        sys.exit(f"error: forces differ by more than {TOLERANCE} of the largest in {', '.join(differing)}")


if __name__ == "__main__":
    try:
        main()
    except ModelError as error:
        sys.exit(f"error: {error}")

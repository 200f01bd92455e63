"""`ml-ani distill`: from a teacher and the user's structures to a fast model, and advice on how to run it."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from .. import native
from ..errors import require
from ..evaluator import Evaluator
from ..output import is_stream, quoted, require_writable
from ..units import KCAL_PER_UNIT
from . import inputs, sampling, trial
from .droplets import cut_droplets
from .patches import cut_patches
from .student import Student

FIT_STEPS = 15_000
PATCHES = 1_500


@dataclass
class Settings:
    temperature: float  # K
    seed: int
    effort: float

    def __post_init__(self) -> None:
        require(1 <= self.temperature <= 5000, "--temperature must be 1 to 5000 K")
        require(self.seed >= 0, "--seed must be 0 or more")
        require(0.001 <= self.effort <= 10, "--effort must be 0.001 to 10")


def distill(
    model: str,
    keywords: Mapping[str, Any],
    paths: Sequence[Path],
    type_elements: Sequence[str] | None,
    output: Path,
    settings: Settings,
) -> None:
    teacher = Evaluator(model, keywords)
    _check_output(output, [teacher.engines.path, *paths])
    files = [inputs.read(path, type_elements, teacher) for path in paths]
    print(teacher.engines.description, file=sys.stderr)

    random = np.random.default_rng(settings.seed)
    walker = Evaluator(model, {**keywords, "ensemble": None, "member": keywords["member"] or 1})
    droplets = [[droplet] for frames in files for droplet in cut_droplets(teacher, frames[-1])]
    samples = [
        sampling.sample(teacher, walker, starts, settings.temperature, settings.effort, random)
        for starts in (files, droplets)
        if starts
    ]
    present = {symbol for frame in samples[0].fitted for symbol in frame.atoms.symbols.species()}
    student = Student([symbol for symbol in teacher.engines.elements if symbol in present])
    patches = []
    for sample in samples:
        count = max(len(sample.fitted), round(PATCHES * settings.effort))
        patches += cut_patches(teacher, sample.fitted, student.elements, student.radial.cutoff, count, random)
    with threadpool_limits(1, "blas"):  # the products are too small to share, and their bits would vary
        student.fit(patches, round(FIT_STEPS * settings.effort), random)
    native.write(student.model(f"distilled (teacher {teacher.engines.title})"), output)

    fast = Evaluator(output, {name: keywords[name] for name in ("device", "threads", "allow")})
    print(f"Wrote {output}, for {' '.join(student.elements)}")
    kept_out = [frame for sample in samples for frame in sample.kept_out]
    _report_errors(fast, kept_out)
    _report_trial(trial.run(teacher, fast, kept_out[0].atoms, settings.temperature, settings.effort), output)


def _check_output(output: Path, sources: Sequence[Path]) -> None:
    require(output.suffix == ".safetensors" and not is_stream(output), f"{output} must be a .safetensors file")
    require(
        not (output.exists() and any(source.exists() and output.samefile(source) for source in sources)),
        f"{output} is an input itself; give another with -o",
    )
    require_writable(output)


def _report_errors(fast: Evaluator, frames: Sequence[sampling.Frame]) -> None:
    found = [fast.compute([fast.structure(frame.atoms)])[0].forces for frame in frames]
    expected = KCAL_PER_UNIT["eV"] * np.concatenate([frame.forces for frame in frames])
    errors = KCAL_PER_UNIT["eV"] * np.concatenate(found) - expected
    symbols = np.concatenate([frame.atoms.get_chemical_symbols() for frame in frames])
    print(f"\nRMS force components on {len(frames)} frames kept out of the fit, in kcal/mol/angstrom")
    print(f"{'atoms':8}{'error':>8}{'force':>8}")
    for name, chosen in [("all", symbols != ""), *((symbol, symbols == symbol) for symbol in sorted(set(symbols)))]:
        print(f"{name:8}{np.sqrt(np.mean(errors[chosen] ** 2)):8.2f}{np.sqrt(np.mean(expected[chosen] ** 2)):8.2f}")


def _report_trial(runs: Sequence[trial.Run], output: Path) -> None:
    print("\nScatter of the total energy in short NVE runs, in kcal/mol. The first is plain dynamics")
    print(f"{'H mass':>8}{'step, fs':>10}{'N':>4}{'scatter':>10}")
    for run in runs:
        print(f"{run.hydrogen_mass:8.3f}{run.timestep:10.1f}{run.interval:4}{KCAL_PER_UNIT['eV'] * run.scatter:10.3g}")
    chosen = [run for run in runs if run.is_good]
    for run in chosen:
        is_heavy = run.hydrogen_mass == trial.HEAVY_HYDROGEN
        print("\nFor averages alone, and faster:" if is_heavy else "\nFor dynamics and averages:")
        print(f"  pair_style ani mts {run.interval} fast {quoted(output)}")
        if is_heavy:
            print(f"  ani/repartition all {run.hydrogen_mass}  # with a Langevin thermostat, or a solute may heat up")
        print(f"  timestep {run.timestep}  # or {run.timestep / 1000} in metal units")
    if not chosen:
        print("\nNo setting kept the energy as well as plain dynamics. Try a higher --effort, or run without mts.")

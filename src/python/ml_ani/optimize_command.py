"""The arguments of `ml-ani optimize`, apart from its work, which is slow to import."""

import argparse
from pathlib import Path
from typing import Any

from .errors import ModelError
from .output import output_path

KEYWORDS = {
    "device": "auto, cpu or cuda",
    "precision": "auto, single or double; auto is single for as long as that converges",
    "ensemble": "average the first ENSEMBLE members",
    "member": "use only this member, counted from 1",
    "reference": "total, or isolated for energies less those of the lone atoms",
    "threads": "in place of OMP_NUM_THREADS, or else all cores",
}


def add_command(commands: Any) -> None:
    summary = "relax every structure in a file"
    parser = commands.add_parser("optimize", help=summary, description=f"{summary.capitalize()}. Cells stay fixed.")
    parser.add_argument("input", type=Path, help="SDF, XYZ, MOL2, PDB, SMILES, Maestro, or any file that ASE reads")
    parser.add_argument("-o", "--output", type=output_path, required=True, help="its suffix chooses the format")
    parser.add_argument("--model", default="ani1x", help="a file or a name, as in pair_coeff (default: ani1x)")
    parser.add_argument(
        "--fmax", type=float, default=0.01, metavar="EV_PER_ANGSTROM", help="the largest force left (default: 0.01)"
    )
    parser.add_argument("--steps", type=int, default=2000, help="the most evaluations of a structure (default: 2000)")
    for name, meaning in KEYWORDS.items():
        parser.add_argument(f"--{name}", help=meaning)
    parser.add_argument("--allow", action="append", choices=["charge", "overlap"], help="lift that refusal")
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> None:
    try:
        from .evaluator import Evaluator
        from .optimize import optimize
    except ImportError as error:
        raise ModelError(str(error)) from None
    evaluator = Evaluator(args.model, {name: getattr(args, name) for name in [*KEYWORDS, "allow"]})
    optimize(evaluator, args.input, args.output, args.fmax, args.steps)

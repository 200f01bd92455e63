"""The arguments of `ml-ani distill`, apart from its work, which is slow to import."""

import argparse
from pathlib import Path
from typing import Any

from .errors import ModelError
from .optimize_command import KEYWORDS
from .output import output_path

TEACHER_KEYWORDS = ("device", "ensemble", "member", "threads")


def add_command(commands: Any) -> None:
    summary = "fit a small, fast model for pair_style ani mts"
    parser = commands.add_parser("distill", help=summary, description=f"F{summary[1:]}.")
    parser.add_argument("model", help="the teacher: a file or a name, as in pair_coeff")
    parser.add_argument(
        "structures", nargs="+", type=Path, help="LAMMPS data files or dumps, or any file that `optimize` reads"
    )
    parser.add_argument("-o", "--output", type=output_path, required=True, help="a .safetensors file")
    parser.add_argument(
        "--elements", nargs="+", metavar="SYMBOL", help="of LAMMPS's atom types, as in pair_coeff (default: by mass)"
    )
    parser.add_argument("--temperature", type=float, default=300, metavar="KELVIN", help="of your runs (default: 300)")
    parser.add_argument("--seed", type=int, default=1, help="the same seed gives the same file (default: 1)")
    parser.add_argument(
        "--effort", type=float, default=1, metavar="FACTOR", help="scales the sampling and the fit (default: 1)"
    )
    for name in TEACHER_KEYWORDS:
        parser.add_argument(f"--{name}", help=KEYWORDS[name])
    parser.add_argument("--allow", action="append", choices=["charge"], help="lift that refusal")
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> None:
    try:
        from .distill import Settings, distill
    except ImportError as error:
        raise ModelError(str(error)) from None
    keywords = {name: getattr(args, name) for name in [*TEACHER_KEYWORDS, "allow"]}
    settings = Settings(args.temperature, args.seed, args.effort)
    distill(args.model, keywords, args.structures, args.elements, args.output, settings)

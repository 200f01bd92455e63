"""Download, convert, inspect and distil ANI models for LAMMPS's pair_style ani, and relax structures with them."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from . import distill_command, download, native, optimize_command, published, sources, terminal
from .checksum import checksum, crc
from .dispersion import add_dispersion
from .errors import ModelError, require, within
from .model import ACTIVATIONS, CUTOFF_SHAPES, PAIR_SHAPES, Model, Network, Term
from .output import is_stream, output_path, quoted
from .repulsion import add_repulsion
from .state_dict import Architecture
from .units import KCAL_PER_UNIT


def main(arguments: Sequence[str] | None = None) -> int:
    def command() -> None:
        args = _parser().parse_args(arguments)
        args.run(args)

    return terminal.run(command)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ml-ani", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    fetch = commands.add_parser("download", help="fetch a published model into the folder that pair_coeff searches")
    fetch.add_argument("name", help=", ".join(published.KEYS))
    fetch.add_argument("--from", dest="file", type=Path, help="the model's .pt file, fetched by hand")
    fetch.set_defaults(run=_download)

    convert = commands.add_parser("convert", help="write a model as a native .safetensors file")
    convert.set_defaults(run=_convert)
    info = commands.add_parser("info", help="print a model's elements, cutoffs, layers, members and checksum")
    info.set_defaults(run=_info)
    for command in (convert, info):
        command.add_argument(
            "model", help="a NeuroChem .info file or folder, a TorchANI state dict, a lammps-ani .pt or a native file"
        )
        group = command.add_argument_group("what a state dict leaves out")
        group.add_argument("--like", metavar="NAME", help="take all of these from a published model")
        for term in ("radial", "angular", "repulsion", "dispersion"):
            group.add_argument(f"--{term}-cutoff", type=float, metavar="ANGSTROM")
        group.add_argument("--cutoff-shape", choices=CUTOFF_SHAPES)
        group.add_argument("--repulsion-shape", choices=PAIR_SHAPES, help="if it is not the features' cutoff shape")
        group.add_argument("--functional", metavar="NAME", help="the one that its dispersion is for, such as b97-3c")
        group.add_argument("--activation", choices=ACTIVATIONS, help="celu has alpha 0.1")
    convert.add_argument("-o", "--output", type=output_path, help="a file or folder (default: beside the model)")
    convert.add_argument(
        "--add-repulsion", action="store_true", help="add the xTB repulsion, out to 5.1 angstrom or --repulsion-cutoff"
    )
    convert.add_argument(
        "--add-dispersion",
        metavar="FUNCTIONAL",
        help="add D3(BJ) for the functional that the model was trained on, out to 8 angstrom or --dispersion-cutoff",
    )

    export = commands.add_parser("export", help="write a TorchMD-Net checkpoint as a file for pair_style ani/torch")
    export.add_argument("checkpoint", type=Path, help="an equivariant transformer; loading it runs its code")
    export.add_argument("--elements", nargs="+", required=True, metavar="SYMBOL", help="those that it was trained on")
    export.add_argument("--energy-unit", required=True, choices=list(KCAL_PER_UNIT))
    export.add_argument("-o", "--output", type=output_path, help="a file or folder (default: beside the checkpoint)")
    export.set_defaults(run=_export)
    optimize_command.add_command(commands)
    distill_command.add_command(commands)
    return parser


def _architecture(args: argparse.Namespace) -> Architecture:
    return Architecture(**{field.name: getattr(args, field.name) for field in fields(Architecture)})


def _info(args: argparse.Namespace) -> None:
    print(_describe(sources.read(sources.find(args.model), _architecture(args))))


def _convert(args: argparse.Namespace) -> None:
    source, architecture = sources.find(args.model), _architecture(args)
    added = [term for term in ("repulsion", "dispersion") if getattr(args, f"add_{term}") not in (None, False)]
    cutoffs: dict[str, Any] = {f"{term}_cutoff": None for term in added}  # those are the added terms'
    model = sources.read(source, replace(architecture, **cutoffs))
    with within(source):
        if "repulsion" in added:
            add_repulsion(model, args.repulsion_cutoff)
        if "dispersion" in added:
            add_dispersion(model, args.add_dispersion, args.dispersion_cutoff)
    output = args.output
    if output is None or output.is_dir():
        output = _default_output(source, output, added)
        _require_replaceable(output, model, source)
    require(not (output.exists() and output.samefile(source)), f"{output} is the model itself; give another with -o")
    native.write(model, output, crc([source.read_bytes()]) if sources.is_pytorch(source) else "")
    _report(f"{_describe(model)}\nWrote {output}\nUse it with: pair_coeff * * {quoted(output)} ELEMENT ...", output)


def _report(text: str, output: Path) -> None:
    """The output may be this command's own stdout."""
    print(text, file=sys.stderr if is_stream(output) else sys.stdout)


def _default_output(source: Path, folder: Path | None, added_terms: list[str]) -> Path:
    source = source.resolve() if source.is_dir() else source
    stem = source.name if source.is_dir() else source.stem
    # The pair style looks for MODEL.pt's conversion under the same stem.
    suffix = "" if sources.is_pytorch(source) else "".join(f"-{term}" for term in added_terms)
    return (folder or source.parent) / f"{stem}{suffix}.safetensors"


def _require_replaceable(output: Path, model: Model, source: Path) -> None:
    """A file that the user did not name is replaced only if it is this model, or an earlier conversion of a .pt."""
    if not output.is_file():
        return
    try:
        metadata, _ = native.load(output)
    except ModelError:
        metadata = {}
    require(
        metadata.get("checksum") == checksum(model) or ("source_checksum" in metadata and sources.is_pytorch(source)),
        f"{output} exists and holds something else; to replace it, add -o {output}",
    )


def _export(args: argparse.Namespace) -> None:
    named = args.output and not args.output.is_dir()
    output = args.output if named else (args.output or args.checkpoint.parent) / f"{args.checkpoint.stem}.pt"
    if output.exists():
        require(not output.samefile(args.checkpoint), f"{output} is the checkpoint itself; give another with -o")
        require(named, f"{output} exists; to replace it, add -o {output}")
    try:
        from .torchscript import export_torchmdnet

        export_torchmdnet(args.checkpoint, output, args.elements, args.energy_unit)
    except ImportError as error:
        raise ModelError(f"{error}; install TorchMD-Net with: pip install torchmd-net==3.1.0") from None
    usage = f"  pair_style ani/torch\n  pair_coeff * * {quoted(output)} ELEMENT ..."
    _report(f"Wrote {output}\nUse it with:\n{usage}", output)


def _download(args: argparse.Namespace) -> None:
    entry = published.named(args.name)
    model = download.read(entry, args.file) if args.file else download.fetch(entry)
    output = download.installed_path(entry)
    native.write(model, output)
    print(_describe(model))
    print(f"Licence    {entry.licence}; see {entry.page}")
    print(f"Wrote {output}\nUse it with: pair_coeff * * {entry.key} ELEMENT ...")


def _describe(model: Model) -> str:
    def reach(term: Term) -> str:
        return f"{term.cutoff_shape.replace('none', 'plain')} cutoff {term.cutoff:g} angstrom"

    def layers(network: Network) -> str:
        widths = " > ".join(map(str, [model.feature_count, *(layer.weights.shape[1] for layer in network)]))
        return widths + (", no bias" if all(layer.biases is None for layer in network) else "")

    radial, angular = model.radial, model.angular
    rows = [
        ("Model", model.name),
        ("Elements", " ".join(model.elements)),
        ("Radial", f"{reach(radial)}, {len(radial.shifts)} shifts"),
        ("Angular", f"{reach(angular)}, {len(angular.shifts)} shifts x {len(angular.sections)} sections"),
        ("Repulsion", f"xTB, {reach(model.repulsion)}" if model.repulsion else "none"),
        *([("Dispersion", f"D3(BJ), {reach(model.dispersion)}")] if model.dispersion else []),
        ("Activation", f"CELU, alpha {model.celu_alpha:g}" if model.activation == "celu" else "GELU"),
    ]
    rows += [(f"Layers {symbol}", layers(network)) for symbol, network in model.networks.items()]
    if model.charges:
        rows += [(f"Charges {symbol}", layers(network)) for symbol, network in model.charges.networks.items()]
    rows += [("Members", str(model.member_count)), ("Checksum", checksum(model))]
    rows += [("Paper", paper) for paper in published.papers(model.citation)]
    return "\n".join(f"{label:<10} {text}" for label, text in rows)

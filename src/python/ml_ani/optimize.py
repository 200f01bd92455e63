"""`ml-ani optimize`: from a file of structures to a file of relaxed ones."""

import math
import sys
from pathlib import Path

from tqdm import tqdm

from . import records, springs
from .errors import require
from .evaluator import Evaluator
from .output import replace_file, require_writable
from .records import Record
from .relax import Relaxation, relax


def optimize(evaluator: Evaluator, source: Path, output: Path, fmax: float, steps: int) -> None:
    require(0 < fmax < math.inf, "--fmax must be a force above zero")
    require(steps > 0, "--steps must be 1 or more")
    output = output / source.name if output.is_dir() else output
    entries = dict(enumerate(records.read(source), 1))
    readable = {number: entry for number, entry in entries.items() if isinstance(entry, Record)}
    _check_output(source, output, list(readable.values()))

    _note(evaluator.engines.description)
    for number, entry in entries.items():
        if isinstance(entry, str):
            _note(f"record {number} is left out: {entry}")
    if any(record.atoms.pbc.any() for record in readable.values()):
        _note("Cells stay fixed: only the atoms move.")

    numbers = list(readable)
    done: dict[int, Record] = {}
    try:
        relaxations = relax(evaluator, (record.atoms for record in readable.values()), fmax, steps)
        for index, relaxation in tqdm(relaxations, total=len(readable), unit=" structures", mininterval=0.5):
            number, record = numbers[index], readable[numbers[index]]
            if relaxation.error:
                _note(f"record {number}{f' ({record.name})' if record.name else ''} is left out: {relaxation.error}")
            else:
                done[number] = _relaxed(record, number, relaxation)
    finally:  # an interrupt keeps what is finished
        if done:
            in_order = [done[number] for number in sorted(done)]
            replace_file(output, [records.to_bytes(in_order, output)])
            _report(in_order, len(entries), output)
    require(done, f"no record could be relaxed, so {output} was not written")
    require(len(done) == len(entries), f"left out {len(entries) - len(done)} of {len(entries)} records; see above")


def _check_output(source: Path, output: Path, readable: list[Record]) -> None:
    """Finds before the work what would stop its results from being written."""
    require(not (output.exists() and output.samefile(source)), f"{output} is the input itself; give another with -o")
    require_writable(output)
    if readable:
        records.to_bytes(readable, output)


def _relaxed(record: Record, number: int, relaxation: Relaxation) -> Record:
    atoms = relaxation.atoms
    if record.molecule is not None and record.has_all_bonds:
        ends = ((bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in record.molecule.GetBonds())
        surely = possibly = {(min(pair), max(pair)) for pair in ends}
    else:
        surely, possibly = springs.bonds(record.atoms, relaxation.start)
    surely_now, possibly_now = springs.bonds(atoms, relaxation.structure)
    atoms.arrays["forces"] = relaxation.forces
    results = {
        "record": number,
        "energy": relaxation.energy,
        "energy_std": relaxation.energy_std,
        "converged": relaxation.converged,
        "bonds_changed": not (surely <= possibly_now and surely_now <= possibly),
    }
    return Record(atoms, record.molecule, results=results)


def _report(relaxed: list[Record], total: int, output: Path) -> None:
    unconverged = [record for record in relaxed if not record.results["converged"]]
    changed = [record for record in relaxed if record.results["bonds_changed"]]
    print(f"{'record':>6} {'energy, eV':>16} {'spread, eV':>10}  converged  bonds    name")
    for record in relaxed:
        row = "{record:6} {energy:16.5f} {energy_std:10.4f}".format_map(record.results)
        converged = "yes" if record.results["converged"] else "NO"
        print(f"{row}  {converged:9}  {'CHANGED' if record.results['bonds_changed'] else 'kept':7}  {record.name}")
    sys.stdout.flush()
    _note(f"Wrote {len(relaxed)} of {total} records to {output}")
    if unconverged:
        _note(f"{len(unconverged)} did not converge. Go on from the output, or raise --steps or --fmax.")
    if changed:
        _note(f"The bonds of {len(changed)} changed: look at them before you use their energies.")


def _note(text: str) -> None:
    tqdm.write(text, file=sys.stderr)

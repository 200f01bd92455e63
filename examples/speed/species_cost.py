"""What fix ani/species costs in CPU time and memory, at 30,000 and 300,000 atoms.

Each figure is the difference between two whole processes, so other work on the machine hardly counts.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
WATER = f'read_data "{HERE.parent}/water/water.data"\nreplicate {{}}\n'
DIAMOND = "lattice diamond 3.567\nregion all block {}\ncreate_box 1 all\ncreate_atoms 1 box\nmass 1 12.011\n"
SYSTEMS = [
    ("water", 30_000, WATER.format("5 2 1"), "H O"),
    ("water", 300_000, WATER.format("5 5 4"), "H O"),
    ("diamond", 30_000, DIAMOND.format("0 15 0 25 0 10"), "C"),
    ("diamond", 300_000, DIAMOND.format("0 30 0 50 0 25"), "C"),
]
FIX = "fix species all ani/species {} species.txt reactions reactions.txt\n"


def usage(command: list[str], script: str) -> tuple[float, int]:
    """CPU seconds, and the peak memory of the largest process in bytes."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in").write_text("units real\n" + script)
        arguments = [*command, "-in", "in", "-screen", "none"]
        process = subprocess.Popen(arguments, cwd=folder, env=os.environ | {"OMP_NUM_THREADS": "1"})
        _, status, used = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"LAMMPS failed:\n{Path(folder, 'log.lammps').read_text()[-600:]}")
    return used.ru_utime + used.ru_stime, used.ru_maxrss * 1024


def extra(command: list[str], script: str, baseline: str, repeats: int) -> tuple[float, float]:
    """What the script takes beyond the baseline: the medians of alternating runs."""
    pairs = [(usage(command, script), usage(command, baseline)) for _ in range(repeats)]
    seconds, memory = (statistics.median(a[kind] - b[kind] for a, b in pairs) for kind in (0, 1))
    return seconds, memory


def row(lmp: str, atoms: int, system: str, elements: str, repeats: int) -> list[str]:
    steps = 600_000 // atoms
    ani = f"{system}pair_style ani member 1 device cpu\npair_coeff * * ani1x {elements}\n"
    ten_steps = 10 * extra([lmp], f"{ani}run {steps}", f"{ani}run 0", repeats)[0] / steps

    samples = 6_000_000 // atoms
    run = f"run {samples}"
    cells = []
    for schedule in ("1 10 10", "1 1 1"):
        seconds, memory = extra([lmp], system + FIX.format(schedule) + run, system + run, repeats)
        cells.append(f"{1e6 * seconds / samples / atoms:.2f} µs, {seconds / samples / ten_steps:.1%}")
    four_ranks = ["mpirun", "--oversubscribe", "-np", "4", lmp]
    shared = extra(four_ranks, f"{system}{FIX.format('1 1 1')}run 1", f"{system}run 1", 1)[1]
    return [*cells, f"{memory / 1e6:.0f} MB", f"{shared / 1e6:.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lmp", type=os.path.abspath, default=str(HERE.parents[1] / "build/lmp"))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print("| System | Atoms | Windows of 10 | Windows of 1 | Memory, 1 rank | Largest of 4 ranks |")
    print("|---" * 6 + "|")
    for name, atoms, system, elements in SYSTEMS:
        cells = [name, f"{atoms:,}", *row(options.lmp, atoms, system, elements, options.repeats)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

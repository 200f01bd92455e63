"""The systems that are timed: periodic, orthogonal, and briefly equilibrated with ANI-2x."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class System:
    path: Path
    symbols: list[str]  # by atom type

    def read(self) -> tuple[list[str], NDArray[np.float64], NDArray[np.float64]]:
        """Each atom's element, the positions, and the box's three lengths."""
        header, atoms = self.path.read_text().split("Atoms # atomic")
        bounds = np.loadtxt([line for line in header.splitlines() if line.endswith("hi")], usecols=(0, 1))
        rows = np.loadtxt(atoms.splitlines())
        return [self.symbols[int(kind) - 1] for kind in rows[:, 1]], rows[:, 2:5], bounds[:, 1] - bounds[:, 0]


SYSTEMS = {
    "water": System(HERE.parent / "water/water.data", ["H", "O"]),
    "solvated": System(HERE / "solvated.data", ["H", "C", "N", "O"]),
    "mixed": System(HERE / "mixed.data", ["H", "C", "N", "O", "S", "F", "Cl"]),
    "dipeptide": System(HERE / "dipeptide.data", ["H", "C", "N", "O"]),
}


@dataclass(frozen=True)
class Timing:
    atom_steps_per_second: float
    forces: NDArray[np.float64]  # [atom][3] at the start, kcal/mol/A
    engine: str


def is_one_core(device: str, threads: int) -> bool:
    """Then CPU time is what counts, which other programs on the machine disturb less than the time of day."""
    return device == "cpu" and threads == 1


def clock(device: str, threads: int) -> Callable[[], float]:
    return time.process_time if is_one_core(device, threads) else time.perf_counter

"""The definitions in docs/fix_ani_species.md, applied by brute force to dumped frames."""

import itertools
from collections import Counter
from dataclasses import dataclass

import ase.io
import numpy as np
from ase.formula import Formula

RADII = {"H": 0.32, "C": 0.75, "O": 0.63}


@dataclass
class Window:
    step: int
    symbols: list[str]
    molecules: list[frozenset[int]]  # of indices of atoms
    dumped_ids: list[int]

    def formula(self, molecule):
        counts = Counter(self.symbols[atom] for atom in molecule)
        order = sorted(counts, key=lambda symbol: ("C" in counts and symbol not in ("C", "H"), symbol))
        return str(Formula.from_dict({symbol: counts[symbol] for symbol in order}))

    def row(self):
        return self.step, dict(Counter(map(self.formula, self.molecules)))

    def ids(self):
        lowest = {atom: min(molecule) + 1 for molecule in self.molecules for atom in molecule}
        return [lowest[atom] for atom in sorted(lowest)]


def distances(frame):
    """To the nearest image, however small or tilted the cell is."""
    cell, _ = frame.cell.minkowski_reduce()
    apart = frame.positions[:, None] - frame.positions
    apart -= np.round(apart @ np.linalg.inv(cell)) @ cell.array
    shifts = np.array(list(itertools.product((-1, 0, 1), repeat=3))) @ cell.array
    return np.sqrt(np.min([((apart + shift) ** 2).sum(axis=2) for shift in shifts], axis=0))


def components(linked):
    left, found = set(range(len(linked))), []
    while left:
        members = [left.pop()]
        for member in members:
            near = left.intersection(np.flatnonzero(linked[member]).tolist())
            left -= near
            members += near
        found.append(frozenset(members))
    return found


def windows(file, every, repeat, period):
    """For a periodic cell whose atoms stay the same."""
    frames = {frame.info["timestep"]: frame for frame in ase.io.read(file, ":", "lammps-dump-text")}
    for step in frames:
        samples = range(step - (repeat - 1) * every, step + 1, every)
        if step % period or samples[0] not in frames:
            continue
        radii = np.array([RADII[symbol] for symbol in frames[step].symbols])
        cutoff = radii[:, None] + radii + 0.45
        mean = np.mean([np.minimum(distances(frames[sample]), cutoff + 1) for sample in samples], axis=0)
        (ids,) = (values for name, values in frames[step].arrays.items() if name.startswith("f_"))
        yield Window(step, frames[step].get_chemical_symbols(), components(mean <= cutoff), ids.ravel().tolist())


def equations(history):
    lines = []
    for before, after in itertools.pairwise(history):
        gone, made = set(before.molecules) - set(after.molecules), set(after.molecules) - set(before.molecules)
        changed = [*gone, *made]
        found = []
        for reaction in components([[bool(a & b) for b in changed] for a in changed]):
            members = {changed[index] for index in reaction}
            sides = (" + ".join(sorted(map(after.formula, members & side))) for side in (gone, made))
            found.append(f"{after.step} {' -> '.join(sides)}")
        lines += sorted(found)
    return lines

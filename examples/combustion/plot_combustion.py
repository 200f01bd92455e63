"""Plots the leading species against time, and the commonest reactions."""

import re
from collections import Counter
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

LEADING_SPECIES, COMMONEST_REACTIONS = 8, 14


def read_species() -> dict[int, Counter[str]]:
    """Each step has a line of formulas, and under it a line of counts."""
    lines = [line.split() for line in Path("species.txt").read_text().splitlines()]
    return {
        int(counts[0]): Counter(dict(zip(header[4:], map(int, counts[3:]), strict=True)))
        for header, counts in zip(lines[::2], lines[1::2], strict=True)
    }


def typeset(text: str) -> str:
    return re.sub(r"\d+", r"$_{\g<0>}$", text).replace("->", "⇌")


def reverse(equation: str) -> str:
    return " -> ".join(reversed(equation.split(" -> ")))


rows = read_species()
reactions = Counter(line.split(maxsplit=1)[1] for line in Path("reactions.txt").read_text().splitlines())
femtoseconds = float(re.findall(r"^timestep +(\S+)", Path("in.combustion").read_text(), re.M)[0])
picoseconds = [step * femtoseconds / 1000 for step in rows]
seen = sum(rows.values(), Counter[str]())

figure, (history, ranking) = plt.subplots(1, 2, figsize=(12, 5), width_ratios=(2, 1), layout="constrained")
for formula, _ in seen.most_common(LEADING_SPECIES):
    history.plot(picoseconds, [row[formula] for row in rows.values()], label=typeset(formula), linewidth=1.2)
history.set(xlabel="Time (ps)", ylabel="Molecules", title=f"Leading species, of {len(seen)}")
history.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)

# A reaction shares a row with its reverse. What the longer bar has over the shorter is the net change.
commonest: list[str] = []
for equation, _ in reactions.most_common():
    if len(commonest) < COMMONEST_REACTIONS and reverse(equation) not in commonest:
        commonest.append(equation)
backward = [0 if reverse(equation) == equation else reactions[reverse(equation)] for equation in commonest]
places = np.arange(len(commonest))
ranking.barh(places - 0.2, [reactions[equation] for equation in commonest], 0.4, color="0.25", label="Forward")
ranking.barh(places + 0.2, backward, 0.4, color="0.7", label="Back")
ranking.set_yticks(places, map(typeset, commonest))
ranking.legend(loc="lower right", frameon=False)
ranking.set(xlabel="Times seen", title=f"Commonest reactions, of {len(reactions)}")
ranking.invert_yaxis()
ranking.locator_params(axis="x", integer=True)
figure.savefig("combustion.png")

print("At the end:      ", ", ".join(f"{count} {formula}" for formula, count in rows[max(rows)].most_common()))
print("Reactions:       ", f"{reactions.total()}, of {len(reactions)} kinds")

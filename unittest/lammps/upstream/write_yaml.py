"""write_yaml.py FOLDER: test_pair_style's YAML files for the torchani-* cases, with TorchANI's values.

test_pair_style compares the start, and the end of four steps of NVE. The steps are taken here too.
"""

import shutil
import sys
from pathlib import Path

import make_cases
import numpy as np
from torchani.constants import ATOMIC_MASS

TIMESTEP = 0.25  # fs
STEPS = 4
ACCELERATION = 1 / 48.88821291**2  # LAMMPS's real units: kcal/mol/A over g/mol, to A/fs^2


def block(key, lines):
    return f"{key}: |\n" + "".join(f"  {line}\n" for line in lines)


def results(stage, values):
    forces = [f"{atom} {x!r} {y!r} {z!r}" for atom, (x, y, z) in enumerate(values["force"], start=1)]
    return (
        f"{stage}_vdwl: {values['energy']!r}\n{stage}_coul: 0\n"
        + block(f"{stage}_stress", [" ".join(map(repr, values["virial"]))])
        + block(f"{stage}_forces", forces)
    )


def write_case(folder, make_model, cell, periodic, count, least_distance):
    name = make_model.__name__.replace("_", "-")
    model, cell = make_model(), np.array(cell, float)
    elements = list(reversed(model.symbols))
    symbols = [elements[atom % len(elements)] for atom in range(count)]
    masses = np.array([[round(ATOMIC_MASS[symbol], 4)] for symbol in symbols])
    positions = make_cases.scatter_atoms(cell, count, least_distance)
    velocities = np.zeros_like(positions)

    def evaluate():
        return make_cases.evaluate(model, symbols, positions, cell if periodic else None)

    def kick(values):
        return TIMESTEP / 2 * ACCELERATION * np.array(values["force"]) / masses

    start = end = evaluate()
    for _ in range(STEPS):
        velocities += kick(end)
        positions += TIMESTEP * velocities
        end = evaluate()
        velocities += kick(end)

    shutil.copy(make_cases.FOLDER / f"torchani-{name}.data", folder / f"{name}.data")
    variables = {
        "case_data": f"{name}.data",
        "case_timestep": TIMESTEP,
        "faces": "p" if periodic else "m",
    }
    (folder / f"manybody-pair-ani-{name}.yaml").write_text(
        f"epsilon: 1e-6\ninput_file: in.case\npair_style: ani precision double\nnatoms: {count}\n"
        + block("prerequisites", ["pair ani"])
        + block("pre_commands", [f"variable {key} index {value}" for key, value in variables.items()])
        + block("pair_coeff", [f'* * "{make_cases.FOLDER}/models/{name}.safetensors" {" ".join(elements)}'])
        + block("extract", ["scale 0"])
        + results("init", start)
        + results("run", end)
    )


if __name__ == "__main__":
    for arguments in make_cases.CASES:
        write_case(Path(sys.argv[1]), *arguments)

"""What every export goes through: scripting, checks against the original, and writing."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable

import torch
from torch import Tensor

# PyTorch 2.16 no longer offers these as torch.jit.script, load and save.
from torch.jit._script import script
from torch.jit._serialization import load, save

from ..errors import ModelError
from ..output import FilePath, replace_file
from ..units import KCAL_PER_UNIT
from .structures import Structure, approach

TOLERANCE = 1e-9  # of the largest value
LARGEST_JUMP = 1e-4  # kcal/mol

Energy = Callable[[Structure], Tensor]


class EdgeModel(torch.nn.Module):
    """The attributes that pair_style ani/torch reads, and an energy for each element that stays in double."""

    def __init__(self, cutoff: float, hops: int, numbers: dict[str, int], energy_unit: str) -> None:
        super().__init__()
        if energy_unit not in KCAL_PER_UNIT:
            raise ModelError(f"the energy unit is '{energy_unit}', but must be one of: {', '.join(KCAL_PER_UNIT)}")
        self.cutoff = float(cutoff)
        self.hops = hops
        self.elements = list(numbers)
        self.energy_unit = energy_unit
        self.element_numbers = list(numbers.values())
        # Not a tensor, which precision single would round. Indexed by atomic number.
        self.self_energies = [0.0] * (max(self.element_numbers) + 1)

    def with_self_energies(self, numbers: Tensor, energies: Tensor) -> Tensor:
        # In TorchScript, torch.tensor rounds a list to the default type first.
        table = torch.stack([torch.scalar_tensor(energy, dtype=torch.float64) for energy in self.self_energies])
        return energies.double() + table.to(numbers.device)[numbers]


def write_checked(
    model: EdgeModel, path: FilePath, original: Energy, structures: list[Structure], cutoffs: Iterable[float]
) -> None:
    """Writes the model if, once saved and loaded again, it gives the original's energies and forces."""
    archive = io.BytesIO()
    save(script(model.eval()), archive)
    _refuse_custom_operators(archive)
    loaded = load(io.BytesIO(archive.getvalue()))

    def exported(structure: Structure) -> Tensor:
        return loaded(structure.numbers, *structure.edges(model.cutoff)).sum()

    with torch.jit.optimized_execution(False):
        for structure in structures:
            _compare(exported, original, structure)
        for cutoff in sorted(set(cutoffs)):
            _warn_of_jump(exported, model, cutoff)
    replace_file(path, [archive.getvalue()])


def _refuse_custom_operators(archive: io.BytesIO) -> None:
    with zipfile.ZipFile(archive) as files:
        code = "".join(files.read(name).decode() for name in files.namelist() if name.endswith(".py"))
    names = set(re.findall(r"(?:(?<![\w.])ops\.(?!prim\.|aten\.)|\btorch\.classes\.)(\w+\.\w+)", code))
    if names:
        raise ModelError(f"the model uses {', '.join(sorted(names))}, which libtorch alone cannot load")


def _energy_and_forces(energy_of: Energy, structure: Structure) -> tuple[Tensor, Tensor]:
    positions = structure.positions.clone().requires_grad_()
    energy = energy_of(Structure(structure.numbers, positions, structure.side)) + 0 * positions.sum()
    return energy.detach(), -torch.autograd.grad(energy, positions)[0]


def _compare(exported: Energy, original: Energy, structure: Structure) -> None:
    results = _energy_and_forces(exported, structure), _energy_and_forces(original, structure)
    for name, found, expected in zip(("energy", "forces"), *results, strict=True):
        error, size = float((found - expected).abs().max()), float(expected.abs().max())
        if not error <= TOLERANCE * size + 1e-13:
            raise ModelError(
                f"on {len(structure.numbers)} atoms the export's {name} would be off by {error:.2g} in {size:.2g}. "
                "The model must depend only on elements and on the vectors between neighbours"
            )


def _warn_of_jump(energy_of: Energy, model: EdgeModel, cutoff: float) -> None:
    numbers = model.element_numbers
    with torch.no_grad():
        jumps = [
            energy_of(approach(bonded, visitor, cutoff + 1e-9)) - energy_of(approach(bonded, visitor, cutoff - 1e-9))
            for bonded, visitor in zip(numbers, numbers[1:] + numbers[:1], strict=True)
        ]
    jump = KCAL_PER_UNIT[model.energy_unit] * float(torch.stack(jumps).abs().max())
    if not jump <= LARGEST_JUMP:
        message = f"the energy jumps by {jump:.2g} kcal/mol at the cutoff of {cutoff:g} A, so NVE will not conserve it"
        warnings.warn(message, stacklevel=4)

"""Writes the PyTorch files in unittest/python/files, so that the converter's tests need no PyTorch. Needs TorchANI 2.

PYTHONPATH=src/python python unittest/python/make_files.py
"""

import io
import re
import zipfile
from pathlib import Path

import ml_ani
import seeded_models
import torch
from torchani.nn import BmmEnsemble
from torchani.potentials import RepulsionXTB

FOLDER = Path(__file__).resolve().parent / "files"


class LammpsANI(torch.nn.Module):
    """Only the attributes that the converter reads from a lammps-ani export."""

    def __init__(self, model):
        super().__init__()
        self.use_cuaev = self.use_fullnbr = True
        self.use_repulsion = "repulsion_xtb" in model.potentials
        self.rep_calc = model.potentials["repulsion_xtb"] if self.use_repulsion else RepulsionXTB(["H"])
        self.aev_computer = model.aev_computer
        self.neural_networks = BmmEnsemble(model.neural_networks)
        self.energy_shifter = model.energy_shifter


def save_scripted(model, name):
    """Keeps the data and the classes' constants, and none of TorchANI's or PyTorch's code."""
    whole = io.BytesIO()
    torch.jit.save(torch.jit.script(model), whole)
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(FOLDER / name, "w") as output:
        for entry in source.namelist():
            data = source.read(entry)
            if re.search(r"/code/.*/activation\b.*\.py$", entry):
                data = b"".join(re.findall(rb"^(?:class |  \w+ : Final).*\n", data, re.MULTILINE))
            elif not re.search(r"/data(\.pkl|/\d+)$", entry):
                continue
            output.writestr(zipfile.ZipInfo(entry), data, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    plain = seeded_models.plain()
    ml_ani.export(plain, FOLDER / "plain.safetensors")
    torch.save(plain.state_dict(), FOLDER / "plain-new-keys.pt")
    torch.save(plain.legacy_state_dict(), FOLDER / "plain-old-keys.pt")
    save_scripted(LammpsANI(plain), "plain-lammps-ani.pt")
    torch.save(seeded_models.smooth_gelu().state_dict(), FOLDER / "smooth-gelu.pt")
    save_scripted(LammpsANI(seeded_models.smooth_gelu()), "smooth-gelu-lammps-ani.pt")
    save_scripted(seeded_models.odd_shapes(), "odd-shapes-scripted.pt")
    for make in (
        seeded_models.dispersion,
        seeded_models.bare_repulsion,
        seeded_models.shared_network,
        seeded_models.charges,
    ):
        torch.save(make().state_dict(), FOLDER / f"{make.__name__.replace('_', '-')}.pt")
    without_repulsion = seeded_models.added_repulsion()
    without_repulsion.set_enabled("repulsion_xtb", False)
    ml_ani.export(without_repulsion, FOLDER / "without-repulsion.safetensors")

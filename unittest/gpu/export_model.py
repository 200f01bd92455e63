"""export_model.py MODEL MEMBERS OUTPUT: a native model's first members, without self energies, for ani/torch."""

import sys
from pathlib import Path

import torchani
from ml_ani import sources
from ml_ani.state_dict import Architecture
from ml_ani.torchscript import export_torchani
from time_torchani import features_and_networks

model = sources.read(Path(sys.argv[1]), Architecture())
features, ensemble = features_and_networks(model, int(sys.argv[2]), "cpu", is_molecule=True)
no_self_energies = torchani.sae.SelfEnergy(model.elements, [0.0] * len(model.elements))
export_torchani(torchani.arch.ANI(model.elements, features, ensemble, no_self_energies), sys.argv[3])

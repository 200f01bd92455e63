"""State dicts of a published model's size, written without PyTorch. Every weight is zero."""

import zipfile

import numpy as np

WIDTHS = {"H": (256, 192, 160), "C": (224, 192, 160), "N": (192, 160, 128), "O": (192, 160, 128)}
ATOM_ENERGIES = {  # TorchANI's, at wB97X/6-31G(d)
    "H": -0.4993212,
    "C": -37.8338334,
    "N": -54.5732825,
    "O": -75.0424519,
    "F": -99.6949007,
    "S": -398.0814169,
    "Cl": -460.1167006,
}


def like_ani2xr(symbols="H C N O F S Cl", start=0.9, cutoff=5.2, members=8, energy_offset=0):
    """A tuple is the shape of a matrix of zeros."""
    tensors = {
        "aev_computer.radial.eta": [19.7],
        "aev_computer.radial.shifts": np.linspace(start, cutoff, 16, endpoint=False),
        "aev_computer.angular.eta": [12.5],
        "aev_computer.angular.zeta": [14.1],
        "aev_computer.angular.shifts": np.linspace(start, 3.5, 8, endpoint=False),
        "aev_computer.angular.sections": (np.arange(4) + 0.5) * np.pi / 4,
        "energy_shifter.self_energies": [ATOM_ENERGIES[symbol] + energy_offset for symbol in symbols.split()],
    }
    tensors |= {f"potentials.repulsion_xtb.{table}": (7, 7) for table in ("y_ab", "sqrt_alpha_ab", "k_rep_ab")}
    for member in range(members):
        for symbol in symbols.split():
            widths = (1008, *WIDTHS.get(symbol, (160, 128, 96)), 1)
            for layer in range(4):
                key = f"neural_networks.members.{member}.atomics.{symbol}.layers.{layer}.weight"
                tensors[key] = (widths[layer + 1], widths[layer])
    return tensors


def write_state_dict(path, tensors):
    """As torch.save does, in pickle's text protocol. Strides of zero keep the matrices small."""
    pickle = "(d"
    with zipfile.ZipFile(path, "w") as archive:
        for key, value in tensors.items():
            values, shape, strides = ([0], value, (0, 0)) if isinstance(value, tuple) else (value, [len(value)], [1])
            archive.writestr(f"model/data/{key}", np.asarray(values, "<f4").tobytes())
            storage = f"(Vstorage\nctorch\nFloatStorage\nV{key}\nVcpu\nI{len(values)}\ntQ"
            sizes = "".join("(" + "".join(f"I{size}\n" for size in axes) + "t" for axes in (shape, strides))
            pickle += f"V{key}\nctorch._utils\n_rebuild_tensor_v2\n({storage}I0\n{sizes}tRs"
        archive.writestr("model/data.pkl", pickle + ".")
    return path

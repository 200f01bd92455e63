"""TorchANI state dicts, with old or new key names. They hold no cutoffs and no activation."""

import re
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from . import published
from .errors import ModelError, require, unsupported
from .model import (
    Angular,
    Array,
    Model,
    Network,
    Radial,
    join_members,
    make_layer,
    numbers_by_index,
    require_element_order,
    rounded,
    rounded_one,
)
from .repulsion import from_atomic_units

CONSTANT_KEYS = {
    "radial eta": r"aev_computer\.(.*EtaR|radial(_terms)?\.eta)",
    "radial shifts": r"aev_computer\.(.*ShfR|radial(_terms)?\.shifts)",
    "angular eta": r"aev_computer\.(.*EtaA|angular(_terms)?\.eta)",
    "zeta": r"aev_computer\.(.*Zeta|angular(_terms)?\.zeta)",
    "angular shifts": r"aev_computer\.(.*ShfA|angular(_terms)?\.shifts)",
    "sections": r"aev_computer\.(.*ShfZ|angular(_terms)?\.sections)",
    "self energies": r"energy_shifter\.self_energies",
    "element indices": r"species_converter\.conv_tensor",
    "repulsion charges": "y_ab",
    "repulsion decays": "sqrt_alpha_ab",
    "repulsion powers": "k_rep_ab",
}
LAYER_KEY = (
    r"neural_networks\.(?:members\.)?(?:(\d+)\.)?(?:atomics\.)?([A-Z][a-z]?)"
    r"\.(?:layers\.)?(\d+|final_layer)\.(weight|bias)"
)
DERIVED_KEY = r"(triu_index|default_cell|default_shifts|atomic_numbers|_?conv_tensor|dummy_buffer)"
REFUSED_KEYS = {"dispersion|c6|coordnum": "D3 dispersion", "charge": "charges"}
CHECKPOINT_ENTRIES = ("state_dict", "model_state_dict", "model", "nn")
R2S_ELEMENTS = ["H", "C", "N", "O", "S", "F", "Cl"]
FINAL_LAYER = 1 << 30

Layers = dict[int, dict[str, Array]]  # by position, then "weight" or "bias"


@dataclass(frozen=True)
class Architecture:
    """What a state dict leaves out."""

    radial_cutoff: float | None = None
    angular_cutoff: float | None = None
    cutoff_shape: str | None = None
    activation: str | None = None
    repulsion_cutoff: float | None = None
    like: str | None = None  # a published model that supplies the rest


def to_model(content: object, given: Architecture) -> Model:
    constants, members = _sort_tensors(_unwrap(content))
    require(sorted(members) == list(range(len(members))), "its members are not numbered from 0 without a gap")
    networks = join_members(
        [{symbol: _network(layers) for symbol, layers in members[index].items()} for index in sorted(members)]
    )
    if "element indices" in constants:
        require_element_order(list(networks), numbers_by_index(constants["element indices"].ravel()))
    return _assemble(networks, constants, _complete(given, constants, networks))


def _unwrap(content: object) -> dict[str, Array]:
    """Training checkpoints keep the state dict in one of a few entries."""
    if not isinstance(content, dict):
        raise ModelError("it holds neither a state dict nor a scripted model")
    for entry in CHECKPOINT_ENTRIES:
        if isinstance(content.get(entry), dict):
            return _unwrap(content[entry])
    require(
        any("self_energies" in str(key) for key in content) and any("aev_computer" in str(key) for key in content),
        "it is not a whole TorchANI model's state dict. ani_engine and training checkpoints lack the features' "
        "constants or the self energies: load it into a TorchANI 2 model and call ml_ani.export(model, path)",
    )
    for key, value in content.items():
        require(isinstance(key, str) and isinstance(value, np.ndarray), f"its entry {key!r} is not a tensor")
    return content


def _sort_tensors(tensors: dict[str, Array]) -> tuple[dict[str, Array], dict[int, dict[str, Layers]]]:
    def ending(pattern: str, key: str) -> re.Match[str] | None:
        return re.search(rf"(?:^|\.){pattern}$", key)

    constants: dict[str, Array] = {}
    members: dict[int, dict[str, Layers]] = {}
    for key, tensor in tensors.items():
        if match := ending(LAYER_KEY, key):
            member, symbol, position, name = match.groups()
            layers = members.setdefault(int(member or 0), {}).setdefault(symbol, {})
            place = layers.setdefault(FINAL_LAYER if position == "final_layer" else int(position), {})
        elif name := next((name for name, pattern in CONSTANT_KEYS.items() if ending(pattern, key)), ""):
            place = constants
        elif ending(DERIVED_KEY, key):
            continue
        else:
            what = next((what for pattern, what in REFUSED_KEYS.items() if re.search(pattern, key)), "a custom module")
            raise unsupported(f"{what} ({key})")
        # Some versions store one module under two names.
        if name in place and not np.array_equal(place[name], tensor):
            raise unsupported(f"a second set of networks or constants ({key})")
        place[name] = tensor
    for name in CONSTANT_KEYS:
        optional = name == "element indices" or (name.startswith("repulsion") and not _has_repulsion(constants))
        require(name in constants or optional, f"it lacks the {name}")
    return constants, members


def _has_repulsion(constants: dict[str, Array]) -> bool:
    return any(name.startswith("repulsion") for name in constants)


def _network(layers: Layers) -> Network:
    network = []
    for _, parts in sorted(layers.items()):
        require("weight" in parts and parts["weight"].ndim == 2, "a layer has no matrix of weights")
        network.append(make_layer(parts["weight"][np.newaxis], parts["bias"][np.newaxis] if "bias" in parts else None))
    return network


def _implied_cutoff(shifts: Array) -> float | None:
    """TorchANI spaces shifts evenly, up to one step short of the cutoff."""
    values = shifts.ravel().tolist()
    return round(values[-1] + (values[-1] - values[0]) / (len(values) - 1), 3) if len(values) > 1 else None


def _complete(given: Architecture, constants: dict[str, Array], networks: dict[str, Network]) -> dict[str, Any]:
    """A wrong guess would give plausible, wrong forces, so guesses are only ever suggested."""
    biased = next(iter(networks.values()))[0].biases is not None
    likely: dict[str, Any] = {
        "radial_cutoff": _implied_cutoff(constants["radial shifts"]),
        "angular_cutoff": _implied_cutoff(constants["angular shifts"]),
        "cutoff_shape": "cosine" if biased else "smooth",
        "activation": "celu" if biased else "gelu",
    }
    if _has_repulsion(constants):
        likely["repulsion_cutoff"] = likely["radial_cutoff"]
    _refuse_r2s(list(networks), likely)
    settings = {key: value for key, value in asdict(given).items() if value is not None}
    if entry := published.with_weights(networks):
        stated = (published.named(given.like).architecture if given.like else {}) | settings
        for key, value in entry.architecture.items():
            require(stated.get(key, value) == value, f"it holds {_having(entry, key)}; leave out the options")
        settings = entry.architecture | stated
    elif given.like:
        entry = published.named(given.like)
        settings = entry.architecture | settings
        for key, value in entry.architecture.items():
            require(
                settings[key] != value or likely.get(key) in (value, None),
                f"it does not look like {_having(entry, key)}; leave out --like, and the likely options are printed",
            )
    missing = [_option(key, value or "ANGSTROM") for key, value in likely.items() if key not in settings]
    repulsion = (
        "Its repulsion is given the features' cutoff function: if it has another, or none, load the model in TorchANI "
        "and call ml_ani.export(model, path) instead. "
    )
    require(
        not missing,
        "a state dict holds no cutoffs or activation. Give --like NAME if it has a published model's, or state them. "
        f"{repulsion if _has_repulsion(constants) else ''}"
        f"Check these likely values against the training script: {' '.join(missing)}",
    )
    return settings


def _having(entry: published.Published, key: str) -> str:
    return f"{entry.name}, whose {key.replace('_', ' ')} is {entry.architecture[key]}"


def _refuse_r2s(elements: list[str], likely: dict[str, Any]) -> None:
    """No options describe ANI-r2s, and its state dict does not show that."""
    require(
        (elements, likely.get("repulsion_cutoff"), likely["activation"]) != (R2S_ELEMENTS, 5.1, "gelu"),
        "it looks like ANI-r2s, whose repulsion has no cutoff function, and the native engines lack that. Load it in "
        'TorchANI, set model.potentials["repulsion_xtb"].cutoff = 5.1, and write it for pair_style ani/torch with '
        "ml_ani.torchscript.export_torchani(model, path). For a model of your own, try ml_ani.export(model, path)",
    )


def _option(key: str, value: object) -> str:
    return f"--{key.replace('_', '-')} {value}"


def _assemble(networks: dict[str, Network], constants: dict[str, Array], settings: dict[str, Any]) -> Model:
    one = {name: rounded_one(name, constants[name]) for name in ("radial eta", "angular eta", "zeta")}
    grid = {name: rounded(constants[name]) for name in ("radial shifts", "angular shifts", "sections")}
    shape = settings["cutoff_shape"]
    radial = Radial(settings["radial_cutoff"], shape, one["radial eta"], grid["radial shifts"])
    angular = Angular(
        settings["angular_cutoff"], shape, one["angular eta"], one["zeta"], grid["angular shifts"], grid["sections"]
    )
    energies = constants["self energies"].astype(float).ravel().tolist()
    model = Model(networks, energies, radial, angular, activation=settings["activation"])
    if _has_repulsion(constants):
        tables = (constants[f"repulsion {name}"] for name in ("charges", "decays", "powers"))
        model.repulsion = from_atomic_units(settings["repulsion_cutoff"], shape, *tables)
    return model

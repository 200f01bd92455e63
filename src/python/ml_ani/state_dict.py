"""TorchANI state dicts, with old or new key names. They hold no cutoffs and no activation."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from . import published
from .charges import like_mbis
from .dispersion import TORCHANI_CUTOFF, Tables, from_tables, functional_named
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
    symbols_of,
    unshare,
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
    "dispersion C6": "precalc_coeff6",
    "dispersion first references": "precalc_coordnums_a",
    "dispersion second references": "precalc_coordnums_b",
    "dispersion products": "sqrt_charge_ab",
    "dispersion damping radii": r"_?damp_fn(_[68])?\.cutoff_radii",
    "dispersion radii": "covalent_radii",
}
OPTIONAL_TERMS = ("repulsion", "dispersion")
MEMBER_KEY = r"neural_networks\.(?:members\.)?(?:(\d+)\.)?"
SHARED = "network"  # stands for the element in a SingleNN
NETWORK_KEY = rf"(?:atomics\.)?([A-Z][a-z]?|{SHARED})\.(?:layers\.)?(\d+|final_layer)\.(weight|bias)"
EMBEDDING_KEY = r"embed\.(?:embed\.weight|one_hot)"
DERIVED_KEY = r"(triu_index|default_cell|default_shifts|atomic_numbers|_?conv_tensor|dummy_buffer)"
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
    repulsion_shape: str | None = None  # by default the features'
    functional: str | None = None  # of the dispersion
    dispersion_cutoff: float | None = None
    like: str | None = None  # a published model that supplies the rest


@dataclass
class _Parts:
    constants: dict[str, Array] = field(default_factory=dict)
    members: dict[int, dict[str, Layers]] = field(default_factory=dict)  # then by element
    embeddings: dict[str, Array] = field(default_factory=dict)  # by member
    charges: dict[str, Layers] = field(default_factory=dict)


def to_model(content: object, given: Architecture) -> Model:
    parts = _sort_tensors(_unwrap(content))
    constants, members = parts.constants, parts.members
    for name in CONSTANT_KEYS:
        term = name.split()[0]
        optional = name == "element indices" or (term in OPTIONAL_TERMS and not _has(term, constants))
        require(name in constants or optional, f"it lacks the {name}")
    require(sorted(members) == list(range(len(members))), "its members are not numbered from 0 without a gap")
    networks = join_members([_member(parts, index) for index in sorted(members)])
    if "element indices" in constants:
        require_element_order(list(networks), numbers_by_index(constants["element indices"].ravel()))
    require(
        not parts.charges or published.key_of(given.like or "") == "animbis",
        "a state dict does not say how its charges are normalised. Load the model in TorchANI and call "
        "ml_ani.export(model, path). Only ANI-mbis itself converts, with --like animbis",
    )
    model = _assemble(networks, constants, _complete(given, constants, networks))
    if parts.charges:
        model.charges = like_mbis(_networks(parts.charges), model.elements)
    return model


def to_charge_networks(content: object) -> dict[str, Network]:
    """From the state dict of those networks alone, which is how ANI-mbis is published."""
    if not isinstance(content, dict) or not all(re.fullmatch(NETWORK_KEY, str(key)) for key in content):
        raise ModelError("it is not the state dict of charge networks alone; use `ml-ani convert` for a whole model")
    _require_tensors(content)
    return _networks(_sort_tensors({f"charge_networks.{key}": tensor for key, tensor in content.items()}).charges)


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
    _require_tensors(content)
    return content


def _require_tensors(content: dict[Any, Any]) -> None:
    for key, value in content.items():
        require(isinstance(key, str) and isinstance(value, np.ndarray), f"its entry {key!r} is not a tensor")


def _sort_tensors(tensors: dict[str, Array]) -> _Parts:
    def ending(pattern: str, key: str) -> re.Match[str] | None:
        return re.search(rf"(?:^|\.){pattern}$", key)

    def layer(networks: dict[str, Layers], symbol: str, position: str) -> dict[str, Array]:
        index = FINAL_LAYER if position == "final_layer" else int(position)
        return networks.setdefault(symbol, {}).setdefault(index, {})

    parts = _Parts()
    for key, tensor in tensors.items():
        if match := ending(MEMBER_KEY + NETWORK_KEY, key):
            member, symbol, position, name = match.groups()
            place = layer(parts.members.setdefault(int(member or 0), {}), symbol, position)
        elif match := ending(rf"charge_networks\.{NETWORK_KEY}", key):
            symbol, position, name = match.groups()
            place = layer(parts.charges, symbol, position)
        elif match := ending(MEMBER_KEY + EMBEDDING_KEY, key):
            place, name = parts.embeddings, match[1] or "0"
        elif name := next((name for name, pattern in CONSTANT_KEYS.items() if ending(pattern, key)), ""):
            place = parts.constants
        elif ending(DERIVED_KEY, key):
            continue
        else:
            raise unsupported(f"a custom module ({key})")
        # Some versions store one module under two names.
        if name in place and not np.array_equal(place[name], tensor):
            raise unsupported(f"a second set of networks or constants ({key})")
        place[name] = tensor
    return parts


def _has(term: str, constants: dict[str, Array]) -> bool:
    return any(name.startswith(term) for name in constants)


def _member(parts: _Parts, index: int) -> dict[str, Network]:
    networks, embedding = _networks(parts.members[index]), parts.embeddings.get(str(index))
    if SHARED not in networks and embedding is None:
        return networks
    require(list(networks) == [SHARED], "it mixes a shared network with those of single elements")
    require("element indices" in parts.constants, "it does not say which elements share its network")
    elements = symbols_of(numbers_by_index(parts.constants["element indices"].ravel()))
    return unshare(networks[SHARED], embedding, elements)


def _networks(by_element: dict[str, Layers]) -> dict[str, Network]:
    return {symbol: _network(layers) for symbol, layers in by_element.items()}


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
    biased = next(iter(networks.values()))[-1].biases is not None
    likely: dict[str, Any] = {
        "radial_cutoff": _implied_cutoff(constants["radial shifts"]),
        "angular_cutoff": _implied_cutoff(constants["angular shifts"]),
        "cutoff_shape": "cosine" if biased else "smooth",
        "activation": "celu" if biased else "gelu",
    }
    if _has("repulsion", constants):
        likely["repulsion_cutoff"] = likely["radial_cutoff"]
    looks_like_r2s = (list(networks), likely.get("repulsion_cutoff"), biased) == (R2S_ELEMENTS, 5.1, False)
    if looks_like_r2s:
        likely["repulsion_shape"] = "none"
    if _has("dispersion", constants):
        likely |= {"functional": None, "dispersion_cutoff": TORCHANI_CUTOFF}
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
    missing = [_option(key, value) for key, value in likely.items() if key not in settings]
    advice = ""
    if looks_like_r2s:
        advice = "It looks like ANI-r2s, whose repulsion has no cutoff function. "
    elif _has("repulsion", constants):
        advice = "Its repulsion is given the features' cutoff function, unless you state a repulsion shape. "
    require(
        not missing,
        "a state dict holds no cutoffs or activation. Give --like NAME if it has a published model's, or state them. "
        f"{advice}Check these likely values against the training script: {' '.join(missing)}",
    )
    return settings


def _having(entry: published.Published, key: str) -> str:
    return f"{entry.name}, whose {key.replace('_', ' ')} is {entry.architecture[key]}"


def _option(key: str, value: object) -> str:
    placeholder = "NAME" if key == "functional" else "ANGSTROM"
    return f"--{key.replace('_', '-')} {value or placeholder}"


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
    if _has("repulsion", constants):
        tables = (constants[f"repulsion {name}"] for name in ("charges", "decays", "powers"))
        model.repulsion = from_atomic_units(
            settings["repulsion_cutoff"], settings.get("repulsion_shape", shape), *tables
        )
    if _has("dispersion", constants):
        d3 = Tables(*(constants[name] for name in CONSTANT_KEYS if name.startswith("dispersion")))
        model.dispersion = from_tables(
            settings["dispersion_cutoff"], shape, functional_named(settings["functional"]), d3
        )
    return model

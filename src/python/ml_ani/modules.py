"""A TorchANI 2 model as a tree of modules, whether live or read from a TorchScript archive."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .charges import second_outputs
from .dispersion import Functional, Tables, from_tables
from .errors import ModelError, require, unsupported
from .model import (
    Angular,
    Charges,
    Dispersion,
    Layer,
    Model,
    Network,
    Radial,
    Repulsion,
    join_members,
    make_layer,
    numbers_by_index,
    require_element_order,
    rounded,
    rounded_one,
    symbols_of,
    unshare,
)
from .repulsion import from_atomic_units, has_died_out

PLAIN_NAMES = {"MergedChargesNNPotential": "charges from the energy's own networks"}
D3_CONSTANTS = {"_k1": 16, "_k2": 4 / 3, "_k3": 4, "_eps": 1e-35}


@dataclass
class Module:
    kind: str
    fields: dict[str, Any]  # attributes, arrays and child modules

    def __getitem__(self, key: str) -> Any:
        require(key in self.fields, f"its {self.kind} has no '{key}', so it is not from TorchANI 2")
        return self.fields[key]

    def children(self) -> dict[str, "Module"]:
        return {key: value for key, value in self.fields.items() if isinstance(value, Module)}

    def expect(self, role: str, *kinds: str) -> "Module":
        if self.kind not in kinds:
            raise unsupported(f"{PLAIN_NAMES.get(self.kind, 'the ' + role)} ({self.kind})")
        return self


def kind_of(python_module: str, name: str) -> str:
    """The bare name for PyTorch's and TorchANI's classes only, so that no custom class can pass for one."""
    return name if python_module.partition(".")[0] in ("torch", "torchani") else f"{python_module or 'script'}.{name}"


def to_model(root: Module) -> Model:
    if root.fields.keys() & {"use_cuaev", "use_fullnbr", "dummy_buffer"}:
        return _from_lammps_ani(root)
    if root.kind in ("BuiltinModel", "BuiltinEnsemble"):
        raise ModelError("it is a model of TorchANI 2.2 or older; save its state_dict() and convert that")
    if root.kind == "Sequential":
        return _from_pipeline(list(root.children().values()))
    for name, child in root.children().items():
        require(
            child.kind not in ("ANI", "ANIq"),
            f"it is a {root.kind} around the TorchANI model '{name}'. If that alone gives the energy, export it",
        )
    root.expect("model class", "ANI", "ANIq")
    potentials = {name: module for name, module in root["potentials"].children().items() if module["_enabled"]}
    require("nnp" in potentials, "its networks are switched off")
    nnp = potentials.pop("nnp").expect("potential", "NNPotential", "SeparateChargesNNPotential")
    model = _assemble(nnp["aev_computer"], nnp["neural_networks"], root["energy_shifter"], list(potentials.values()))
    require_element_order(model.elements, root["atomic_numbers"])
    if nnp.kind == "SeparateChargesNNPotential":
        model.charges = _charges(nnp["charge_networks"], nnp["charge_normalizer"], model.elements)
    return model


def _from_pipeline(steps: list[Module]) -> Model:
    """Sequential(features, networks, self energies), as older training scripts build it."""
    converter = steps.pop(0) if steps and steps[0].kind == "SpeciesConverter" else None
    require(
        len(steps) in (2, 3) and steps[0].kind == "AEVComputer",
        f"it is a Sequential of {', '.join(step.kind for step in steps)}. Export a TorchANI model, or a Sequential of "
        "an AEVComputer, the networks and perhaps an EnergyShifter",
    )
    model = _assemble(steps[0], steps[1], steps[2] if steps[2:] else None, [])
    if converter:
        require_element_order(model.elements, numbers_by_index(converter["conv_tensor"]))
    return model


def _from_lammps_ani(root: Module) -> Model:
    features = root["aev_computer"]
    require(
        "radial" in features.fields and "atomic_numbers" in root["energy_shifter"].fields,
        "it has an older lammps-ani layout, from before TorchANI 2; export it again with a current lammps-ani, "
        "or use `ml-ani download` for a published model",
    )
    if not root.kind.endswith(".LammpsANI"):
        raise unsupported(f"the custom lammps-ani module {root.kind}")
    extras = [root["rep_calc"]] if root["use_repulsion"] else []
    return _assemble(features, root["neural_networks"], root["energy_shifter"], extras)


def _assemble(features: Module, container: Module, shifter: Module | None, extras: list[Module]) -> Model:
    features.expect("features", "AEVComputer")
    members = _members(container)
    networks = join_members([_networks(member) for member in members])
    activations = {activation for member in members for activation in _activations(member)}
    if len(activations) != 1:
        raise unsupported("networks that differ in their activation")
    activation, alpha = activations.pop()
    energies = _self_energies(shifter, list(networks)) if shifter else [0.0] * len(networks)
    model = Model(
        networks, energies, _radial(features["radial"]), _angular(features["angular"]), None, activation, alpha
    )
    for extra in extras:
        if extra.kind == "TwoBodyDispersionD3" and not model.dispersion:
            model.dispersion = _dispersion(extra, model)
        elif extra.kind == "RepulsionXTB" and not model.repulsion:
            model.repulsion = _repulsion(extra, model)
        else:
            extra.expect("potential", "RepulsionXTB", "TwoBodyDispersionD3")
            raise unsupported(f"a second {extra.kind}")
    return model


def _self_energies(shifter: Module, elements: list[str]) -> list[float]:
    shifter.expect("self energies", "SelfEnergy", "EnergyShifter")
    if shifter.kind == "SelfEnergy":
        require_element_order(elements, shifter["atomic_numbers"])
    elif shifter["fit_intercept"]:
        raise ModelError("its EnergyShifter adds an intercept for each system; leave that out, which changes no force")
    return list(shifter["self_energies"].tolist()) if shifter.fields.get("_enabled", True) else [0.0] * len(elements)


def _cutoff(term: Module) -> tuple[float, str]:
    function = term["cutoff_fn"].expect("cutoff function", "CutoffCosine", "CutoffSmooth")
    if function.kind == "CutoffCosine":
        return float(term["cutoff"]), "cosine"
    if function["order"] != 2 or function["eps"] > 1e-3:  # a smaller eps acts only where exp() has underflowed
        raise unsupported(f"the smooth cutoff of order {function['order']} and eps {function['eps']}")
    return float(term["cutoff"]), "smooth"


def _radial(term: Module) -> Radial:
    term.expect("radial term", "ANIRadial")
    return Radial(*_cutoff(term), rounded_one("eta", term["eta"]), rounded(term["shifts"]))


def _angular(term: Module) -> Angular:
    term.expect("angular term", "ANIAngular")
    eta, zeta = rounded_one("eta", term["eta"]), rounded_one("zeta", term["zeta"])
    return Angular(*_cutoff(term), eta, zeta, rounded(term["shifts"]), rounded(term["sections"]))


def _pair_cutoff(term: Module) -> tuple[float, str]:
    return (float(term["cutoff"]), "none") if term["cutoff_fn"].kind == "CutoffDummy" else _cutoff(term)


def _repulsion(term: Module, model: Model) -> Repulsion:
    """One with no cutoff function is cut where the features end, if nothing is left of it there."""
    require_element_order(model.elements, term["atomic_numbers"])
    cutoff, shape = _pair_cutoff(term)
    reach = min(cutoff, model.radial.cutoff)
    repulsion = from_atomic_units(reach, shape, term["y_ab"], term["sqrt_alpha_ab"], term["k_rep_ab"])
    if cutoff > reach and not (shape == "none" and has_died_out(repulsion)):
        raise unsupported(f"a repulsion that reaches past the radial cutoff, to {cutoff}")
    return repulsion


def _dispersion(term: Module, model: Model) -> Dispersion:
    require_element_order(model.elements, term["atomic_numbers"])
    require(math.isfinite(term["cutoff"]), "its dispersion has no cutoff; give it one, such as 8 angstrom")
    if any(term[name] != value for name, value in D3_CONSTANTS.items()):
        raise unsupported("a dispersion with other constants than D3's")
    damping = term["_damp_fn"].expect("damping", "BeckeJohnsonDamp")
    references = term["precalc_coordnums_a"], term["precalc_coordnums_b"]
    tables = Tables(
        term["precalc_coeff6"], *references, term["sqrt_charge_ab"], damping["cutoff_radii"], term["covalent_radii"]
    )
    functional = Functional(term["_s6"], term["_s8"], damping["_a1"], damping["_a2"])
    return from_tables(*_pair_cutoff(term), functional, tables)


def _charges(container: Module, normalizer: Module, elements: list[str]) -> Charges:
    container.expect("charge networks", "ANINetworks", "_ANINetworksDiscardFirstScalar")
    normalizer.expect("charge normalizer", "ChargeNormalizer")
    if not normalizer["scale_weights_by_charges_squared"]:
        raise unsupported("a charge normalizer whose weights are not scaled by the charges squared")
    if any(name != "gelu" for name, _ in _activations(container)):
        raise unsupported("charge networks without GELU")
    require_element_order(elements, normalizer["atomic_numbers"])
    networks = _networks(container)
    networks = networks if container.kind == "ANINetworks" else second_outputs(networks)
    return Charges(networks, normalizer["weights"].tolist())


def _members(container: Module) -> list[Module]:
    """The active ones. A BmmEnsemble counts as one, whose layers are already stacked."""
    container.expect("network container", "Ensemble", "BmmEnsemble", "ANINetworks", "ANIModel", "SingleNN")
    if container.kind != "Ensemble":
        return [container]
    members = container["members"].children().values()
    active = [member for index, member in enumerate(members) if index in container["active_members_idxs"]]
    return [member.expect("member", "ANINetworks", "ANIModel", "SingleNN") for member in active]


def _networks(member: Module) -> dict[str, Network]:
    if member.kind != "SingleNN":
        return {symbol: _network(atomic) for symbol, atomic in member["atomics"].children().items()}
    embedding = None
    if member["do_embedding"]:
        embed = member["embed"].expect("embedding", "AtomicEmbedding", "AtomicOneHot")
        is_learned = embed.kind == "AtomicEmbedding"
        embedding = embed["embed"].expect("embedding", "Embedding")["weight"] if is_learned else embed["one_hot"]
    return unshare(_network(member["network"]), embedding, symbols_of(member["atomic_numbers"]))


def _activations(member: Module) -> list[tuple[str, float]]:
    atomics = [member["network"]] if member.kind == "SingleNN" else member["atomics"].children().values()
    return [_activation(atomic["activation"]) for atomic in atomics]


def _network(atomic: Module) -> Network:
    atomic.expect("network", "AtomicNetwork", "BmmAtomicNetwork")
    return [_layer(linear) for linear in [*atomic["layers"].children().values(), atomic["final_layer"]]]


def _layer(linear: Module) -> Layer:
    linear.expect("layer", "Linear", "BmmLinear")
    if linear.kind == "BmmLinear":  # [member, in, out]; without a bias it holds a dummy one
        return make_layer(linear["weight"].swapaxes(1, 2), linear["bias"][:, 0] if linear["_beta"] else None)
    bias = linear.fields.get("bias")
    return make_layer(linear["weight"][np.newaxis], None if bias is None else bias[np.newaxis])


def _activation(module: Module) -> tuple[str, float]:
    module.expect("activation", "TightCELU", "CELU", "GELU")
    if module.kind == "GELU":
        if module["approximate"] != "none":
            raise unsupported(f"GELU's {module['approximate']} approximation")
        return "gelu", Model.celu_alpha
    return "celu", float(module["alpha"]) if module.kind == "CELU" else 0.1

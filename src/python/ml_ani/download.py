"""Getting a published model from the hub, or from a file fetched by hand, and making sure that it is that model."""

from pathlib import Path
from typing import Any

import numpy as np

from . import archive, published, sources, state_dict
from .charges import like_mbis
from .errors import ModelError, require, within
from .model import Model, Network
from .published import Published
from .state_dict import Architecture
from .validate import validate


def fetch(entry: Published) -> Model:
    path = _fetch_file(entry, again=False)
    base = _base_of(entry)
    try:
        return _read(entry, path, base)
    except ModelError:  # the hub's client would offer the same damaged copy for ever
        return _read(entry, _fetch_file(entry, again=True), base)


def read(entry: Published, path: Path) -> Model:
    return _read(entry, path, _base_of(entry))


def installed_path(entry: Published) -> Path:
    return sources.download_folder() / f"{entry.key}.safetensors"


def _base_of(entry: Published) -> Model | None:
    """The model to which the file adds charges, from an earlier download if there is one."""
    if not entry.base:
        return None
    base = published.named(entry.base)
    if not installed_path(base).exists():
        return fetch(base)
    model = sources.read(installed_path(base), Architecture())
    require(
        published.with_weights(model.networks) == base and not (model.repulsion or model.dispersion),
        f"{installed_path(base)} is not {base.name} as published; replace it with `ml-ani download {base.key}`",
    )
    return model


def _read(entry: Published, path: Path, base: Model | None) -> Model:
    model = base or sources.read(path, Architecture(like=entry.key))
    with within(path):
        if base:
            path.stat()  # a missing file is not a damaged one
            base.charges = like_mbis(state_dict.to_charge_networks(archive.load(path)), base.elements)
            validate(base)
            difference = _first_difference(_network_outline(base.charges.networks), entry)
        elif entry.weights_checksum:
            difference = "" if published.with_weights(model.networks) == entry else "weights"
        else:
            difference = _first_difference(_outline(model), entry)
        require(not difference, f"it does not hold the {difference} of {entry.name}; use `ml-ani convert` for it")
    model.name, model.citation = entry.name, (base.citation if base else "") + entry.citation
    return model


def _network_outline(networks: dict[str, Network]) -> dict[str, Any]:
    layers = [layer for network in networks.values() for layer in network]
    return {
        "layer widths": [layer.weights.shape[1] for layer in layers],
        "bias count": [sum(layer.biases is not None for layer in layers)],
    }


def _outline(model: Model) -> dict[str, Any]:
    """What tells a model from others where its weights are not on record."""
    radial, angular = model.radial, model.angular
    return {
        "atomic numbers": model.atomic_numbers,
        "member count": [model.member_count],
        **_network_outline(model.networks),
        "repulsion": [model.repulsion is not None],
        "dispersion": [model.dispersion is not None],
        "charges": [model.charges is not None],
        "radial features": [radial.eta, radial.shifts[0], len(radial.shifts)],
        "angular features": [angular.eta, angular.zeta, angular.shifts[0], len(angular.shifts), len(angular.sections)],
        "self energies": model.self_energies,
    }


def _first_difference(outline: dict[str, Any], entry: Published) -> str:
    for part, values in outline.items():
        expected = entry.outline[part]
        if np.shape(values) != np.shape(expected) or not np.allclose(values, expected, rtol=1e-6, atol=0):
            return part
    return ""


def _fetch_file(entry: Published, again: bool) -> Path:
    from huggingface_hub import hf_hub_download  # slow to import

    try:
        return Path(hf_hub_download(entry.repository, entry.file, force_download=again))
    except Exception as error:  # the client's errors share no base class
        reason = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ModelError(
            f"cannot download {entry.name}{', whose copy in the cache is unusable' if again else ''} ({reason})\n"
            f"Fetch {entry.page}/resolve/main/{entry.file} on a machine that can, then convert it with:\n"
            f"  ml-ani download {entry.key} --from {entry.file}"
        ) from None

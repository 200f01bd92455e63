"""Getting a published model from the hub, or from a file fetched by hand, and making sure that it is that model."""

from pathlib import Path

import numpy as np

from . import published, sources
from .errors import ModelError, require, within
from .model import Model
from .published import Published
from .state_dict import Architecture


def fetch(entry: Published) -> Model:
    path = _fetch_file(entry, again=False)
    try:
        return read(entry, path)
    except ModelError:  # the hub's client would offer the same damaged copy for ever
        return read(entry, _fetch_file(entry, again=True))


def read(entry: Published, path: Path) -> Model:
    model = sources.read(path, Architecture(like=entry.key))
    with within(path):
        difference = _difference(model, entry)
        require(not difference, f"it does not hold the {difference} of {entry.name}; use `ml-ani convert` for it")
    model.name, model.citation = entry.name, entry.citation
    return model


def _difference(model: Model, entry: Published) -> str:
    """What tells this model from the published one: its weights or, where those are not on record, its outline."""
    if entry.weights_checksum:
        return "" if published.with_weights(model.networks) == entry else "weights"
    radial, angular = model.radial, model.angular
    layers = [layer for network in model.networks.values() for layer in network]
    outline = {
        "atomic numbers": model.atomic_numbers,
        "member count": [model.member_count],
        "layer widths": [layer.weights.shape[1] for layer in layers],
        "bias count": [sum(layer.biases is not None for layer in layers)],
        "repulsion": [model.repulsion is not None],
        "radial features": [radial.eta, radial.shifts[0], len(radial.shifts)],
        "angular features": [angular.eta, angular.zeta, angular.shifts[0], len(angular.shifts), len(angular.sections)],
        "self energies": model.self_energies,
    }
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

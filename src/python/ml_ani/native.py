"""The native format: constants in the metadata, and each layer's tensors stacked over the members."""

import json
import os
import struct
from dataclasses import asdict
from pathlib import Path
from typing import Any

from . import limits
from .checksum import checksum
from .errors import FETCH_AGAIN, ModelError, require, within
from .model import Angular, Array, Layer, Model, Network, Radial, Repulsion
from .validate import validate

FORMAT = "ml-ani"
VERSION = "1"


def write(model: Model, path: Path, source_checksum: str = "") -> None:
    validate(model)
    pieces = _serialize(model, source_checksum)
    size = sum(len(piece) for piece in pieces)
    require(size <= limits.MODEL_BYTES, f"the model's {size} bytes are over the limit of {limits.MODEL_BYTES}")
    replace_file(path, pieces)


def replace_file(path: Path, pieces: list[bytes]) -> None:
    """Replaces the file only once all of the new one is on disk."""
    with within(f"cannot write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.parent / f".{path.name}.{os.urandom(4).hex()}"
        try:
            with draft.open("xb") as file:
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def read(path: Path) -> Model:
    metadata, tensors = load(path)
    require(metadata.get("format") == FORMAT, "it is a safetensors file but not an ML-ANI model")
    version = metadata.get("format_version")
    require(version == VERSION, f"it has format version '{version}' and this tool reads {VERSION}; update ml-ani")
    try:
        model = _from_parts(json.loads(metadata["constants"]), tensors)
        validate(model)
        actual = checksum(model)
    except ModelError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError, struct.error) as error:
        raise ModelError(f"its constants are damaged, or from a newer ML-ANI ({error})") from None
    recorded = metadata.get("checksum", actual)
    require(recorded == actual, f"it is damaged, with checksum {actual} where it records {recorded}; {FETCH_AGAIN}")
    model.name, model.citation = metadata.get("name", ""), metadata.get("citation", "")
    return model


def load(path: Path) -> tuple[dict[str, str], dict[str, Array]]:
    """Any safetensors file's metadata and tensors."""
    from safetensors import SafetensorError, safe_open  # here, so that export() needs only numpy

    try:
        with safe_open(path, framework="numpy") as file:
            return file.metadata() or {}, {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, TypeError) as error:
        raise ModelError(f"it is truncated or damaged; {FETCH_AGAIN} ({error})") from None


def _from_parts(constants: dict[str, Any], tensors: dict[str, Array]) -> Model:
    require(all(tensor.dtype == "float32" for tensor in tensors.values()), "its tensors must all be F32")
    networks = {element: _take_network(tensors, element) for element in constants.pop("elements")}
    require(not tensors, f"tensor {next(iter(tensors), '')} belongs to no layer; convert the model again")
    kinds = {"radial": Radial, "angular": Angular, "repulsion": Repulsion}
    terms = {key: kind(**constants.pop(key)) for key, kind in kinds.items() if key in constants}
    return Model(networks, **terms, **constants)


def _take_network(tensors: dict[str, Array], element: str) -> Network:
    network: Network = []
    while (prefix := f"{element}.{len(network)}") + ".weight" in tensors:
        network.append(Layer(tensors.pop(prefix + ".weight"), tensors.pop(prefix + ".bias", None)))
    return network


def _json(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def _constants(model: Model) -> dict[str, object]:
    constants: dict[str, object] = {
        "elements": model.elements,
        "self_energies": model.self_energies,
        "radial": asdict(model.radial),
        "angular": asdict(model.angular),
        "activation": model.activation,
    }
    if model.activation == "celu":
        constants["celu_alpha"] = model.celu_alpha
    if model.repulsion:
        constants["repulsion"] = asdict(model.repulsion)
    return constants


def _serialize(model: Model, source_checksum: str) -> list[bytes]:
    """The safetensors library would order the metadata at random; here one model always gives the same bytes."""
    metadata = {
        "format": FORMAT,
        "format_version": VERSION,
        "constants": _json(_constants(model)),
        "checksum": checksum(model),
        "name": model.name,
        "citation": model.citation,
    }
    if source_checksum:
        metadata["source_checksum"] = source_checksum
    entries: dict[str, object] = {"__metadata__": metadata}
    data, end = [], 0
    for element, network in model.networks.items():
        for index, layer in enumerate(network):
            for part, values in (("weight", layer.weights), ("bias", layer.biases)):
                if values is not None:
                    data.append(values.astype("<f4").tobytes())
                    offsets = [end, end := end + len(data[-1])]
                    entry = {"dtype": "F32", "shape": values.shape, "data_offsets": offsets}
                    entries[f"{element}.{index}.{part}"] = entry
    header = _json(entries).encode(errors="replace")
    header += b" " * (-len(header) % 8)
    return [struct.pack("<Q", len(header)), header, *data]

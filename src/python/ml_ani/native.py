"""The native format: constants in the metadata, and each layer's tensors stacked over the members."""

import json
import struct
from pathlib import Path

from . import constants_json, limits
from .checksum import checksum
from .errors import FETCH_AGAIN, ModelError, require, within
from .model import Array, Layer, Model, Network
from .output import FilePath, replace_file
from .self_energies import require_plausible
from .validate import validate

FORMAT = "ml-ani"
VERSIONS = ("1", "2")
CHARGE_PREFIX = "charges."


def write(model: Model, path: FilePath, source_checksum: str = "") -> None:
    validate(model)
    pieces = _serialize(model, source_checksum)
    size = sum(len(piece) for piece in pieces)
    require(size <= limits.MODEL_BYTES, f"the model's {size} bytes are over the limit of {limits.MODEL_BYTES}")
    replace_file(path, pieces)


def read(path: Path) -> Model:
    metadata, tensors = load(path)
    require(metadata.get("format") == FORMAT, "it is a safetensors file but not an ML-ANI model")
    version = metadata.get("format_version")
    require(version in VERSIONS, f"it has format version '{version}' and this tool reads 1 and 2; update ML-ANI")
    with within("its constants"):
        model = constants_json.from_text(metadata.get("constants", ""))
    model.networks = {element: _take_network(tensors, element) for element in model.elements}
    if model.charges:
        model.charges.networks = {symbol: _take_network(tensors, CHARGE_PREFIX + symbol) for symbol in model.elements}
    require(not tensors, f"tensor {next(iter(tensors), '')} belongs to no layer; convert the model again")
    validate(model)
    if "checksum" in metadata:
        actual, recorded = checksum(model), metadata["checksum"]
        require(recorded == actual, f"it is damaged, with checksum {actual} where it records {recorded}; {FETCH_AGAIN}")
    else:  # edited by hand; what a release wrote must always open
        require_plausible(model)
    model.name, model.citation = metadata.get("name", ""), metadata.get("citation", "")
    return model


def load(path: Path) -> tuple[dict[str, str], dict[str, Array]]:
    """A safetensors file's metadata and tensors."""
    from safetensors import SafetensorError, safe_open  # here, so that export() needs only numpy

    with path.open("rb") as start:
        size = int.from_bytes(start.read(8), "little")
        require(size <= limits.HEADER_BYTES, f"its header of {size} bytes is over the limit of {limits.HEADER_BYTES}")
        header = start.read(size)
    try:
        require(_depth(json.loads(header)) <= limits.NESTING, f"its header is nested deeper than {limits.NESTING}")
        with safe_open(path, framework="numpy") as file:
            names = file.keys()
            for name in names:
                kind = file.get_slice(name).get_dtype()
                require(kind == "F32", f"tensor {name} is {kind}; it must be F32")
            return file.metadata() or {}, {name: file.get_tensor(name) for name in names}
    except ModelError:
        raise
    except (SafetensorError, ValueError, RecursionError) as error:
        raise ModelError(f"it is truncated or damaged; {FETCH_AGAIN} ({error})") from None


def _depth(value: object) -> int:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return max((1 + _depth(item) for item in items), default=0)


def _take_network(tensors: dict[str, Array], element: str) -> Network:
    network: Network = []
    while (prefix := f"{element}.{len(network)}") + ".weight" in tensors:
        network.append(Layer(tensors.pop(prefix + ".weight"), tensors.pop(prefix + ".bias", None)))
        require(network[-1].weights.ndim == 3, f"tensor {prefix}.weight has {network[-1].weights.ndim} axes, not 3")
    require(network, f"tensor {element}.0.weight is missing; convert the model again")
    return network


def _json(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def _version(model: Model) -> str:
    """The oldest that holds the model, so that an earlier release opens it if it can."""
    ends_in_a_step = model.repulsion and model.repulsion.cutoff_shape == "none"
    return "2" if model.dispersion or model.charges or ends_in_a_step else "1"


def _serialize(model: Model, source_checksum: str) -> list[bytes]:
    """The safetensors library would order the metadata at random; here one model always gives the same bytes."""
    metadata = {
        "format": FORMAT,
        "format_version": _version(model),
        "constants": _json(constants_json.to_object(model)),
        "checksum": checksum(model),
        "name": model.name,
        "citation": model.citation,
    }
    if source_checksum:
        metadata["source_checksum"] = source_checksum
    entries: dict[str, object] = {"__metadata__": metadata}
    data, end = [], 0
    charge_networks = model.charges.networks if model.charges else {}
    networks = model.networks | {CHARGE_PREFIX + symbol: network for symbol, network in charge_networks.items()}
    for element, network in networks.items():
        for index, layer in enumerate(network):
            for part, values in (("weight", layer.weights), ("bias", layer.biases)):
                if values is not None:
                    data.append(values.astype("<f4").tobytes())
                    offsets = [end, end := end + len(data[-1])]
                    entry = {"dtype": "F32", "shape": values.shape, "data_offsets": offsets}
                    entries[f"{element}.{index}.{part}"] = entry
    header = _json(entries).encode(errors="replace")
    header += b" " * (-len(header) % 8)
    require(len(header) <= limits.HEADER_BYTES, f"the model's header is over the limit of {limits.HEADER_BYTES} bytes")
    return [struct.pack("<Q", len(header)), header, *data]

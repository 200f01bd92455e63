"""NeuroChem ensembles: a .info file, or the folder that it describes."""

import bz2
import fnmatch
import itertools
import re
from pathlib import Path

import numpy as np

from . import limits
from .errors import FETCH_AGAIN, ModelError, require, within
from .model import Angular, Array, Layer, Model, Network, Radial, join_members, rounded, rounded_one
from .self_energies import require_plausible
from .text import Settings, read_lines, read_small, split, to_count, to_number
from .validate import validate_constants

CONSTANTS = ("Rcr", "Rca", "EtaR", "ShfR", "Zeta", "ShfZ", "EtaA", "ShfA", "Atyp")
SWITCHES = {"TM": 1, "CG": 0, "RP": 0, "AC": 0}  # only the values of the published models are understood
CELU, LINEAR = 9, 6
WHOLE_DIGITS = 12  # a self energy with as many needs no more


def read_info(path: Path) -> Model:
    lines = [line.replace("\\", "/") for line in read_lines(path)]
    require(
        len(lines) == 4,
        f"it has {len(lines)} lines, not four: the constants file, the self-energy file, "
        "the prefix of the members' folders and their count",
    )
    members = [path.parent / f"{lines[2]}{index}" for index in range(to_count(lines[3], limits.MEMBERS))]
    return _read(path.parent / lines[0], path.parent / lines[1], members)


def read_folder(folder: Path) -> Model:
    def only(pattern: str) -> Path:
        found = [path for path in folder.iterdir() if fnmatch.fnmatch(path.name.lower(), pattern)]
        require(len(found) == 1, f"it holds {len(found)} files named {pattern}, not one; give the .info file instead")
        return found[0]

    constants, self_energies = only("*.params"), only("sae*.dat")
    count = sum(1 for path in folder.iterdir() if re.fullmatch(r"train\d+", path.name))
    return _read(constants, self_energies, [folder / f"train{index}" for index in range(count)])


def _read(constants: Path, self_energies: Path, members: list[Path]) -> Model:
    with within(constants):
        model = _read_constants(Settings(read_lines(constants)))
    with within(self_energies):
        settings = Settings(read_lines(self_energies))
        model.self_energies = [_self_energy(settings, symbol, index) for index, symbol in enumerate(model.elements)]
        _require_whole(settings, read_small(self_energies))
        require_plausible(model)
    reader = _NetworkReader()
    networks = [
        {symbol: reader.read(folder / f"networks/ANN-{symbol}.nnf") for symbol in model.elements}
        for folder in members
    ]
    model.networks = join_members(networks)
    return model


def _read_constants(settings: Settings) -> Model:
    for key, value in settings.items():
        known = key in CONSTANTS or (key, value) == ("DESC", "ANI_NORMAL")
        known = known or (key in SWITCHES and settings.number(key) == SWITCHES[key])
        require(known, f"the setting {key + ' = ' + value!a} is unknown or not supported")
    elements = settings.words("Atyp")
    require(len(set(elements)) == len(elements), "an element is listed twice")
    one = {key: rounded_one(key, settings.number(key)) for key in ("EtaR", "EtaA", "Zeta")}
    grid = {key: rounded(settings.numbers(key)) for key in ("ShfR", "ShfA", "ShfZ")}
    radial = Radial(settings.number("Rcr"), "cosine", one["EtaR"], grid["ShfR"])
    angular = Angular(settings.number("Rca"), "cosine", one["EtaA"], one["Zeta"], grid["ShfA"], grid["ShfZ"])
    model = Model({symbol: [] for symbol in elements}, [0.0] * len(elements), radial, angular)
    validate_constants(model)
    return model


def _self_energy(settings: Settings, symbol: str, index: int) -> float:
    """Each line is "symbol,index=energy"."""
    keys = [key for key in settings if split(key, ",")[0].lower() == symbol.lower()]
    require(keys, f"the self energy of {symbol} is missing; it needs a line '{symbol},{index}=HARTREE'")
    require(len(keys) == 1, f"{symbol} is given twice; keep one")
    for stated in split(keys[0], ",")[1:]:
        require(to_number(stated) == index, f"{symbol} has index {stated} here but {index} in the constants")
    return settings.number(keys[0])


def _require_whole(settings: Settings, file: bytes) -> None:
    """A number is taken to be cut off if it ends the file, or in a bare point, with fewer digits than the others."""

    def digits(number: str) -> int:
        return len(re.sub(r"\D", "", split(number, "eEdD")[0]).lstrip("0"))

    for key, value in settings.items():
        others = [digits(settings[other]) for other in settings if other != key]
        open_ended = value.endswith(".") or file.endswith(value.encode(errors="surrogateescape"))
        require(
            not open_ended or digits(value) >= min([WHOLE_DIGITS, *others]),
            f"'{key}={value}' looks cut off; {FETCH_AGAIN}. If it is whole, end it with a digit and a line end",
        )


def _decompress(packed: bytes) -> str:
    """The file is "LENGTH=", a line end and a bzip2 stream."""
    require(b"BZh" in packed, f"it holds no bzip2 stream; {FETCH_AGAIN}")
    with within("its stated length"):
        length = to_count(split(packed.decode("latin-1"), "=")[0], limits.TEXT_BYTES)
    stream = bz2.BZ2Decompressor()
    try:
        text = stream.decompress(packed[packed.index(b"BZh") :], length + 1)
    except OSError:
        raise ModelError(f"it is damaged; {FETCH_AGAIN}, as a binary file") from None
    require(len(text) <= length, f"it decompresses to more than its stated {length} bytes")
    require(stream.eof, f"it is truncated; {FETCH_AGAIN}")
    return text.decode(errors="surrogateescape")


class _NetworkReader:
    def __init__(self) -> None:
        self.byte_budget = limits.MODEL_BYTES - limits.HEADER_BYTES  # so that it fits a native file

    def read(self, path: Path) -> Network:
        with within(path):
            text = _decompress(read_small(path))
            require(0 < text.count("[") == text.count("]"), "it does not describe complete layers")
            blocks = re.finditer(r"\[((?:[^\[\]]|\[\d*\])*)\]", text)
            layers = [Settings(block[1].split(";")) for block in itertools.islice(blocks, limits.LAYERS + 1)]
            return [self._layer(path.parent, layer, last=layer is layers[-1]) for layer in layers]

    def _layer(self, folder: Path, layer: Settings, last: bool) -> Layer:
        require(
            layer.number("activation") == (LINEAR if last else CELU),
            f"activation {layer['activation']} is not supported; "
            f"hidden layers need {CELU} (CELU) and the last {LINEAR} (linear)",
        )
        for key in ("type", "btchnorm"):
            require(
                key not in layer or layer.number(key) == 0, f"{key} must be 0; only plain dense layers are supported"
            )
        inputs, outputs = to_count(layer["blocksize"], limits.FEATURES), to_count(layer["nodes"], limits.LAYER_WIDTH)
        weights = self._floats(folder, layer["weights"], outputs * inputs).reshape(1, outputs, inputs)
        return Layer(weights, self._floats(folder, layer["biases"], outputs).reshape(1, outputs))

    def _floats(self, folder: Path, reference: str, count: int) -> Array:
        """The reference is FILE:name[count]."""
        require(reference.startswith("FILE:"), "its parameters are not given as FILE:name[count]")
        name = split(reference.removeprefix("FILE:"), "[")[0]
        with within(name):
            self.byte_budget -= 4 * count
            require(self.byte_budget >= 0, f"it takes the model over the limit of {limits.MODEL_BYTES} bytes")
            size = (folder / name).stat().st_size
            require(size == 4 * count, f"it has {size} bytes where its layer needs {4 * count}; {FETCH_AGAIN}")
            return np.fromfile(folder / name, "<f4")

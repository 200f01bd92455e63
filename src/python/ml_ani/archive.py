"""PyTorch's zip archives, read as data. Nothing that a file names is ever imported or run."""

import ast
import io
import math
import pickle
import pickletools
import re
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import Any

import numpy as np

from . import limits
from .errors import FETCH_AGAIN, ModelError, require
from .model import Array
from .modules import Module, kind_of

STORAGE_TYPES = {
    "DoubleStorage": "<f8",
    "FloatStorage": "<f4",
    "HalfStorage": "<f2",
    "LongStorage": "<i8",
    "IntStorage": "<i4",
    "ByteStorage": "u1",
    "BoolStorage": "?",
}
# These only attach a type or flags to their first argument.
WRAPPERS = {"torch._utils._rebuild_parameter", "torch.jit._pickle.restore_type_tag"} | {
    f"torch.jit._pickle.build_{kind}list" for kind in ("int", "double", "bool", "tensor")
}


def load(path: Path) -> object:
    """What torch.save or torch.jit.save wrote, with arrays for tensors and Module for scripted modules."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
            require(size <= limits.MODEL_BYTES, f"it unpacks to {size} bytes, over the limit of {limits.MODEL_BYTES}")
            pickles = [name for name in archive.namelist() if re.fullmatch(r"[^/]+/data\.pkl", name)]
            require(len(pickles) == 1, "it is a zip archive but not a PyTorch file; unpack it first")
            return _Unpickler(archive, pickles[0].removesuffix("data.pkl")).load()
    except ModelError:
        raise
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise ModelError(f"it is truncated or damaged; {FETCH_AGAIN} ({error})") from None


class _Unpickler(pickle.Unpickler):
    def __init__(self, archive: zipfile.ZipFile, folder: str) -> None:
        self.archive, self.folder = archive, folder
        self.storages: dict[str, bytes] = {}
        self.values_left = limits.MODEL_BYTES // 4
        size = archive.getinfo(folder + "data.pkl").file_size
        require(size <= limits.HEADER_BYTES, f"its pickle of {size} bytes is over the limit of {limits.HEADER_BYTES}")
        data = archive.read(folder + "data.pkl")
        # pickle trusts stated lengths and memo indices when it allocates; genops does not.
        for opcode, argument, _ in pickletools.genops(data):
            if opcode.name.endswith("PUT") and int(argument or 0) > len(data):
                raise pickle.UnpicklingError("a memo index is out of range")
        super().__init__(io.BytesIO(data))

    def find_class(self, module: str, name: str) -> Any:
        """The allow-list. It gives out fresh objects or built-in ones, so that a pickle cannot alter this package."""
        path = f"{module}.{name}"
        if path == "collections.OrderedDict":
            return OrderedDict
        if path == "torch._utils._rebuild_tensor_v2":
            return lambda storage, offset, shape, strides, *_: self._tensor(storage, offset, shape, strides)
        if path in WRAPPERS:
            return lambda value, *_: value
        if path == "torch.device":
            return lambda *_: None
        if module == "torch" and name in STORAGE_TYPES:
            return STORAGE_TYPES[name]
        if module.partition(".")[0] == "__torch__":
            return self._inert_class(module, name)
        raise ModelError(
            f"its pickle names {path}, which is not on the allow-list, and nothing was run. If you trust the file, "
            "load it in PyTorch and call ml_ani.export(model, path), or save only the model's state_dict()"
        )

    def persistent_load(self, pid: Any) -> Array:
        _, dtype, key, _, _ = pid
        require(dtype in STORAGE_TYPES.values(), "a tensor has an unknown type")
        if key not in self.storages:
            self.storages[key] = self.archive.read(f"{self.folder}data/{key}")
        return np.frombuffer(self.storages[key], dtype)

    def _tensor(self, storage: Array, offset: int, shape: tuple[int, ...], strides: tuple[int, ...]) -> Array:
        if min(offset, *shape, *strides, 0) < 0:
            raise pickle.UnpicklingError("a tensor has a negative size")
        self.values_left -= math.prod(shape)
        require(self.values_left >= 0, f"its tensors are over the limit of {limits.MODEL_BYTES} bytes")
        if 0 in shape:
            return np.empty(shape, storage.dtype)
        last = offset + sum((extent - 1) * stride for extent, stride in zip(shape, strides, strict=True))
        if last >= storage.size:
            raise pickle.UnpicklingError("a tensor reaches past its storage")
        size = storage.itemsize
        return np.ndarray(shape, storage.dtype, storage.data, offset * size, [stride * size for stride in strides])

    def _inert_class(self, module: str, name: str) -> type[Module]:
        """Stands in for a TorchScript class, and only holds its attributes."""
        kind = kind_of(module.removeprefix("__torch__").removeprefix("."), name)
        constants = self._class_constants(module, name)

        class Scripted(Module):
            def __setstate__(self, state: object) -> None:
                # Custom C++ classes, such as cuaev's, have some other state.
                Module.__init__(self, kind, constants | state if isinstance(state, dict) else {})

        return Scripted

    def _class_constants(self, module: str, name: str) -> dict[str, object]:
        """Constants such as CELU's alpha are not in the pickle, but literals in the class's source text."""
        source = f"{self.folder}code/{module.replace('.', '/')}.py"
        has_constants = module.startswith(("__torch__.torch.nn.", "__torch__.torchani.potentials.dftd3"))
        if not has_constants or source not in self.archive.namelist():
            return {}
        body = self.archive.read(source).decode().partition(f"class {name}(")[2].partition("\nclass ")[0]
        literals = re.findall(r'^  (\w+) : Final\[(?:float|int|str)\] = ("\w*"|[\d.e+-]+)$', body, re.MULTILINE)
        return {key: ast.literal_eval(value) for key, value in literals}

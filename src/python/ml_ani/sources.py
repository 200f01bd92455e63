"""Finding a model, and telling its kind of file."""

import os
from pathlib import Path

from . import archive, limits, modules, native, neurochem, published, state_dict
from .errors import FETCH_AGAIN, ModelError, require, within
from .model import Model
from .state_dict import Architecture
from .validate import validate

ZIP_MAGIC = b"PK\3\4"
WRONG_KINDS = {
    b"\x80": "it is a bare pickle, or from PyTorch before 1.6; load it and save it again with a current torch.save",
    b"version https://git-lfs": "it is a Git LFS pointer; fetch the file with `git lfs pull`",
    b"<": "it is a web page; download the raw file instead",
}


def download_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "ml-ani"


def find(name: str) -> Path:
    """A name without a folder is also looked for in LAMMPS_POTENTIALS, the downloads and the installed models."""
    folders = [Path()]
    if os.sep not in name:
        folders += [Path(folder) for folder in os.environ.get("LAMMPS_POTENTIALS", "").split(os.pathsep) if folder]
        folders += [download_folder(), Path(__file__).with_name("ani-potentials")]
    for folder in folders:
        for path in (folder / name, folder / f"{name}.safetensors"):
            if path.exists():
                return path
    key = published.key_of(name)
    advice = f"fetch it with `ml-ani download {key}`, and name it {key}" if key in published.KEYS else "check the path"
    raise ModelError(f"cannot find {name}; {advice}")


def is_pytorch(path: Path) -> bool:
    return path.is_file() and _start(path).startswith(ZIP_MAGIC)


def read(path: Path, architecture: Architecture) -> Model:
    with within(path):
        content = _read_pytorch(path) if is_pytorch(path) else _read_other(path)
        if isinstance(content, Model):
            require(
                architecture == Architecture(),
                "it holds its own cutoffs and activation; the options for those are for state dicts only",
            )
            model = content
        else:
            model = state_dict.to_model(content, architecture)
        validate(model)
    published.credit(model)
    model.name = model.name or path.stem
    return model


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(64)


def _read_pytorch(path: Path) -> object:
    content = archive.load(path)
    if not isinstance(content, modules.Module):
        return content
    try:
        return modules.to_model(content)
    except (AttributeError, TypeError, IndexError, KeyError) as error:  # a file can put anything in any field
        raise ModelError(f"its modules are not laid out as TorchANI 2's are ({error})") from None


def _read_other(path: Path) -> Model:
    if path.is_dir():
        return neurochem.read_folder(path)
    if path.suffix.lower() == ".info":
        return neurochem.read_info(path)
    start, size = _start(path), path.stat().st_size
    require(start, f"it is empty; {FETCH_AGAIN}")
    require(size <= limits.MODEL_BYTES, f"its {size} bytes are over the limit of {limits.MODEL_BYTES}")
    if start[8:9] == b"{":
        return native.read(path)
    advice = next((advice for magic, advice in WRONG_KINDS.items() if start.startswith(magic)), None)
    require(advice or len(start) > 8, f"it is truncated; {FETCH_AGAIN}")
    raise ModelError(
        advice
        or f"it is not a native file or a PyTorch file, and its name ends in '{path.suffix}'; "
        "if it describes a NeuroChem ensemble, rename it to end in '.info'"
    )

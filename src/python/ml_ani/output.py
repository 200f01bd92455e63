"""Writing the files that the user asks for."""

import os
import shutil
from pathlib import Path

from .errors import require, within

FilePath = str | os.PathLike[str]


def output_path(text: str) -> Path:
    """The argument of -o. A closing slash asks for a folder, which a Path would forget, so the folder is made here."""
    if text.endswith(os.sep):
        try:
            Path(text).mkdir(parents=True, exist_ok=True)
        except OSError as error:  # argparse would swallow a ModelError's message
            raise OSError(f"cannot make the folder {text}: {error.strerror}") from None
    return Path(text)


def is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout."""
    return path.exists() and not (path.is_file() or path.is_dir())


def quoted(path: Path) -> str:
    """As one word of a LAMMPS input."""
    return f'"{path}"' if set(str(path)) & set(" \t#$&'") else str(path)


def require_writable(output: Path) -> None:
    """Finds before long work what would stop its result from being written."""
    place = next(path for path in (output, *output.absolute().parents) if path.exists())
    is_open = os.access(place, os.W_OK) and place.is_dir() != (place == output)
    require(is_open, f"cannot write {output}, because of {place}; give another with -o")


def replace_file(path: FilePath, pieces: list[bytes]) -> None:
    """Replaces the file, or the one that it links to, only once all of the new one is on disk."""
    with within(f"cannot write {path}"):
        require(not (os.fspath(path).endswith(os.sep) or os.path.isdir(path)), "it is a folder; name a file in it")
        if is_stream(Path(path)):
            with open(path, "wb") as stream:
                stream.writelines(pieces)
            return
        target = Path(os.path.realpath(path))
        require(not target.is_symlink(), "it is a link that leads back to itself")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".ml-ani-{os.urandom(4).hex()}")
        try:
            with draft.open("xb") as file:
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

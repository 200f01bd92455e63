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

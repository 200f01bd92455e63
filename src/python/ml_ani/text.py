"""Small text files as people save them, by the same rules as src/ani/io/text.h."""

import math
import re
from collections.abc import Iterable
from pathlib import Path

from . import limits
from .errors import FETCH_AGAIN, ModelError, require, within

BLANK = " \t\r\n\f\v"  # not a no-break space, which str.strip() would take


def read_small(path: Path) -> bytes:
    size = path.stat().st_size
    require(size <= limits.TEXT_BYTES, f"its {size} bytes are over the limit of {limits.TEXT_BYTES}")
    return path.read_bytes()


def split(text: str, separators: str) -> list[str]:
    """The trimmed pieces between any of the separators, empty ones included."""
    return [piece.strip(BLANK) for piece in re.split(f"[{re.escape(separators)}]", text)]


def quote(text: str) -> str:
    """Points out characters that only look right."""
    return ascii(text[:60]) + ("" if text.isascii() else " (which has a character that is not ASCII; retype it)")


def read_lines(path: Path) -> list[str]:
    """The trimmed lines, without blank ones and without those that start with #."""
    text = read_small(path).decode("utf-8-sig", "surrogateescape")
    require("\0" not in text, "it is UTF-16 or binary; save it as UTF-8 text")
    lines = [line for line in split(text, "\r\n") if line and not line.startswith("#")]
    require(lines, f"it is empty; {FETCH_AGAIN}")
    return lines


def to_number(text: str) -> float:
    plain = re.sub("[dD]", "e", text)  # Fortran's exponent
    if not re.fullmatch(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", plain, re.ASCII) or not math.isfinite(float(plain)):
        advice = "; write a decimal point, not a comma" if "," in text else ""
        raise ModelError(f"{quote(text)} is not a finite number{advice}")
    return float(plain)


def to_count(text: str, limit: int) -> int:
    value = to_number(text)
    require(
        1 <= value <= limit and value.is_integer(), f"'{text}' is not a whole number from 1 to the limit of {limit}"
    )
    return int(value)


class Settings(dict[str, str]):
    """Statements of the form `key = value`, each perhaps followed by a # comment."""

    def __init__(self, statements: Iterable[str]) -> None:
        for commented in statements:
            if statement := split(commented, "#")[0]:
                sides = split(statement, "=")
                require(len(sides) == 2, f"{quote(statement)} is not of the form 'name = value'")
                require(sides[0].isascii(), f"{quote(sides[0])} is not a name")
                require(sides[0] not in self, f"'{sides[0]}' is given twice; keep one")
                self[sides[0]] = sides[1]

    def __missing__(self, key: str) -> str:
        raise ModelError(f"{key} is missing; is the file complete?")

    def words(self, key: str) -> list[str]:
        value = self[key]
        require(re.fullmatch(r"\[.*\]", value), f"{key} is not a list on one line, as in [a, b]; is the file complete?")
        return split(value[1:-1].strip(BLANK).removesuffix(","), ",")

    def numbers(self, key: str) -> list[float]:
        words = self.words(key)
        with within(key):
            return [to_number(word) for word in words]

    def number(self, key: str) -> float:
        """Also a list of one."""
        words = self.words(key) if self[key].startswith("[") else [self[key]]
        require(len(words) == 1, f"{key} has {len(words)} values; only one is supported")
        with within(key):
            return to_number(words[0])

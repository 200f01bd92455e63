from collections.abc import Iterator
from contextlib import contextmanager

FETCH_AGAIN = "copy or download it again"


class ModelError(ValueError):
    """A failure that the user can mend. The message names the cause and the fix."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise ModelError(message)


def unsupported(what: str) -> ModelError:
    return ModelError(f"the native engines lack {what}; run this model with pair_style ani/torch instead")


@contextmanager
def within(place: object) -> Iterator[None]:
    """Says where any failure in the block happened."""
    try:
        yield
    except ModelError as error:
        raise ModelError(f"{place}: {error}") from None
    except OSError as error:
        raise ModelError(f"{place}: {error.strerror or error}") from None

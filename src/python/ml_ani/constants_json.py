"""A native file's constants, to and from JSON, by the same rules as src/ani/io/constants_json.cpp."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar

from .errors import ModelError, require, within
from .model import ACTIVATIONS, PAIR_SHAPES, Angular, Charges, Dispersion, Model, Radial, Repulsion, rounded

T = TypeVar("T")


def to_object(model: Model) -> dict[str, object]:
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
    if model.dispersion:
        constants["dispersion"] = asdict(model.dispersion)
    if model.charges:
        constants["charges"] = {"shares": model.charges.shares}
    return constants


def from_text(text: str) -> Model:
    """A model whose networks are still empty."""
    try:
        fields = _Fields(json.loads(text))
    except (ValueError, TypeError, RecursionError) as error:
        raise ModelError(f"they are damaged; convert the model again ({error})") from None
    elements = fields.take("elements", _list_of(_text))
    require(len(set(elements)) == len(elements), "an element is listed twice")
    model = Model(
        {symbol: [] for symbol in elements},
        fields.take("self_energies", _list_of(_double)),
        fields.take_term("radial", _radial),
        fields.take_term("angular", _angular),
        fields.take_term("repulsion", _repulsion) if "repulsion" in fields.left else None,
        fields.take_choice("activation", ACTIVATIONS),
    )
    if model.activation == "celu":
        model.celu_alpha = fields.take("celu_alpha", _double)
    if "dispersion" in fields.left:
        model.dispersion = fields.take_term("dispersion", _dispersion)
    if "charges" in fields.left:
        model.charges = fields.take_term("charges", lambda term: Charges({}, term.take("shares", _list_of(_double))))
    fields.require_all_taken()
    return model


class _Fields:
    """A JSON object whose every key must be taken, so that no part of a model is silently dropped."""

    def __init__(self, value: object) -> None:
        self.left: dict[str, object] = _of_type(value, dict)

    def take(self, key: str, convert: Callable[[object], T]) -> T:
        require(key in self.left, f"'{key}' is missing")
        try:
            return convert(self.left.pop(key))
        except (TypeError, OverflowError) as error:
            raise ModelError(f"'{key}' has the wrong type ({error})") from None

    def take_choice(self, key: str, names: tuple[str, ...]) -> str:
        name = self.take(key, _text)
        require(name in names, f"unknown {key} '{name}'; known are {', '.join(names)}")
        return name

    def take_cutoff(self) -> tuple[float, str]:
        return self.take("cutoff", _double), self.take_choice("cutoff_shape", PAIR_SHAPES)

    def take_term(self, key: str, read: Callable[["_Fields"], T]) -> T:
        fields = self.take(key, _Fields)
        with within(key):
            term = read(fields)
            fields.require_all_taken()
        return term

    def require_all_taken(self) -> None:
        require(not self.left, f"'{min(self.left, default='')}' is unknown; a newer ML-ANI may read it")


def _radial(fields: _Fields) -> Radial:
    return Radial(*fields.take_cutoff(), fields.take("eta", _single), fields.take("shifts", _list_of(_single)))


def _angular(fields: _Fields) -> Angular:
    eta, zeta = (fields.take(key, _single) for key in ("eta", "zeta"))
    shifts, sections = (fields.take(key, _list_of(_single)) for key in ("shifts", "sections"))
    return Angular(*fields.take_cutoff(), eta, zeta, shifts, sections)


def _repulsion(fields: _Fields) -> Repulsion:
    pairs = fields.take("pairs", _list_of(_list_of(_double)))
    require(all(len(pair) == 3 for pair in pairs), "each pair needs a strength, a decay and a power")
    return Repulsion(*fields.take_cutoff(), pairs)


def _dispersion(fields: _Fields) -> Dispersion:
    references, pairs, c6 = (fields.take(key, _list_of(_list_of(_double))) for key in ("references", "pairs", "c6"))
    return Dispersion(*fields.take_cutoff(), fields.take("radii", _list_of(_double)), references, pairs, c6)


def _of_type(value: object, *kinds: type) -> Any:
    if type(value) not in kinds:  # isinstance would take a bool for an int
        raise TypeError(f"it is a {type(value).__name__}")
    return value


def _text(value: object) -> str:
    return str(_of_type(value, str))


def _double(value: object) -> float:
    return float(_of_type(value, int, float))


def _single(value: object) -> float:
    return rounded(_double(value))[0]


def _list_of(convert: Callable[[object], T]) -> Callable[[object], list[T]]:
    return lambda value: [convert(item) for item in _of_type(value, list)]

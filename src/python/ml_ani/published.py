"""The published models. The pair style is built with the same table."""

import json
import re
from dataclasses import asdict, dataclass, field
from importlib import resources
from typing import Any

from .checksum import weights_checksum
from .errors import ModelError
from .model import Model, Network


@dataclass(frozen=True)
class Published:
    key: str
    name: str
    checksum: str  # of the NeuroChem folder; empty without one
    weights_checksum: str
    file: str
    architecture: dict[str, Any]  # fields of state_dict.Architecture
    licence: str
    citation: str
    outline: dict[str, list[float]] = field(default_factory=dict)  # where there is no weights_checksum
    hub_name: str = ""  # if it is not the key
    base: str = ""  # the model to which the file adds charges

    @property
    def repository(self) -> str:
        return f"roitberg-group/{self.hub_name or self.key}"

    @property
    def page(self) -> str:
        return f"https://huggingface.co/{self.repository}"


def _read_table() -> list[Published]:
    """An entry that `extends` an earlier one states only what differs."""
    entries: dict[str, Published] = {}
    for fields in json.loads(resources.files("ml_ani").joinpath("published.json").read_text()):
        if parent := entries.get(fields.pop("extends", "")):
            merged = {part: getattr(parent, part) | fields.get(part, {}) for part in ("architecture", "outline")}
            fields = asdict(parent) | fields | merged
        entries[fields["key"]] = Published(**fields)
    return list(entries.values())


MODELS = _read_table()
KEYS = [entry.key for entry in MODELS]


def key_of(name: str) -> str:
    """ANI-2x, ani_2x and ani2x are one model."""
    return re.sub("[-_]", "", name.lower())


def named(name: str) -> Published:
    for entry in MODELS:
        if entry.key == key_of(name):
            return entry
    raise ModelError(f"unknown model '{name}'; the choices are {', '.join(KEYS)}")


def with_weights(networks: dict[str, Network]) -> Published | None:
    own = weights_checksum(networks)
    return next((entry for entry in MODELS if entry.weights_checksum == own), None)


def credit(model: Model) -> None:
    """Gives a model with published weights its name and citation, unless it has its own."""
    if not model.name and (entry := with_weights(model.networks)):
        terms = {"xTB repulsion": model.repulsion, "D3(BJ)": model.dispersion, "charges": model.charges}
        model.name = entry.name + "".join(f" with {name}" for name, term in terms.items() if term)
        model.citation = entry.citation


def papers(citations: str) -> list[str]:
    return [_paper(citation) for citation in re.split(r"(?m)^(?=@)", citations) if citation]


def _paper(citation: str) -> str:
    fields = dict(re.findall(r"(\w+) = \{(.*)\}", citation))
    if not {"author", "title", "journal", "year", "doi"} <= fields.keys():
        return citation
    first_author = fields["author"].partition(" and ")[0]
    return f"{first_author} et al., {fields['title']}, {fields['journal']} ({fields['year']}), doi:{fields['doi']}"

"""D3 dispersion with Becke-Johnson damping. d3.json holds its numbers, and says whose they are."""

import itertools
import json
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

import numpy as np

from .errors import require, unsupported
from .model import MOST_REFERENCES, Array, Dispersion, Model
from .published import key_of
from .units import BOHR_PER_ANGSTROM

TORCHANI_CUTOFF = 8.0
CITATION = """@Article{Grimme2010,
  author = {S. Grimme and J. Antony and S. Ehrlich and H. Krieg},
  title = {A consistent and accurate ab initio parametrization of density functional dispersion correction (DFT-D) \
for the 94 elements H-Pu},
  journal = {J. Chem. Phys.},
  volume = {132},
  pages = {154104},
  year = {2010},
  doi = {10.1063/1.3382344}
}
@Article{Grimme2011,
  author = {S. Grimme and S. Ehrlich and L. Goerigk},
  title = {Effect of the damping function in dispersion corrected density functional theory},
  journal = {J. Comput. Chem.},
  volume = {32},
  pages = {1456--1465},
  year = {2011},
  doi = {10.1002/jcc.21759}
}
"""


@dataclass
class Functional:
    s6: float
    s8: float
    a1: float
    a2: float  # bohr


@dataclass
class Tables:
    """As TorchANI holds them, in atomic units."""

    c6: Array  # [element, element, reference, reference]; not positive where there is no such reference
    first_references: Array  # the same shape: the first element's coordination numbers
    second_references: Array
    products: Array  # [element, element]: C8 / (3 C6)
    damping_radii: Array  # [element, element]
    radii: Array  # [element]


@cache
def _shipped() -> Any:
    return json.loads(resources.files("ml_ani").joinpath("d3.json").read_text())


def functional_named(name: str) -> Functional:
    known = _shipped()["functionals"]
    key = key_of(name).replace("ω", "w")
    require(key in known, f"unknown functional '{name}'; the choices are {', '.join(known)}")
    return Functional(*known[key])


def from_tables(cutoff: float, shape: str, functional: Functional, tables: Tables) -> Dispersion:
    count = tables.radii.size
    require(
        tables.radii.ndim == 1
        and tables.products.shape == tables.damping_radii.shape == (count, count)
        and tables.c6.shape == tables.first_references.shape == tables.second_references.shape
        and tables.c6.shape == (count, count, MOST_REFERENCES, MOST_REFERENCES),
        "the dispersion's tables differ in shape",
    )
    known = [np.diag(tables.c6[a, a]) > 0 for a in range(count)]
    references = [np.diag(tables.first_references[a, a])[known[a]] for a in range(count)]
    radii = [4 / 3 * radius / BOHR_PER_ANGSTROM for radius in tables.radii.tolist()]
    term = Dispersion(cutoff, shape, radii, [numbers.tolist() for numbers in references], [], [])
    for a, b in itertools.product(range(count), repeat=2):
        block = np.ix_(known[a], known[b])
        if not (
            np.array_equal(tables.c6[a, b] > 0, np.outer(known[a], known[b]))
            and (tables.first_references[a, b][block] == references[a][:, np.newaxis]).all()
            and (tables.second_references[a, b][block] == references[b]).all()
        ):
            raise unsupported("a dispersion in which an element's references depend on its partner")
        sixth = functional.s6 / BOHR_PER_ANGSTROM**6
        eighth = 3 * functional.s8 * float(tables.products[a, b]) / BOHR_PER_ANGSTROM**8
        damping = (functional.a1 * float(tables.damping_radii[a, b]) + functional.a2) / BOHR_PER_ANGSTROM
        term.pairs.append([sixth, eighth, damping])
        term.c6.append(tables.c6[a, b][block].ravel().tolist())
    return term


def add_dispersion(model: Model, functional: str, cutoff: float | None) -> None:
    require(model.dispersion is None, "it already has a dispersion; leave out --add-dispersion")
    reach = TORCHANI_CUTOFF if cutoff is None else cutoff
    model.dispersion = from_tables(reach, "smooth", functional_named(functional), _tables_for(model.elements))
    model.name += f" with D3(BJ) for {functional}"
    model.citation += CITATION


def _tables_for(symbols: list[str]) -> Tables:
    """In float32, as TorchANI computes them."""
    elements, listed = _shipped()["elements"], _shipped()["c6"]
    for symbol in symbols:
        require(
            symbol in elements,
            f"ml-ani has no D3 constants for {symbol}, only for {' '.join(elements)}. Add TwoBodyDispersionD3 to the "
            "model in TorchANI, and call ml_ani.export(model, path)",
        )
    c6, first = np.zeros((2, len(symbols), len(symbols), MOST_REFERENCES, MOST_REFERENCES), np.float32)
    for a, b in itertools.product(range(len(symbols)), repeat=2):
        references = elements[symbols[a]]["references"]
        first[a, b, : len(references)] = np.reshape(references, (-1, 1))
        if values := listed.get(f"{symbols[a]} {symbols[b]}"):  # only one order of each pair is listed
            block = np.reshape(values, (len(references), -1))
            c6[a, b, : block.shape[0], : block.shape[1]] = block
            c6[b, a] = c6[a, b].T.copy()
    q, radii = np.array([[elements[symbol][key] for symbol in symbols] for key in ("q", "radius")], np.float32)
    products = np.outer(q, q)
    in_bohr = (BOHR_PER_ANGSTROM * radii.astype(float)).astype(np.float32)
    return Tables(c6, first, first.transpose(1, 0, 3, 2), products, np.sqrt(3 * products), in_bohr)

"""An ANI model as plain data, like src/ani/model.h. Lengths are in angstrom and energies in hartree."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import require, unsupported

Array = NDArray[Any]

CUTOFF_SHAPES = ("cosine", "smooth")
PAIR_SHAPES = (*CUTOFF_SHAPES, "none")  # a pair term may end in a step
MOST_REFERENCES = 5  # of an element, in a dispersion
ACTIVATIONS = ("celu", "gelu")
PERIODIC_TABLE = """
    H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr
    Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu
    Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es Fm Md No Lr
    Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og
""".split()  # noqa: SIM905


@dataclass
class Term:
    cutoff: float
    cutoff_shape: str


@dataclass
class Radial(Term):
    eta: float
    shifts: list[float]


@dataclass
class Angular(Term):
    eta: float
    zeta: float
    shifts: list[float]
    sections: list[float]


@dataclass
class Repulsion(Term):
    pairs: list[list[float]]  # [element x element][strength, decay, power]


@dataclass
class Dispersion(Term):
    radii: list[float]  # [element]
    references: list[list[float]]  # [element][reference]: coordination numbers
    pairs: list[list[float]]  # [element x element][sixth, eighth, damping]
    c6: list[list[float]]  # [element x element][reference x reference], in atomic units


@dataclass
class Layer:
    weights: Array  # float32 [member, output, input]
    biases: Array | None  # float32 [member, output]


Network = list[Layer]


@dataclass
class Charges:
    networks: dict[str, Network]  # one member, with GELU
    shares: list[float]  # [element]


@dataclass
class Model:
    networks: dict[str, Network]  # by element, in the model's own order
    self_energies: list[float]
    radial: Radial
    angular: Angular
    repulsion: Repulsion | None = None
    activation: str = "celu"
    celu_alpha: float = 0.1
    name: str = ""
    citation: str = ""
    dispersion: Dispersion | None = None
    charges: Charges | None = None

    @property
    def elements(self) -> list[str]:
        return list(self.networks)

    @property
    def atomic_numbers(self) -> list[int]:
        return [PERIODIC_TABLE.index(symbol) + 1 for symbol in self.networks]

    @property
    def member_count(self) -> int:
        return len(self.networks[self.elements[0]][0].weights)

    @property
    def feature_count(self) -> int:
        count = len(self.networks)
        angular_width = len(self.angular.shifts) * len(self.angular.sections)
        return count * len(self.radial.shifts) + count * (count + 1) // 2 * angular_width


def rounded(values: ArrayLike) -> list[float]:
    """Constants of the features are float32."""
    with np.errstate(over="ignore"):  # validate() names what became infinite
        return [float(value) for value in np.asarray(values, np.float32).ravel()]


def rounded_one(what: str, values: ArrayLike) -> float:
    numbers = rounded(values)
    if len(numbers) != 1:
        raise unsupported(f"features with {len(numbers)} values of {what}")
    return numbers[0]


def make_layer(weights: Array, biases: Array | None) -> Layer:
    single = weights.astype(np.float32, copy=False)
    if weights.dtype.itemsize > single.dtype.itemsize and not np.array_equal(single, weights):
        warnings.warn("the float64 weights are rounded to float32", stacklevel=1)
    return Layer(single, None if biases is None else biases.astype(np.float32, copy=False))


def join_members(members: Sequence[dict[str, Network]]) -> dict[str, Network]:
    def outline(member: dict[str, Network]) -> object:
        return [
            (element, [(layer.weights.shape, getattr(layer.biases, "shape", None)) for layer in network])
            for element, network in member.items()
        ]

    def join(layers: Sequence[Layer]) -> Layer:
        biases = [layer.biases for layer in layers if layer.biases is not None]
        return Layer(np.concatenate([layer.weights for layer in layers]), np.concatenate(biases) if biases else None)

    require(members, "it has no members")
    if any(outline(member) != outline(members[0]) for member in members):
        raise unsupported("ensembles whose members differ in shape")
    return {
        element: [join(layers) for layers in zip(*(member[element] for member in members), strict=True)]
        for element in members[0]
    }


def symbols_of(atomic_numbers: ArrayLike) -> list[str]:
    numbers = np.ravel(atomic_numbers).tolist()
    return [PERIODIC_TABLE[number - 1] if 0 < number <= len(PERIODIC_TABLE) else "?" for number in numbers]


def unshare(network: Network, embedding: Array | None, elements: list[str]) -> dict[str, Network]:
    """One member's SingleNN as ordinary networks.

    Its input is the features and then the element's row of the embedding, and element k takes output k.
    """
    rows = np.empty((len(elements), 0)) if embedding is None else embedding
    require(len(network) > 1 and network[-1].weights.shape[1] == len(elements), "its shared network lacks outputs")
    first, *middle, last = network
    require(rows.ndim == 2 and len(rows) >= len(elements), "its embedding does not have a row for each element")
    features = first.weights.shape[2] - rows.shape[1]
    require(features > 0, "its embedding is wider than its shared network")
    networks = {}
    for k, symbol in enumerate(elements):
        biases = first.weights[..., features:].astype(float) @ rows[k] + (0 if first.biases is None else first.biases)
        own = Layer(last.weights[:, k : k + 1], None if last.biases is None else last.biases[:, k : k + 1])
        networks[symbol] = [Layer(first.weights[..., :features], biases.astype(np.float32)), *middle, own]
    return networks


def numbers_by_index(indices: Array) -> list[int]:
    """The atomic numbers in a SpeciesConverter's table, which gives each its index in the model, or -1."""
    return sorted(np.flatnonzero(indices >= 0).tolist(), key=lambda number: indices[number])


def require_element_order(elements: list[str], atomic_numbers: ArrayLike) -> None:
    """TorchANI picks a network by position, so networks in another order would belong to other elements."""
    stated = symbols_of(atomic_numbers)
    require(
        stated == elements,
        f"its networks are for {' '.join(elements)} but its elements are {' '.join(stated)}; give both one order",
    )

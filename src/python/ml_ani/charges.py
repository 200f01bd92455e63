"""The charge networks of ANI-mbis, and of models like it."""

import numpy as np

from .errors import require
from .model import Charges, Layer, Network

# Electronegativity and hardness in eV: C. Cardenas et al., Phys. Chem. Chem. Phys. 18, 25721 (2016).
MBIS_ELEMENTS = {
    "H": (7.18, 12.84),
    "C": (6.26, 10.00),
    "N": (7.27, 14.53),
    "O": (7.54, 12.16),
    "S": (6.22, 8.28),
    "F": (10.41, 14.02),
    "Cl": (8.29, 9.35),
}


def second_outputs(networks: dict[str, Network]) -> dict[str, Network]:
    """ANI-mbis's networks have two outputs, and never use the first."""
    kept = {}
    for symbol, (*hidden, last) in networks.items():
        require(last.weights.shape[1] == 2, f"the charge network of {symbol} does not have two outputs")
        kept[symbol] = [*hidden, Layer(last.weights[:, 1:], None if last.biases is None else last.biases[:, 1:])]
    return kept


def like_mbis(networks: dict[str, Network], elements: list[str]) -> Charges:
    """No state dict holds the shares."""
    require(
        set(networks) == set(elements) <= set(MBIS_ELEMENTS),
        f"its charge networks are not for its elements, or not among ANI-mbis's: {' '.join(MBIS_ELEMENTS)}",
    )
    shares = [float(np.float32((chi / eta) ** 2)) for chi, eta in (MBIS_ELEMENTS[symbol] for symbol in elements)]
    return Charges(second_outputs({symbol: networks[symbol] for symbol in elements}), shares)

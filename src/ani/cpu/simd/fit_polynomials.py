#!/usr/bin/env python3
"""Prints the coefficients in pack_math.h, lowest power first, with each fit's error. It needs mpmath."""

from collections.abc import Callable
from typing import NamedTuple

from mpmath import mp, mpf

mp.dps = 50


class Fit(NamedTuple):
    name: str
    function: Callable[[mpf], mpf]  # of the polynomial's own variable
    interval: tuple[mpf, mpf]
    float_terms: int
    double_terms: int


def scaled_erfc(t: mpf) -> mpf:
    """exp(x^2) erfc(x), where t = 2 / (2 + x) - 0.625."""
    x = 2 / (t + 0.625) - 2
    return mp.exp(x * x) * mp.erfc(x)


FITS = [
    Fit("exp2", lambda fraction: 2**fraction, (0, 1), 6, 11),
    Fit("log2", lambda t: mp.log(1.5 + t, 2), (-0.5, 0.5), 9, 19),
    Fit("cos", lambda square: mp.sinc(mp.sqrt(square)), (0, (mp.pi / 2) ** 2), 5, 8),
    Fit("erf", scaled_erfc, (-0.375, 0.375), 9, 19),
]

if __name__ == "__main__":
    for fit in FITS:
        for array, terms, digits in (("for_float", fit.float_terms, 10), ("for_double", fit.double_terms, 17)):
            coefficients, error = mp.chebyfit(fit.function, fit.interval, terms, error=True)
            numbers = ", ".join(mp.nstr(value, digits, min_fixed=-3) for value in reversed(coefficients))
            print(f"{fit.name}, error {float(error):.1e}: {array}[] = {{{numbers}}};")

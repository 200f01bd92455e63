"""Estimates the free energy from each direction's windows with MBAR, and plots both."""

import logging

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

logging.getLogger("pymbar").setLevel(logging.ERROR)  # it advertises JAX when imported
from pymbar import MBAR, timeseries  # noqa: E402

KT = 0.0019872 * 300  # kcal/mol
SETTLING = 0.1  # the share of each window that is left out

Array = NDArray[np.float64]


def independent_samples(window: Array) -> Array:
    settled = window[round(SETTLING * len(window)) :]
    return settled[timeseries.subsample_correlated_data(settled, conservative=True)]


def free_energies(lambdas: Array, windows: list[Array]) -> tuple[Array, Array]:
    """From lambda 0 to each of the lambdas, and the standard errors."""
    reduced = np.outer(lambdas, np.concatenate(windows)) / KT
    result = MBAR(reduced, [len(window) for window in windows]).compute_free_energy_differences()
    return KT * result["Delta_f"][0], KT * result["dDelta_f"][0]


_, stage, share, slope = np.loadtxt("samples.txt", unpack=True)
offset = round(slope.mean())  # the two models' zeros of energy differ by far more than what is of interest
stages = np.unique(stage)
figure, (left, right) = plt.subplots(ncols=2, figsize=(9, 4), layout="constrained")

ends = []
for name, own in (("Forward", stages[: len(stages) // 2]), ("Backward", stages[len(stages) // 2 :][::-1])):
    lambdas = np.array([share[stage == number][0] for number in own])
    windows = [independent_samples(slope[stage == number] - offset) for number in own]
    energies, errors = free_energies(lambdas, windows)
    ends.append((energies[-1], errors[-1]))
    print(f"{name + ':':17} {offset + energies[-1]:.2f} +- {errors[-1]:.2f} kcal/mol, from the force field to ANI")
    means = [window.mean() for window in windows]
    left.errorbar(lambdas, means, [window.std() / np.sqrt(len(window)) for window in windows], capsize=3, label=name)
    right.errorbar(lambdas, energies, errors, capsize=3)

(forward, forward_error), (backward, backward_error) = ends
print(f"Difference:       {forward - backward:.2f} +- {np.hypot(forward_error, backward_error):.2f} kcal/mol")

left.set(xlabel="λ", ylabel=f"⟨dE/dλ⟩ {-offset:+} (kcal/mol)")
right.set(xlabel="λ", ylabel=f"F(λ) − F(0) {-offset:+} λ (kcal/mol)")
left.legend()
figure.savefig("free-energy.png")

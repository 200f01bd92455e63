"""Joins the umbrella windows by the weighted histogram analysis method (WHAM), and plots the free energy."""

import matplotlib.pyplot as plt
import numpy as np

KT = 0.0019872 * 300  # kcal/mol
EDGES = np.linspace(-180, 180, 121)
PHI = (EDGES[1:] + EDGES[:-1]) / 2


def read_angles(windows: int) -> np.ndarray:
    """[window, frame], in degrees."""
    with open("phi.txt") as dump:
        frames = dump.read().split("ITEM: ENTRIES")[1:]
    rows = np.array([np.loadtxt(frame.splitlines()[1 : windows + 1]) for frame in frames])
    return np.take_along_axis(rows[..., 1], rows[..., 0].argsort(), axis=1).T


def histograms(angles: np.ndarray) -> np.ndarray:
    return np.array([np.histogram(window, EDGES)[0] for window in angles])


def wham(counts: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """The free energy of each bin, from counts and biases [window, bin]. It is NaN where nothing was sampled."""
    weight = np.exp(-bias / KT)
    in_bin, in_window = counts.sum(axis=0), counts.sum(axis=1)
    partition = np.ones(len(counts))
    for _ in range(10000):
        probability = in_bin / ((in_window / partition) @ weight)
        previous, partition = partition, weight @ probability
        if np.allclose(partition, previous, rtol=1e-6, atol=0):
            break
    return -KT * np.log(np.where(in_bin, probability, np.nan) / probability.max())


def main() -> None:
    _, centre, k = np.loadtxt("windows.txt", unpack=True)
    bias = k[:, None] * (1 - np.cos(np.radians(PHI - centre[:, None])))
    angles = read_angles(len(centre))
    counts = histograms(angles)
    energy = wham(counts, bias)

    for label, low, high, pick in (
        ("Left basin:", -180, -30, np.argmin),
        ("Barrier:", -30, 30, np.argmax),
        ("Right basin:", 30, 100, np.argmin),
    ):
        bins = np.flatnonzero((low < PHI) & (high > PHI) & np.isfinite(energy))
        if bins.size:
            at = bins[pick(energy[bins])]
            print(f"{label:<17} {abs(energy[at]):.1f} kcal/mol at phi = {PHI[at]:.0f}")
    if np.isnan(energy).any():
        print("The windows do not overlap, so these figures mean nothing: run for longer.")

    figure, (top, bottom) = plt.subplots(2, sharex=True, gridspec_kw={"height_ratios": (3, 1)}, layout="constrained")
    top.plot(PHI, energy, "k", label="all")
    for label, half in zip(("first half", "second half"), np.array_split(angles, 2, axis=1), strict=True):
        top.plot(PHI, wham(histograms(half), bias), "--", label=label)
    top.set(ylabel="Free energy (kcal/mol)")
    top.legend()
    bottom.plot(PHI, counts.T)
    bottom.set(xlabel="φ (degrees)", ylabel="Samples")
    figure.savefig("dipeptide.png")


if __name__ == "__main__":
    main()

"""Plots the heat flux's autocorrelation, and the conductivity against the length of the tapered integral."""

import matplotlib.pyplot as plt
import numpy as np

scale, timestep = np.loadtxt("scale.txt")
table = np.loadtxt("correlation.txt", skiprows=4)
time, correlation = table[:, 1] * timestep / 1000, table[:, 3:]  # ps; [lag, direction]


def conductivity(lags: int) -> np.ndarray:
    weight = (1 + np.cos(np.pi * np.arange(lags) / lags)) / 2
    weight[0] /= 2  # the trapezoid rule
    return scale * weight @ correlation[:lags]


kappa = np.array([conductivity(lags) for lags in range(1, len(time) + 1)])
print("Along x, y and z: {:.2f}, {:.2f} and {:.2f} W/(m K)".format(*kappa[-1]))

figure, (top, bottom) = plt.subplots(2, sharex=True, layout="constrained")
top.plot(time, correlation.mean(axis=1) / correlation[0].mean(), "k")
top.set(ylabel="Autocorrelation")
bottom.plot(time, kappa, "--", label=["x", "y", "z"])
bottom.plot(time, kappa.mean(axis=1), "k", label="mean")
bottom.axhline(0.61, color="k", linestyle=":", label="experiment")
bottom.set(xlabel="Time (ps)", ylabel="κ (W/(m K))", ylim=(0, 3))
bottom.legend(ncol=5)
figure.savefig("heat-flux.png")

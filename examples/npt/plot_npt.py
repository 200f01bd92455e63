"""Plots the density against time."""

import matplotlib.pyplot as plt
import numpy as np

_, time, density = np.loadtxt("density.txt", unpack=True)

figure, axes = plt.subplots(layout="constrained")
axes.plot(time, density, label="model")
axes.axhline(0.997, color="k", linestyle=":", label="experiment")
axes.set(xlabel="Time (ps)", ylabel="Density (g/cm³)")
axes.legend()
figure.savefig("npt.png")

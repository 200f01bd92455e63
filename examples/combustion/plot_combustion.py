"""Plots the number of each species against time."""

import matplotlib.pyplot as plt
import numpy as np

table = np.genfromtxt("species.txt", names=True, skip_header=1)

figure, axes = plt.subplots(layout="constrained")
for species in (table.dtype.names or ())[2:]:
    axes.plot(table["time"], table[species], label=species)
axes.set(xlabel="Time (ps)", ylabel="Molecules")
axes.legend()
figure.savefig("combustion.png")

"""Plots how the water's hydrogens gather around the solute's oxygens."""

import matplotlib.pyplot as plt
import numpy as np

_, r, g, _ = np.loadtxt("rdf.txt", skiprows=4, unpack=True)

figure, axes = plt.subplots(layout="constrained")
axes.plot(r, g)
axes.set(xlabel="Solute O to water H (Å)", ylabel="g(r)")
figure.savefig("ml-mm.png")

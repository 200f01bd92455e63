"""Plots the radial distribution functions in rdf.txt."""

import matplotlib.pyplot as plt
import numpy as np

_, r, oo, _, oh, _, hh, _ = np.loadtxt("rdf.txt", skiprows=4, unpack=True)
print(f"First O-O peak:   g = {oo.max():.2f} at {r[oo.argmax()]:.2f} A")

figure, axes = plt.subplots(layout="constrained")
for label, g in (("O-O", oo), ("O-H", oh), ("H-H", hh)):
    axes.plot(r, g, label=label)
axes.set(xlabel="r (Å)", ylabel="g(r)", ylim=(0, 4))
axes.legend()
figure.savefig("water.png")

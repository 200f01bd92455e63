"""Plots the largest force spread of each frame, and marks those that were picked."""

import matplotlib.pyplot as plt
import numpy as np

_, time, spread, picked = np.loadtxt("spread.txt", unpack=True)

figure, axes = plt.subplots(layout="constrained")
axes.semilogy(time, spread, color="grey", linewidth=0.7)
axes.semilogy(time[picked > 0], spread[picked > 0], "r.", label="picked")
axes.set(xlabel="Time (ps)", ylabel="Largest force spread (kcal/mol/Å)")
axes.legend()
figure.savefig("active-learning.png")

#!/usr/bin/env python3
"""Print a model, not a measurement, of strong and weak scaling for a liquid with one MPI rank per core."""

import argparse

SWAPS = 12  # messages a step: six out with positions, six back with forces
BYTES_PER_GHOST = 48


def step_seconds(atoms: float, nodes: int, args: argparse.Namespace) -> float:
    owned = atoms / (nodes * args.cores)
    side = (owned / args.density) ** (1 / 3)
    ghosts = args.density * (side + 2 * args.halo) ** 3 - owned
    busiest = owned + args.imbalance * owned**0.5
    network = SWAPS * args.latency + BYTES_PER_GHOST * ghosts * args.cores / args.bandwidth
    return float(busiest * args.atom + ghosts * args.ghost + args.fixed + network)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--atom", type=float, default=6.9e-6, help="measured: seconds per owned atom and step")
    parser.add_argument("--ghost", type=float, default=2.1e-8, help="measured: seconds per ghost and step")
    parser.add_argument("--fixed", type=float, default=1e-4, help="measured: seconds a step to read the weights")
    parser.add_argument("--density", type=float, default=0.1, help="atoms per cubic angstrom")
    parser.add_argument("--halo", type=float, default=7.1, help="cutoff plus skin, angstrom")
    parser.add_argument("--cores", type=int, default=64, help="assumed: ranks a node")
    parser.add_argument("--latency", type=float, default=2e-6, help="assumed: seconds a message")
    parser.add_argument("--bandwidth", type=float, default=12.5e9, help="assumed: bytes a second a node")
    parser.add_argument(
        "--imbalance", type=float, default=1.5, help="assumed: the busiest rank's excess over sqrt(atoms)"
    )
    args = parser.parse_args()

    print("| Nodes | Strong: 10 million atoms, ns/day | Efficiency | Weak: 200,000 atoms a node, ns/day | Efficiency |")
    print("|---|---|---|---|---|")
    for nodes in (1, 10, 100, 1000):
        cells = []
        for atoms in (1e7, 2e5 * nodes):
            seconds = step_seconds(atoms, nodes, args)
            ideal = atoms * args.atom / (nodes * args.cores)
            cells += [f"{0.5e-6 * 86400 / seconds:.3g}", f"{ideal / seconds:.0%}"]
        print(f"| {nodes:,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

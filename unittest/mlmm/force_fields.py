"""Capped phenylalanine in a cluster of waters, under each family of styles. Most coefficients are made up.

Its atoms: 1-6 acetyl, 7 N, 8 H, 9 CA, 10 HA, 11-24 the side chain from CB, 25 C, 26 O, 27-32 N-methyl.
The bond from CA to CB crosses the periodic boundary.
"""

import re
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
from driver import HERE

DATA = HERE / "cases/link.data"
BOX = np.array([21.0, 20.0, 22.0])
WATER_O, WATER_H, WATER_BOND, WATER_ANGLE = 9, 10, 11, 15  # types
TIP4P = f"{WATER_O} {WATER_H} {WATER_BOND} {WATER_ANGLE} 0.15"
SIDE_CHAIN, PEPTIDE = "11:24", "1:32"


def table(title):
    text = re.search(rf"^{title}( #.*)?\n\n((.+\n)+)", DATA.read_text(), re.M)[2]
    return np.loadtxt(text.splitlines(), ndmin=2)


LJ, BONDS, ANGLES, TORSIONS, IMPROPERS = (
    table(f"{kind} Coeffs")[:, 1:] for kind in ("Pair", "Bond", "Angle", "Dihedral", "Improper")
)
UREY_BRADLEY = [(20.0 + kind, 2.1 + 0.02 * kind) for kind in range(len(ANGLES) - 1)] + [(0, 0)]
WEIGHTS_14 = [(1, 0.5, 0.25)[kind % 3] for kind in range(len(TORSIONS))]
PHASES = [0 if sign > 0 else 180 for sign in TORSIONS[:, 1]]

COEFFICIENTS = {
    "bond": {
        "harmonic": [f"{k} {r}" for k, r in BONDS],
        "morse": [f"{k / 4} 2 {r}" for k, r in BONDS],
        "gromos": [f"{k / 4} {r}" for k, r in BONDS],
    },
    "angle": {
        "harmonic": [f"{k} {theta}" for k, theta in ANGLES],
        "charmm": [f"{k} {theta} {ub[0]} {ub[1]}" for (k, theta), ub in zip(ANGLES, UREY_BRADLEY, strict=True)],
        "cosine": [f"{k}" for k, _ in ANGLES],
        "cosine/squared": [f"{k} {theta}" for k, theta in ANGLES],
        "fourier": [f"{k} 0.5 0.3 0.2" for k, _ in ANGLES],
        "quartic": [f"{theta} {k} 5 9" for k, theta in ANGLES],
    },
    "dihedral": {
        "harmonic": [f"{k} {sign:.0f} {n:.0f}" for k, sign, n in TORSIONS],
        "fourier": [f"2 {k} {n:.0f} {90 - 90 * sign} 0.3 1 25" for k, sign, n in TORSIONS],
        "opls": [f"{k} {sign} 0.4 0.1" for k, sign, _ in TORSIONS],
        "multi/harmonic": [f"{k} {sign} 0.4 0.1 0.2" for k, sign, _ in TORSIONS],
        "nharmonic": [f"3 {k} {sign} 0.4" for k, sign, _ in TORSIONS],
        **dict.fromkeys(
            ("charmm", "charmmfsw"),
            [f"{k} {n:.0f} {d} {w}" for (k, _, n), d, w in zip(TORSIONS, PHASES, WEIGHTS_14, strict=True)],
        ),
    },
    "improper": {
        "cvff": [f"{k} {sign:.0f} {n:.0f}" for k, sign, n in IMPROPERS],
        "harmonic": [f"{k} 170" for k, *_ in IMPROPERS],
        "fourier": [f"{k} 1 -1 0.2" for k, *_ in IMPROPERS],
        "umbrella": [f"{k} 10" for k, *_ in IMPROPERS],
    },
}


def pair_coefficients(style, named):
    """Every pair is written out, since hybrid/overlay does not mix."""
    lines = []
    for i, j in combinations_with_replacement(range(len(LJ)), 2):
        epsilon, sigma = np.sqrt(LJ[i, 0] * LJ[j, 0]), (LJ[i, 1] + LJ[j, 1]) / 2
        words = f"{epsilon} {sigma}" if style.startswith("lj") else ""
        if style.startswith("buck"):
            words = f"{1e4 * epsilon} 0.3 {epsilon * sigma**6}"
        if style == "morse":
            words = f"{epsilon} 1.2 {sigma}"
        if style.endswith("soft"):
            words += " 0.7"
        if "charmm" in style:
            words += f" {0.6 * epsilon} {0.9 * sigma}"
        lines.append(f"pair_coeff {i + 1} {j + 1} {style if named else ''} {words}")
    return lines


@dataclass(frozen=True)
class ForceField:
    """Several styles of a kind make a hybrid, whose parts take the types in turn."""

    pair: tuple = ("lj/cut/coul/long 6",)
    kspace: str = "ewald 1e-5"
    special: str = "amber"
    bond: str = "harmonic"
    angle: str = "harmonic"
    dihedral: str = "harmonic"
    improper: str = "cvff"
    more: str = ""

    def script(self, region=SIDE_CHAIN, data=DATA, box=""):
        """`box` holds commands that must come before the styles."""
        lines = ["units real", "atom_style full", f"special_bonds {self.special}", f'read_data "{data}" nocoeff', box]
        for kind, choices in COEFFICIENTS.items():
            styles = getattr(self, kind).split()
            lines.append(f"{kind}_style {'hybrid ' * (len(styles) > 1)}{' '.join(styles)}")
            for index in range(len(choices["harmonic"])):
                style = styles[index % len(styles)]
                lines.append(f"{kind}_coeff {index + 1} {style if len(styles) > 1 else ''} {choices[style][index]}")
        lines.append(f"pair_style {'hybrid/overlay ' * (len(self.pair) > 1)}{' '.join(self.pair)}")
        for style in self.pair:
            lines += pair_coefficients(style.split()[0], named=len(self.pair) > 1)
        if self.kspace:
            lines += ["pair_modify table 0", f"kspace_style {self.kspace}", self.kspace_settings()]
        return "\n".join([*lines, self.more, f"group region id {region}", ""])

    def kspace_settings(self):
        return f"kspace_modify gewald {G_EWALD}" + " mesh 12 12 12" * ("pppm" in self.kspace)

    but = replace


G_EWALD = 0.4
AMBER = ForceField()
CUT = ForceField(("lj/cut/coul/cut 6",), kspace="")
CHARMM = ForceField(
    ("lj/charmm/coul/long 4.5 6",), "pppm 1e-3", "charmm", angle="charmm", dihedral="charmm", improper="harmonic"
)
TIP4P_LONG = ForceField((f"lj/cut/tip4p/long {TIP4P} 6",), "pppm/tip4p 1e-3")
TIP4P_CUT = ForceField((f"lj/cut/tip4p/cut {TIP4P} 5 6",), kspace="")

FAMILIES = {
    "amber": AMBER,
    "gaff": AMBER.but(kspace="pppm 1e-3", dihedral="fourier"),
    "opls": AMBER.but(special="lj/coul 0 0 0.5", dihedral="opls"),
    "cutoff": CUT.but(more="pair_modify shift yes"),
    "charmm": CHARMM,
    "charmm-cutoff": CHARMM.but(pair=("lj/charmm/coul/charmm 9.5 9.9",), kspace=""),
    # In the switching range, this style's own force is not its energy's slope. The side chain ends before it.
    "charmmfsw": CHARMM.but(pair=("lj/charmmfsw/coul/long 8 9",), dihedral="charmmfsw"),
    "charmmfsh": CHARMM.but(pair=("lj/charmmfsw/coul/charmmfsh 8 9",), kspace="", dihedral="charmmfsw"),
    "tip4p": TIP4P_LONG,
    "tip4p-cutoff": TIP4P_CUT.but(more="pair_modify shift yes"),
    "hybrid": AMBER.but(
        pair=("lj/cut 5", "coul/long 6"),
        bond="harmonic morse gromos",
        angle="harmonic charmm cosine cosine/squared fourier quartic",
        dihedral="fourier nharmonic opls multi/harmonic harmonic",
        improper="umbrella fourier",
        more="pair_modify pair lj/cut special lj 0 0 0.3",
    ),
}


def write_data(path, change):
    Path(path).write_text(change(DATA.read_text()))
    return path

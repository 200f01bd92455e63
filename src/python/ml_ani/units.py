"""TorchANI's bohr, and the energy units that pair_style ani/torch takes, in kcal/mol."""

BOHR_PER_ANGSTROM = 1.8897261258369282
KCAL_PER_UNIT = {"eV": 627.5094738898777 / 27.211386024367243, "kcal/mol": 1.0, "hartree": 627.5094738898777}

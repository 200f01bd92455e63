"""Models for the ML-ANI package of LAMMPS."""

from .errors import ModelError
from .live import export

__all__ = ["ModelError", "export"]

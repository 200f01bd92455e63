import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = {path.name for folder in ("src", "kokkos") for path in (ROOT / folder).rglob("*.cpp")}


def warnings_of_ours(output):
    """LAMMPS ends each warning, which may take several lines, with the file that raised it."""
    warnings = re.finditer(r"^WARNING.*?([\w.]+):\d+\)$", output, re.M | re.S)
    return [warning[0] for warning in warnings if warning[1] in SOURCES]

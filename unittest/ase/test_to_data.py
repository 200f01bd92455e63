"""The script in docs/howto_structure.md."""

import re
import runpy
import sys
from pathlib import Path

import ase.io
import pytest
from ase.build import molecule
from structures import ROOT


@pytest.mark.parametrize("suffix", ["sdf", "xyz", "pdb"])
def test_it_asks_which_of_several_records(suffix, monkeypatch):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["to_data.py", *arguments])
        runpy.run_path("to_data.py")
        return int(re.search(r"(\d+) atoms", Path("system.data").read_text())[1])

    page = (ROOT / "docs/howto_structure.md").read_text()
    Path("to_data.py").write_text(re.search(r"# to_data.py\n(.*?)```", page, re.S)[1])
    for name in ("H2O", "CH4"):
        ase.io.write(f"{name}.{suffix}", molecule(name))
    Path(f"both.{suffix}").write_text(Path(f"H2O.{suffix}").read_text() + Path(f"CH4.{suffix}").read_text())
    for number in ([], ["0"], ["3"], ["two"]):
        with pytest.raises(SystemExit, match="has 2 record"):
            run(f"both.{suffix}", *number)
    assert not Path("system.data").exists()
    assert [run(f"both.{suffix}", "2"), run(f"H2O.{suffix}")] == [5, 3]

"""What the build and the test runner must refuse."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def run(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@pytest.mark.parametrize(
    ("version", "accepted"),
    [("2 Aug 2023", False), ("27 Jun 2024", False), ("29 Aug 2024", True), ("4 Feb 2025", True), ("30 Sep 2026", True)],
)
def test_an_old_lammps_is_refused_by_name(tmp_path, version, accepted):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/version.h").write_text(f'#define LAMMPS_VERSION "{version}"\n#define LAMMPS_UPDATE "Update 2"\n')
    script = tmp_path / "check.cmake"
    script.write_text(f'include("{ROOT}/cmake/lammps-version.cmake")\nani_check_lammps_version("{tmp_path}")\n')
    result = run("cmake", "-P", script)
    assert (result.returncode == 0) == accepted
    assert accepted or f"LAMMPS {version.replace(' ', '')}," in result.stdout


@pytest.mark.parametrize(
    ("output", "status", "said"),
    [
        ("a.cpp:8: Skipped\nthis processor lacks AVX-512\n", 0, "skipped: this processor lacks AVX-512"),
        ("a.cpp:8: Skipped\nit is Friday\n", 1, "it is Friday"),
        ("3 passed\nSKIPPED [2] test_a.py:13: TorchMD-Net is not installed\n", 1, "TorchMD-Net is not installed"),
        ("SKIPPED: Debian's Kokkos 5.2 has left its mirror\n", 0, "NOT TESTED: Debian's Kokkos"),
        ("", 1, "it was not run"),
    ],
)
def test_a_skip_needs_an_allowed_reason(tmp_path, output, status, said):
    results = tmp_path / "results.xml"
    results.write_text(f'<testcase name="a" status="notrun"><system-out>{output}</system-out></testcase>')
    result = run(sys.executable, ROOT / "unittest/skips.py", results, ROOT / "unittest/allowed-skips.txt")
    assert result.returncode == status
    assert said in result.stdout


@pytest.mark.parametrize(("answer", "status"), [("no such version", 77), ("connection refused", 1)])
def test_only_a_missing_package_excuses_a_download(answer, status):
    script = f"source '{ROOT}/cmake/common.sh'; from_mirror it 'no such' sh -c 'echo {answer}; false'"
    assert run("bash", "-c", script).returncode == status

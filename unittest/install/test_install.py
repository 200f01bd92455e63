import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHORT_WATER = ["-in", "in.water", "-var", "short", "1"]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    subprocess.run(["cpack", "--config", ROOT / "build/CPackConfig.cmake", "-B", folder], check=True)
    subprocess.run(["cmake", "--install", ROOT / "build", "--prefix", folder / "prefix"], check=True)
    return folder


def unpack(work, component):
    """The prefix has a space in it, and is not where the archive put it."""
    subprocess.run(["tar", "-xf", *work.glob(f"ml-ani-*-{component}.tar.gz"), "-C", work], check=True)
    return next(path for path in work.glob("ml-ani-*") if path.is_dir()).rename(work / f"moved {component}")


@pytest.fixture(scope="module")
def plugin(work):
    return unpack(work, "plugin")


@pytest.fixture
def water_runs(tmp_path, monkeypatch):
    """Asserts that a command runs water to its end, with the plugin and the model that are under `place`."""
    for name in ("LAMMPS_POTENTIALS", "LAMMPS_PLUGIN_PATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "no-downloads"))
    folder = shutil.copytree(ROOT / "examples/water", tmp_path / "water")

    def water_runs(place, *command, **environment):
        result = subprocess.run(command, cwd=folder, env=os.environ | environment, stdout=subprocess.PIPE, text=True)
        assert result.returncode == 0, result.stdout
        assert "ns/day" in result.stdout
        assert any(str(place) in line and "ani1x.safetensors" in line for line in result.stdout.splitlines())
        assert f"{ROOT}/" not in result.stdout

    return water_runs


def test_the_bundle_needs_no_compiler(work, water_runs, tmp_path):
    bundle = unpack(work, "bundle")
    for tool in ("c++", "g++", "cmake", "ninja", "make"):
        (tmp_path / tool).symlink_to("/bin/false")
    path = f"{tmp_path}:{os.environ['PATH']}"
    water_runs(bundle, bundle / "share/ml-ani/examples/run", "water", "--short", PATH=path)


def test_the_plugin_in_another_lammps_on_two_ranks(work, plugin, water_runs):
    command = ["mpirun", "-np", "2", work / "prefix/libexec/ml-ani/lmp", *SHORT_WATER]
    water_runs(plugin, *command, OMP_NUM_THREADS="1", LAMMPS_PLUGIN_PATH=plugin / "lib/ml-ani")


def test_examples_run_from_the_plugins_archive(work, plugin, water_runs):
    water_runs(plugin, plugin / "share/ml-ani/examples/run", "water", "--short", LMP=work / "prefix/libexec/ml-ani/lmp")


def test_cmake_install(work, water_runs):
    water_runs(work / "prefix", work / "prefix/bin/lmp-ani", *SHORT_WATER)


def test_a_fresh_clone(work, water_runs):
    subprocess.run(["git", "clone", "--quiet", f"file://{ROOT}", work / "clone"], check=True)
    water_runs(work / "clone", work / "clone/examples/run", "water", "--short")

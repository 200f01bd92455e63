"""A short run shows that an input and its plot work. What the full runs give is in examples/README.md."""

import os
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from our_warnings import warnings_of_ours


@pytest.fixture
def run(root):
    def run(*arguments, status=0):
        command = [root / "examples/run", *arguments]
        result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert result.returncode == status, result.stdout
        assert warnings_of_ours(result.stdout) == []
        return result.stdout

    return run


def figure(output, label):
    return float(re.search(rf"^{label}: +(?:g = )?(\S+)", output, re.M)[1])


def assert_complete(name, output):
    for label in ("Plot", "Trajectory"):
        assert Path(re.search(rf"^{label}: +(.*{name}.*)", output, re.M)[1]).stat().st_size > 0


def test_water(run, root):
    model = shutil.copy(root / "potentials/ani1x.safetensors", "a model.safetensors")
    output = run("water", "--short", "--model", model)
    assert_complete("water", output)
    assert figure(output, "Temperature") == pytest.approx(300, abs=15)
    assert figure(output, "Speed") > 0
    r, _, _, _, oxygens = np.loadtxt("runs/water/rdf.txt", skiprows=4)[:, 1:6].T
    assert np.interp(1.25, r, oxygens) == pytest.approx(1)  # around each hydrogen


def test_a_warning_of_ours_would_be_noticed(root, monkeypatch):
    monkeypatch.setenv("LAMMPS_ANI_ALLOW_TF32", "1")
    commands = "units real\nregion box block 0 9 0 9 0 9\ncreate_box 1 box\nmass 1 1\n"
    commands += "pair_style ani\npair_coeff * * ani1x H\nrun 0\n"  # LAMMPS itself warns that there are no fixes
    output = subprocess.check_output([root / "build/lmp"], input=commands, text=True)
    assert output.count("WARNING") > 1 and ["TF32" in warning for warning in warnings_of_ours(output)] == [True]


def test_dipeptide(run):
    assert_complete("dipeptide", run("dipeptide", "--short"))
    assert np.loadtxt("runs/dipeptide/windows.txt")[:, 1].tolist() == list(range(-180, 180, 15))


def test_wham_recovers_a_known_profile(root):
    plot = runpy.run_path(root / "examples/dipeptide/plot_dipeptide.py")
    phi, centres = np.radians(plot["PHI"]), np.radians(np.arange(-180, 180, 15))
    known = 3 * np.cos(2 * phi) + np.sin(phi)
    bias = 60 * (1 - np.cos(phi - centres[:, None]))
    counts = np.exp(-(known + bias) / plot["KT"])
    counts /= counts.sum(axis=1, keepdims=True)
    assert plot["wham"](counts, bias) == pytest.approx(known - known.min(), abs=0.01)


def test_heat_flux(run):
    output = run("heat-flux", "--short")
    assert_complete("heat-flux", output)
    along = re.search(r"Along x, y and z: (\S+), (\S+) and (\S+)", output).groups()
    assert figure(output, "Conductivity") == pytest.approx(np.mean([float(value) for value in along]), abs=0.011)
    assert abs(figure(output, "Conductivity")) < 10  # with the self energies in the flux, it is 100,000


def test_ml_mm(run, root):
    output = run("ml-mm", "--short")
    assert_complete("ml-mm", output)
    assert "is C6H12N2O2: 22 atoms and 0 link atoms" in output
    _, r, _, within = np.loadtxt("runs/ml-mm/rdf.txt", skiprows=4, unpack=True)
    assert figure(output, "Hydrogen bonds") == pytest.approx(np.interp(2.5, r + r[0], within), abs=0.051)
    side_chain = [root / "build/lmp", "-in", "in.ml-mm", "-var", "short", "1", "-var", "region", "11:14"]
    assert "is CH4: 4 atoms and 1 link atom" in subprocess.check_output(side_chain, cwd="runs/ml-mm", text=True)


def test_free_energy_climbs_and_comes_down(run):
    assert_complete("free-energy", run("free-energy", "--short"))
    _, stage, share, _ = np.loadtxt("runs/free-energy/samples.txt")[1:].T  # from after the set-up
    assert stage.tolist() == np.repeat(range(12), 5).tolist()
    assert share * 5 == pytest.approx(np.repeat([0, 1, 2, 3, 4, 5, 5, 4, 3, 2, 1, 0], 5))


def test_free_energy_of_a_gaussian(root, capsys):
    """If dE/dlambda has mean m and variance v at lambda 0, the free energy is m - v / 2kT."""
    stage = np.repeat(range(12), 1000)
    share = np.minimum(stage, 11 - stage) / 5
    slope = np.random.default_rng(1).normal(-900 - share * 4 / 0.59616, 2)
    np.savetxt("samples.txt", np.transpose([stage, stage, share, slope]))
    runpy.run_path(root / "examples/free-energy/plot_free_energy.py")
    output = capsys.readouterr().out
    for direction in ("Forward", "Backward"):
        assert figure(output, direction) == pytest.approx(-900 - 2 / 0.59616, abs=0.1)


def test_active_learning_saves_the_frames_that_it_counts(run, root):
    assert_complete("active-learning", run("active-learning", "--short"))
    lower_threshold = ["-in", "in.active-learning", "-var", "short", "1", "-var", "pick", "9"]
    output = subprocess.check_output([root / "build/lmp", *lower_threshold], cwd="runs/active-learning", text=True)
    step, _, spread, picked = np.loadtxt("runs/active-learning/spread.txt", unpack=True)
    saved = re.findall(r"TIMESTEP\n(\d+)", Path("runs/active-learning/picked.lammpstrj").read_text())
    assert 0 < len(saved) < len(step) and len(saved) == figure(output, "Picked")
    assert step[picked > 0].tolist() == [float(text) for text in saved]
    assert spread[picked > 0].min() > spread[picked == 0].max()


@pytest.mark.parametrize(("name", "model"), [("npt", "ani-2x_8x.info"), ("combustion", "ani-1xnr.info")])
def test_with_the_published_model(run, name, model):
    if not any(Path(folder, model).exists() for folder in os.environ.get("LAMMPS_POTENTIALS", "").split(":")):
        pytest.skip(f"{model} is not in LAMMPS_POTENTIALS")
    assert_complete(name, run(name, "--short", "--model", model))


def test_combustion_counts_its_fuel(run):
    """With the shipped model in place of ANI-1xnr, which makes no difference before anything burns."""
    first_row = ["CH4", "O2", "200", "48", "2", "16", "32"]
    output = run("combustion", "--short", "--model", "ani1x")
    assert_complete("combustion", output)
    assert Path("runs/combustion/species.txt").read_text().split()[4:11] == first_row
    assert re.search(r"^At the end: +\d+ O2, \d+ CH4", output, re.M)


def test_npt_fetches_its_model_once(run, root, stand_in):
    """The download is a stand-in, which delivers the shipped model."""
    folder = '"$XDG_DATA_HOME/ml-ani"'
    shipped = root / "potentials/ani1x.safetensors"
    stand_in("ml-ani", f'echo "$@" >>calls; mkdir -p {folder}; cp "{shipped}" {folder}/$2.safetensors')
    for _ in range(2):
        output = run("npt", "--short")
    assert_complete("npt", output)
    assert figure(output, "Density") == pytest.approx(0.8, abs=0.01)
    assert Path("calls").read_text() == "download ani2x\n"


def test_a_failed_download_names_the_way_out(run, stand_in):
    stand_in("ml-ani", "exit 1")
    assert "needs the model ani1xnr. If you have its file, add --model FILE" in run("combustion", status=1)


def test_water_needs_no_python(root, stand_in, monkeypatch):
    """From a copy laid out as an installed tree, so that the empty cache does not start a build."""
    stand_in("python3", "exit 127")
    stand_in("lmp-ani", f'exec "{root}/build/lmp" "$@"')
    shutil.copytree(root / "examples", "share/ml-ani/examples")
    monkeypatch.setenv("ML_ANI_CACHE", "empty")
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    output = subprocess.check_output(["share/ml-ani/examples/run", "water", "--short"], text=True)
    assert f"using {len(os.sched_getaffinity(0))} OpenMP thread" in output
    for text in ("Temperature:", "Potential energy:", "ns/day", "for want of Python's matplotlib", "Trajectory:"):
        assert text in output


def test_an_install_without_lammps_asks_for_one(root, monkeypatch):
    shutil.copytree(root / "examples", "share/ml-ani/examples")
    monkeypatch.setenv("LMP", "no-such-lmp")
    result = subprocess.run(["share/ml-ani/examples/run", "water"], capture_output=True, text=True)
    assert result.returncode == 1 and "Set LMP to" in result.stderr


def test_list_and_mistakes(run):
    names = {"water", "dipeptide", "npt", "combustion", "heat-flux", "ml-mm", "free-energy", "active-learning"}
    assert names <= {line.split()[0] for line in run("--list").splitlines()}
    assert "combustion" in run("fire", status=1)
    assert "unknown option --long" in run("water", "--long", status=1)

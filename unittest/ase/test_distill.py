import contextlib
import io
import shutil
from pathlib import Path

import ase.io
import numpy as np
import pytest
from ase import Atoms
from ase.build import molecule
from ml_ani import cli, native
from ml_ani.ase import Calculator
from ml_ani.distill import inputs, trial
from ml_ani.distill.droplets import cut_droplets
from ml_ani.distill.patches import cut_patches
from ml_ani.distill.sampling import Frame
from ml_ani.distill.student import CHANGE_WEIGHT, Student
from ml_ani.errors import ModelError
from ml_ani.evaluator import Evaluator
from structures import ROOT, assert_close

WATER = ROOT / "examples/heat-flux/water.data"


def distill(*arguments, status=0):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as errors:
        assert cli.main(["distill", "ani1x", "--member", "1", *map(str, arguments)]) == status
    return out.getvalue() + errors.getvalue()


@pytest.fixture(scope="module")
def teacher():
    return Evaluator("ani1x", {"member": 1})


@pytest.fixture(scope="module")
def distilled(tmp_path_factory):
    path = tmp_path_factory.mktemp("distilled") / "a fast.safetensors"
    return path, distill(WATER, "-o", path, "--effort", "0.03")


def test_it_learns_the_forces_of_a_frame_that_it_never_saw(distilled):
    atoms = ase.io.read(ROOT / "unittest/reference/ani1x-water.data", format="lammps-data")
    atoms = Atoms(atoms.numbers, atoms.positions, cell=atoms.cell, pbc=True)
    expected, found = (Calculator(model, member=1).get_forces(atoms) for model in ("ani1x", distilled[0]))
    assert np.std(found - expected) < 0.25 * np.std(expected)


def test_it_names_its_teacher_and_advises(distilled):
    path, output = distilled
    model = native.read(path)
    assert (model.elements, model.name) == (["H", "O"], "distilled (teacher ANI-1x, checksum 860130fe)")
    assert "frames kept out of the fit" in output and f'fast "{path}"\n  timestep 0.5' in output


def test_a_solute_gets_a_droplet_of_whole_molecules(teacher):
    atoms = ase.io.read(ROOT / "examples/speed/solvated.data", format="lammps-data")
    atoms = Atoms(atoms.numbers, atoms.positions - atoms.positions[0], cell=atoms.cell, pbc=True)
    atoms.wrap()  # the solute now lies across the corner
    distances = np.array([atoms.get_distances(atom, range(22, len(atoms)), mic=True) for atom in range(22)])
    waters = np.sum(distances.min(axis=0).reshape(-1, 3).min(axis=1) < 4)
    (droplet,) = cut_droplets(teacher, atoms)
    assert droplet.symbols.formula.count() == {"C": 6, "N": 2, "O": 2 + waters, "H": 12 + 2 * waters}
    assert cut_droplets(teacher, atoms[22:]) == cut_droplets(teacher, droplet) == []


def test_the_seed_decides_the_file():
    ase.io.write("methanol.xyz", molecule("CH3OH"))
    for name, seed in (("first", 1), ("again", 1), ("other", 2)):
        distill("methanol.xyz", "-o", f"{name}.safetensors", "--effort", "0.002", "--seed", seed)
    first, again, other = (Path(f"{name}.safetensors").read_bytes() for name in ("first", "again", "other"))
    assert first == again != other


def unlabelled(atoms):
    return Frame(atoms, np.arange(len(atoms)), *np.zeros((3, len(atoms), 3)))


@pytest.fixture
def small_fit(teacher):
    """A student that has barely begun, and patches of a crystal so small that atoms meet their own images."""
    random = np.random.default_rng(1)
    atoms = molecule("CH3CONH2", cell=[3.3, 6.5, 6.5], pbc=True)
    atoms.rattle(0.03)
    student, frames = Student(["H", "C", "N", "O"]), [unlabelled(atoms)]
    frames[0].motion = 0.01 * random.standard_normal((len(atoms), 3))
    for seed in range(30):
        frames.append(unlabelled(atoms.copy()))
        frames[-1].atoms.rattle(0.05, seed)
    patches = cut_patches(teacher, frames, student.elements, 3.5, len(frames), random)
    student.fit(patches, 1, random)
    return student, frames[0], patches[0]


def test_the_fit_follows_the_gradient_of_the_engines_own_forces(small_fit):
    student, frame, patch = small_fit
    later = frame.atoms.copy()
    later.positions += frame.motion
    random = np.random.default_rng(2)

    def forces():
        native.write(student.model("trial"), "trial.safetensors")
        calculator = Calculator("trial.safetensors", precision="double")
        return np.array([calculator.get_forces(atoms) for atoms in (frame.atoms, later)])

    target = forces() + 0.008 * random.standard_normal((2, len(later), 3))  # within the loss's quadratic part
    patch.forces = target.astype(np.float32)
    assert patch.is_inside.all()
    parameters = [parameter for network in student._networks for parameter in network.parameters]
    for parameter, gradient in zip(parameters, student.gradients([patch]), strict=True):
        step = 0.002 * gradient / np.linalg.norm(gradient)
        losses = []
        for change in (step, -2 * step):
            parameter += change
            errors = forces() - target
            losses.append((np.sum(errors**2) + CHANGE_WEIGHT * np.sum(np.diff(errors, axis=0) ** 2)) / 2)
        parameter += step
        assert (losses[0] - losses[1]) / 2 == pytest.approx(np.sum(gradient * step), rel=0.02)


def test_a_patch_counts_only_forces_that_it_can_complete(teacher):
    atoms = inputs.read(WATER, None, teacher)[0].repeat(2)
    (patch,) = cut_patches(teacher, [unlabelled(atoms)], ["H", "O"], 3.5, 1, np.random.default_rng(1))
    centres = patch.energies.astype(int)
    for centre, is_inside in zip(centres[::7], patch.is_inside[::7], strict=True):
        near = np.flatnonzero(atoms.get_distances(centre, range(len(atoms)), mic=True) < 3.5)
        assert is_inside == np.isin(near, centres).all()
    assert 0 < patch.is_inside.mean() < 1


def test_heavy_hydrogens_take_from_their_own_atom(teacher):
    masses = trial._repartitioned(teacher, molecule("CH3OH"))
    assert_close(np.sort(masses), np.array([3.024] * 4 + [12.011 - 3 * 2.016, 15.999 - 2.016]), 1e-9)
    assert trial._repartitioned(teacher, molecule("H2")) is None


DUMP = """ITEM: TIMESTEP
0
ITEM: NUMBER OF ATOMS
3
ITEM: BOX BOUNDS pp pp ff
0 9
0 9
0 9
ITEM: ATOMS id {} x y z
2 {} 4 4.8 3.5
1 {} 4 4 4.1
3 {} 4 3.2 3.5
"""


def test_lammps_files_are_read_whatever_their_names(teacher):
    Path("named").write_text(DUMP.format("element", *"HOH") * 2)
    Path("typed.txt").write_bytes(DUMP.format("type", 2, 1, 2).replace("\n", "\r\n").encode("utf-8-sig"))
    named, typed = inputs.read(Path("named"), None, teacher), inputs.read(Path("typed.txt"), ["O", "H"], teacher)
    assert len(named) == 2 and named[0] == typed[0] and str(typed[0].symbols) == "OH2"
    assert typed[0].pbc.tolist() == [True, True, False]
    (solvated,) = inputs.read(ROOT / "examples/ml-mm/dipeptide.data", None, teacher)
    assert solvated.symbols[:22].get_chemical_formula() == "C6H12N2O2"
    for elements, cause in ((None, "--elements H O"), (["O"], "type 2"), (["O", "Hh"], "not an element")):
        with pytest.raises(ModelError, match=cause):
            inputs.read(Path("typed.txt"), elements, teacher)
    assert inputs.read(WATER, ["H", "O", "NULL"], teacher) == inputs.read(WATER, None, teacher)
    for elements, cause in ((["O", "H"], "has the mass of O, but"), (["H", "NULL"], "atoms of a NULL type")):
        with pytest.raises(ModelError, match=cause):
            inputs.read(WATER, elements, teacher)
    Path("heavy").write_text(WATER.read_text().replace("1.008", "3.024"))
    with pytest.raises(ModelError, match="masses are not those of elements"):
        inputs.read(Path("heavy"), None, teacher)


def test_mistakes_are_refused_before_any_work():
    ase.io.write("sulfide.xyz", molecule("SH2"))
    shutil.copy(ROOT / "potentials/ani1x.safetensors", "ani1x.safetensors")
    for arguments, cause in (
        (["sulfide.xyz", "-o", "f.safetensors"], "no element S"),
        (["absent.xyz", "-o", "f.safetensors"], "absent.xyz: No such file"),
        ([WATER, "-o", "f.pt"], "must be a .safetensors"),
        ([WATER, "-o", "ani1x.safetensors"], "is an input itself"),
        ([WATER, "-o", "sulfide.xyz/f.safetensors"], "cannot write"),
        ([WATER, "-o", "f.safetensors", "--temperature", "nan"], "--temperature must"),
    ):
        output = distill(*arguments, status=1)
        assert cause in output and "Sampling" not in output

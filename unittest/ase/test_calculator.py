import copy
import multiprocessing
import pickle
import sys
import threading
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor

import ase.io
import numpy as np
import pytest
from ase import Atoms
from ase.build import molecule
from ase.calculators.calculator import PropertyNotImplementedError
from ase.constraints import FixAtoms
from ase.neighborlist import neighbor_list
from ase.optimize import BFGS
from ase.vibrations import Vibrations, VibrationsData
from ml_ani import ModelError, _native
from ml_ani.ase import Calculator
from structures import assert_close, rattled, reference


def results(calculator, atoms):
    """With a new neighbour list."""
    return calculator.evaluate([atoms])[0]


def differenced_hessian(calculator, atoms, indices, step=1e-4):
    def forces(atom, axis, shift):
        moved = atoms.copy()
        moved.positions[atom, axis] += shift
        return results(calculator, moved)["forces"][indices]

    rows = np.array([[forces(i, k, -step) - forces(i, k, step) for k in range(3)] for i in indices]) / (2 * step)
    return (rows + rows.transpose(2, 3, 0, 1)) / 2


@pytest.mark.parametrize("pbc", list(np.ndindex(2, 2, 2)), ids=str)
def test_the_list_has_the_pairs_that_ase_finds(pbc):
    random = np.random.default_rng(sum(pbc))
    cell = np.diag([2.5, 6, 14]) + random.uniform(-1.5, 1.5, (3, 3))
    atoms = Atoms("H20", scaled_positions=random.uniform(-0.5, 1.5, (20, 3)), cell=cell, pbc=pbc)
    structure = _native.Structure(np.zeros(20, np.int32), atoms.positions, cell, atoms.pbc, 5.2, None)
    for _ in range(6):  # the first moves keep the list
        atoms.positions += random.uniform(-0.15, 0.15, (20, 3))
        structure = structure.moved(atoms.positions)
        first, second, distances = neighbor_list("ijd", atoms, 5.2)
        assert_close(
            np.sort(np.linalg.norm(structure.pairs(5.2)[1], axis=1)), np.sort(distances[first <= second]), 1e-9
        )


def test_a_skewed_cell_and_unwrapped_atoms_change_nothing(double):
    atoms = reference("diamond")
    other = atoms.copy()
    other.cell = np.array([[1, 0, 0], [-40, -1, 0], [25, 60, 1]]) @ atoms.cell.array
    other.positions[0] += [300, -200, 7] @ atoms.cell.array
    for name in ("energy", "forces", "stress"):
        assert_close(results(double, other)[name], results(double, atoms)[name], 1e-8)


def test_a_slab_needs_no_third_vector_except_for_its_stress(double):
    slab = reference("graphene-slab")
    expected = results(double, slab)
    slab.cell[2] *= 2
    assert_close(double.get_stress(slab), expected["stress"] / 2, 1e-12)
    slab.cell[2] = 0
    assert_close(double.get_forces(slab), expected["forces"], 1e-9)
    for ask in (lambda: double.get_stress(slab), lambda: double.evaluate([slab], ["stress"])):
        with pytest.raises((PropertyNotImplementedError, ModelError), match="needs a volume"):
            ask()


def test_one_calculator_follows_every_kind_of_change(double):
    atoms = reference("water")[:24]
    changes = [
        lambda: atoms.rattle(0.01),
        lambda: atoms.positions.__setitem__(slice(3), atoms.positions[:3] + [0.1, 0.2, 4]),
        lambda: atoms.set_cell(atoms.cell * 0.9, scale_atoms=True),
        lambda: atoms.set_pbc([True, False, False]),
        lambda: atoms.numbers.__setitem__(0, 6),
        lambda: atoms.__delitem__(slice(3)),
    ]
    for change in changes:
        double.get_forces(atoms)
        change()
        assert_close(double.get_forces(atoms), results(double, atoms)["forces"], 1e-9)


def test_a_batch_gives_each_structure_its_own_results(double):
    kinds = [rattled("CH3CH2OH"), reference("diamond"), Atoms(), reference("graphene-slab"), Atoms("H"), rattled("H2O")]
    many = double.evaluate(kinds[index % 6] for index in range(900))  # more than one batch
    assert len(many) == 900
    for index in (*range(6), *range(894, 900)):
        atoms = kinds[index % 6]
        assert ("stress" in many[index]) == bool(atoms.cell.volume)
        for name, value in many[index].items():
            np.testing.assert_allclose(value, double.get_property(name, atoms), atol=1e-8, rtol=0, equal_nan=False)
    assert double.evaluate([]) == []


def test_a_batch_is_taken_in_pieces(single):
    water = rattled("H2O")
    tracemalloc.start()
    single.evaluate(Atoms(water.numbers, water.positions, info={"ballast": bytes(10**5)}) for _ in range(1000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**7
    batches = single._evaluator.batches(single._evaluator.structure(water) for _ in range(5000))
    assert max(sum(map(len, batch)) for batch in batches) <= single._evaluator.batch_atoms


@pytest.mark.parametrize("atoms", [reference("dipeptide"), reference("diamond")], ids=["molecule", "crystal"])
def test_the_hessian_is_in_double_precision_whatever_the_calculator(atoms, single, double):
    assert_close(single.hessian(atoms), differenced_hessian(double, atoms, list(range(len(atoms)))), 1e-6)


def test_the_hessian_leaves_out_fixed_atoms(double):
    atoms = reference("water")
    atoms.set_constraint(FixAtoms(range(2, len(atoms))))
    hessian = double.hessian(atoms)
    assert_close(hessian, differenced_hessian(double, atoms, [0, 1]), 1e-6)
    assert_close(double.hessian(atoms, [1, 0]), hessian[::-1, :, ::-1], 1e-9)
    assert len(VibrationsData(atoms, hessian).get_frequencies()) == 6


def test_frequencies_are_those_of_ases_vibrations():
    water = molecule("H2O")
    water.calc = Calculator()
    BFGS(water, logfile=None).run(1e-4)
    frequencies = np.abs(VibrationsData(water, water.calc.hessian(water)).get_frequencies())
    vibrations = Vibrations(water, delta=1e-3)
    vibrations.run()
    assert_close(frequencies, [0] * 6 + list(vibrations.get_frequencies()[6:].real), 10)  # 1 / cm


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda atoms: atoms.numbers.__setitem__(0, 16), "no element S. It has H, C, N, O"),
        (lambda atoms: atoms.info.update(charge=-1), r"a charge \(charge is -1\)"),
        (lambda atoms: atoms.info.update(Charge="+2"), "a charge"),
        (lambda atoms: atoms.info.update(spin=3), "unpaired electrons"),
        (lambda atoms: atoms.info.update(multiplicity=3), "unpaired electrons"),
        (lambda atoms: atoms.set_initial_charges([1, 0, 0]), "a charge"),
        (lambda atoms: atoms.set_initial_magnetic_moments([0, 1, -1]), "unpaired electrons"),
        (lambda atoms: atoms.pop(), "odd number of electrons"),
        (lambda atoms: atoms.positions.__setitem__((1, 2), np.nan), "position of atom 1 is not finite"),
        (lambda atoms: atoms.positions.__setitem__((2, 0), np.inf), "position of atom 2 is not finite"),
        (lambda atoms: atoms.set_pbc(True), "its cell is missing"),
        (lambda atoms: (atoms.set_pbc(True), atoms.set_cell([9, 9, np.nan])), "its cell is missing"),
        (lambda atoms: (atoms.set_pbc(True), atoms.set_cell([0.3] * 3)), "lengths are in angstrom"),
        (lambda atoms: (atoms.set_pbc(True), atoms.set_cell([0.97] * 3)), "more than 512 neighbours"),
        (lambda atoms: atoms.positions.__setitem__(1, atoms.positions[2]), "atoms 1 and 2 are only 0 angstrom"),
    ],
)
def test_what_the_model_cannot_describe_is_refused(spoil, message, single):
    atoms = molecule("H2O")
    atoms.calc = single
    energy = atoms.get_potential_energy()
    spoil(atoms)
    for _ in range(2):
        with pytest.raises(ModelError, match=message):
            atoms.get_potential_energy()
    with pytest.raises(ModelError, match=f"^structure 1: .*{message}"):
        single.evaluate([molecule("H2O"), atoms, molecule("H2O")])
    with pytest.raises(ModelError, match=message):
        single.hessian(atoms)
    assert single.get_potential_energy(molecule("H2O")) == energy


def test_a_neutral_singlet_may_say_so(single):
    atoms = molecule("H2O")
    energy = single.get_potential_energy(atoms)
    atoms.info.update(charge=0, spin=1, multiplicity=1)
    atoms.set_initial_charges([-0.834, 0.417, 0.416])
    assert single.get_potential_energy(atoms) == energy


def test_a_start_may_overlap_but_a_collapse_stops():
    calculator = Calculator(ensemble=1)
    near, apart = (Atoms("H2", [[0, 0, 0], [0, 0, distance]]) for distance in (0.3, 0.7))
    with pytest.warns(UserWarning, match="only 0.3 angstrom apart"):
        energy = calculator.get_potential_energy(near)
    calculator.get_potential_energy(apart)
    with pytest.raises(ModelError, match="allow 'overlap'"):
        calculator.get_potential_energy(near)
    calculator.set(allow=["overlap", "charge"])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert calculator.get_potential_energy(near) == energy
    assert np.isfinite(calculator.get_potential_energy(molecule("CH3")))


def test_set_clears_the_cache_and_a_bad_one_changes_nothing(double):
    atoms = rattled("NH3")
    members = double.get_property("member_energies", atoms)
    calculator = Calculator(precision="double", member=1)
    assert_close(calculator.get_potential_energy(atoms), members[0], 1e-9)
    assert calculator.set(member=2) == {"member": 2}
    assert_close(calculator.get_potential_energy(atoms), members[1], 1e-9)
    with pytest.raises(ModelError, match="more members than"):
        calculator.set(member=9)
    calculator.set(engine="reference")
    assert_close(calculator.get_potential_energy(atoms), members[1], 1e-9)
    calculator.set(member=None, reference="isolated")
    assert_close(calculator.get_potential_energy(Atoms("O")), 0, 1e-9)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"model": "no-such"}, "cannot find model 'no-such'"),
        ({"model": "caf\udce9"}, "cannot find model"),
        ({"precison": "double"}, "unknown keyword 'precison'"),
        ({"precision": "half"}, "'half' is no value"),
        ({"engine": "portable"}, "needs LAMMPS with Kokkos"),
        ({"threads": 0}, "threads must be"),
    ],
)
def test_bad_keywords_are_named(keywords, message):
    with pytest.raises(ModelError, match=message):
        Calculator(**keywords)


def test_it_is_copied_and_written_as_ases_calculators_are(single):
    atoms = rattled("CH4")
    atoms.calc = single
    single.get_property("force_std", atoms)
    for name in ("a.xyz", "a.traj", "a.db"):
        ase.io.write(name, atoms)
        assert_close(ase.io.read(name).get_forces(), atoms.get_forces(), 1e-7)
    other = rattled("CH4", seed=2)
    for twin in (copy.deepcopy(single), pickle.loads(pickle.dumps(single))):
        assert twin.get_potential_energy(other) == single.get_potential_energy(other)


def test_python_goes_on_while_the_engine_works(double):
    structure = double._evaluator.structure(reference("water"))
    finished = []
    worker = threading.Thread(target=lambda: finished.append(double._evaluator.compute([structure] * 40)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)  # so only a call that lets go of the interpreter lets this thread back in
    try:
        worker.start()
        assert not finished
    finally:
        sys.setswitchinterval(interval)
        worker.join()


def test_threads_may_share_evaluate(double):
    many = [rattled("C6H6", seed=seed) for seed in range(16)]
    with ThreadPoolExecutor(4) as pool:
        got = list(pool.map(lambda atoms: results(double, atoms)["energy"], many))
    assert_close(got, [each["energy"] for each in double.evaluate(many)], 1e-9)


def test_a_forked_child_can_use_threads_after_its_parent_has():
    calculator = Calculator(ensemble=1, threads=2)
    calculator.get_forces(molecule("H2O"))
    child = multiprocessing.get_context("fork").Process(
        target=calculator.get_forces, args=[molecule("CH4")], daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0

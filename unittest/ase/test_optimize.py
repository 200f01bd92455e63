import gzip
from pathlib import Path

import ase.io
import numpy as np
import pytest
from ase.build import molecule
from ase.constraints import FixAtoms, FixBondLengths, FixCartesian, Hookean
from ase.optimize import BFGS
from ml_ani import cli, optimize
from ml_ani.evaluator import Evaluator
from ml_ani.relax import relax
from rdkit import Chem
from rdkit.Chem import rdDepictor, rdDistGeom
from structures import assert_close, rattled, reference

WATER = "3\nwater one\nO 0 0 0.12\nH 0 0.8 -0.48\nH 0 -0.76 -0.48\n"


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert cli.main(["optimize", "--ensemble", "2", *arguments]) == status
        return capsys.readouterr()

    return run


def embedded(smiles, name="", **properties):
    result = Chem.AddHs(Chem.MolFromSmiles(smiles))
    rdDistGeom.EmbedMolecule(result, randomSeed=1)
    for key, value in {"_Name": name, **properties}.items():
        result.SetProp(key, value)
    return result


def sdf(*molecules):
    return "".join(Chem.SDWriter.GetText(each) for each in molecules)


def read_sdf(name):
    return list(Chem.SDMolSupplier(name, removeHs=False))


def largest_force(calculator, atoms):
    atoms = atoms.copy()
    atoms.calc = calculator
    return np.linalg.norm(atoms.get_forces(), axis=1).max()


def test_frames_reach_the_minima_that_ase_finds(run, double):
    many = [rattled(name) for name in ("CH3CH2OH", "H2O", "C6H6", "CH3CONH2")]
    for index, atoms in enumerate(many):
        atoms.info.update(name=f"my molecule {index}", weight=index / 2)
        atoms.set_tags(range(len(atoms)))
    ase.io.write("in.xyz", many)
    run("in.xyz", "-o", "out.xyz", "--fmax", "0.002")
    for before, after in zip(many, ase.io.read("out.xyz", ":"), strict=True):
        assert before.info.items() <= after.info.items() and (after.get_tags() == before.get_tags()).all()
        assert after.info["converged"] and not after.info["bonds_changed"]
        assert largest_force(double, after) < 0.0021
        assert_close(after.get_potential_energy(), double.get_potential_energy(after), 1e-4)
        assert_close(after.info["energy_std"], double.get_property("member_energies", after).std(), 1e-4)
        before.calc = double
        BFGS(before, logfile=None).run(0.002)
        assert_close(after.get_potential_energy(), before.get_potential_energy(), 1e-3)


@pytest.mark.parametrize(("fmax", "precision"), [(1e-2, "single"), (1e-3, "single"), (1e-7, "double")])
def test_double_precision_is_taken_only_where_it_is_needed(fmax, precision, double):
    ((_, result),) = relax(Evaluator("ani1x", {"ensemble": 2}), [reference("dipeptide")], fmax, 2000)
    assert result.converged and result.precision == precision
    assert largest_force(double, result.atoms) < 1.05 * fmax


def test_what_does_not_converge_says_so(run):
    Path("in.xyz").write_text(WATER)
    for options in (["--steps", "2"], ["--fmax", "1e-12", "--precision", "single"]):
        assert "1 did not converge" in run("in.xyz", "-o", "out.xyz", *options).err
        assert not ase.io.read("out.xyz").info["converged"]


def test_an_sdf_keeps_its_names_properties_bonds_and_stereochemistry(run):
    given = [
        embedded(
            "C[C@H](N)C(=O)O",
            "L-alanine",
            energy="1.50",
            note="two\nlines",
            empty="",
            ID="007",
            pbc="no",
            folder="C:\\my data\\",
        ),
        embedded("C/C=C/c1ccccc1[N+](=O)[O-]", ""),
        embedded("[2H]O[2H]", "heavy 'water' \"2\""),
    ]
    Path("in.sdf").write_text(sdf(*given))
    run("in.sdf", "-o", "out.sdf")
    got = read_sdf("out.sdf")
    for before, after in zip(read_sdf("in.sdf"), got, strict=True):
        assert Chem.MolToSmiles(after) == Chem.MolToSmiles(before)
        assert after.GetProp("_Name") == before.GetProp("_Name")
        assert after.GetProp("converged") == "True" and after.GetProp("bonds_changed") == "False"
    assert [got[0].GetProp(name) for name in ("input_energy", "note", "ID")] == ["1.50", "two\nlines", "007"]

    run("in.sdf", "-o", "out.xyz")
    frames = ase.io.read("out.xyz", ":")
    assert [frames[0].info["note"], frames[0].info["ID"], frames[2].info["name"]] == [
        "two lines",
        7,
        "heavy 'water' \"2\"",
    ]
    assert frames[0].info["folder"] == "C:\\my data\\"
    assert frames[0].info["input_pbc"] == "no" and not frames[0].pbc.any()
    for frame, after in zip(frames, got, strict=True):
        assert_close(frame.positions, after.GetConformer().GetPositions(), 1e-4)
        assert frame.get_potential_energy() == float(after.GetProp("energy"))


def test_bad_records_of_an_sdf_lose_no_other(run):
    flat, stacked = embedded("CC"), embedded("CC")
    rdDepictor.Compute2DCoords(flat)
    stacked.GetConformer().SetAtomPosition(2, stacked.GetConformer().GetAtomPosition(3))
    bad = {
        "cannot read it": sdf(embedded("CC"))[:300] + "\n$$$$\n",
        "no element Br": sdf(embedded("CBr")),
        "a charge": sdf(embedded("[NH3+]CC[NH3+]")),
        "unpaired electrons": sdf(embedded("[CH2]C[CH2]")),
        "6 of its hydrogens": sdf(Chem.RemoveHs(embedded("CC"))),
        "flat drawing": sdf(flat),
        "only 0 angstrom apart": sdf(stacked),
    }
    Path("in.sdf").write_text(sdf(embedded("O", "first")) + "".join(bad.values()) + sdf(embedded("N", "last")))
    lines = run("in.sdf", "-o", "out.sdf", status=1).err.splitlines()
    for number, reason in enumerate(bad, 2):
        assert any(f"record {number} is left out" in line and reason in line for line in lines), reason
    assert [(m.GetProp("_Name"), m.GetProp("record")) for m in read_sdf("out.sdf")] == [("first", "1"), ("last", "9")]


def test_bad_frames_of_an_xyz_lose_no_other(run):
    bad = {
        "promises 3 atoms, but 2": WATER.rsplit("H", 1)[0],
        "'Qq', which is not an element": WATER.replace("O", "Qq"),
        "is not finite": WATER.replace("0.12", "nan"),
        "0,12": WATER.replace("0.12", "0,12"),
        "a charge": WATER.replace("water one", "the dication, charge = 2"),
        "odd number": "2\n\nO 0 0 0\nH 0 0 1\n",
    }
    Path("in.xyz").write_text(WATER + "".join(bad.values()) + WATER)
    lines = run("in.xyz", "-o", "out.xyz", status=1).err.splitlines()
    for number, reason in enumerate(bad, 2):
        assert any(f"record {number}" in line and reason in line for line in lines), reason
    assert [atoms.info["record"] for atoms in ase.io.read("out.xyz", ":")] == [1, 8]


@pytest.mark.parametrize("suffix", ["xyz", "sdf"])
def test_a_file_as_people_save_it_reads_as_a_clean_one(suffix, run):
    text = WATER if suffix == "xyz" else sdf(embedded("O", "water one"))
    Path(f"clean.{suffix}").write_text(text * 2)
    expected = run(f"clean.{suffix}", "-o", "out.xyz").out
    assert expected.count("water one") == 2
    variants = {
        f"windows.{suffix.upper()}": (text * 2).replace("\n", "\r\n").encode("utf-8-sig"),
        f"gaps.{suffix}": f"\n{text}\n\n{text}\n\n".encode(),
        f"open end@1.{suffix}": (text * 2).removesuffix("$$$$\n").rstrip().encode(),
        f"packed.{suffix}.gz": gzip.compress(text.encode() * 2),
    }
    if suffix == "xyz":
        variants["numbers.xyz"] = (text * 2).replace("O ", "8\t").replace("H ", "  h ").encode()
    else:
        variants["joined.sdf"] = (text * 2).replace("$$$$\n", "").encode()
    for name, content in variants.items():
        Path(name).write_bytes(content)
        assert run(name, "-o", "out.xyz").out == expected, name


def test_other_formats_are_read_whole(run):
    water, ammonia = embedded("O", "water"), embedded("N", "ammonia")
    mol2 = "@<TRIPOS>MOLECULE\n{}\n2 1\nSMALL\nNO_CHARGES\n\n@<TRIPOS>ATOM\n1 N1 0 0 0 N.1\n2 N2 0 0 1.1 N.1\n"
    Path("in.mol2").write_text("".join(mol2.format(name) + "@<TRIPOS>BOND\n1 1 2 3\n" for name in ("water", "ammonia")))
    Path("in.smi").write_text("SMILES Name\nO water\nN ammonia\n")
    Path("in.pdb").write_text(Chem.MolToPDBBlock(water) + Chem.MolToPDBBlock(ammonia))
    with Chem.MaeWriter("in.mae") as writer:
        writer.write(water)
        writer.write(ammonia)
    for name in ("in.mol2", "in.smi", "in.pdb", "in.mae"):
        run(name, "-o", "out.sdf")
        assert [each.GetProp("_Name") for each in read_sdf("out.sdf")] == ["water", "ammonia"], name
        assert all(each.GetNumBonds() == each.GetNumAtoms() - 1 for each in read_sdf("out.sdf"))
    run("in.pdb", "-o", "out.pdb")
    run("out.pdb", "-o", "out.sdf")
    assert [each.GetNumBonds() for each in read_sdf("out.sdf")] == [2, 3]


@pytest.mark.parametrize("name", ["in.xyz", "in.traj", "POSCAR"])
def test_fixed_atoms_and_the_cell_stay(name, run, double):
    slab = reference("graphene-slab")
    slab.set_constraint(FixAtoms([0, 3]))
    ase.io.write(name, slab)
    assert "Cells stay fixed" in run(name, "-o", "out/").err
    after = ase.io.read(f"out/{name}")
    assert_close(after.cell.array, slab.cell.array, 1e-7)
    assert_close(after.positions[[0, 3]], slab.positions[[0, 3]], 1e-7)
    assert after.constraints[0].index.tolist() == [0, 3]
    assert largest_force(double, after) < 0.0101 < largest_force(double, slab)


@pytest.mark.parametrize(
    "constraint",
    [FixCartesian(0, [True, False, True]), FixBondLengths([[0, 1]]), Hookean(0, 2, k=5, rt=2)],
    ids=lambda each: type(each).__name__,
)
def test_ases_other_constraints_hold(constraint, double):
    atoms = rattled("CH3CH2OH")
    atoms.set_constraint(constraint)
    ((_, result),) = relax(Evaluator("ani1x", {"ensemble": 2}), [atoms], 0.002, 2000)
    assert result.converged and largest_force(double, result.atoms) < 0.0021
    atoms.calc = result.atoms.calc = double
    BFGS(atoms, logfile=None).run(0.002)
    assert_close(result.atoms.get_potential_energy(), atoms.get_potential_energy(), 1e-3)


def test_a_constraint_that_cannot_be_met_loses_no_other_structure():
    atoms = rattled("CH3CH2OH")
    atoms.set_constraint(FixBondLengths([[0, 1], [0, 2], [1, 2]], bondlengths=[1, 1, 3]))
    results = dict(relax(Evaluator("ani1x", {"ensemble": 1}), [atoms, rattled("H2O")], 0.01, 2000))
    assert results[0].error and results[1].converged


def test_a_change_of_bonds_is_flagged(run):
    stretched = molecule("CH4")
    stretched.set_distance(0, 1, 1.7, fix=0)
    ase.io.write("in.xyz", [stretched, molecule("CH4")])
    assert "bonds of 1 changed" in run("in.xyz", "-o", "out.xyz").err
    assert [atoms.info["bonds_changed"] for atoms in ase.io.read("out.xyz", ":")] == [True, False]

    zwitterion = embedded("[NH3+]CC(=O)[O-]")  # with the atoms of neutral glycine, in the same order
    neutral = Chem.RenumberAtoms(embedded("NCC(=O)O"), [0, 1, 2, 3, 4, 5, 6, 9, 7, 8])
    zwitterion.GetConformer().SetPositions(neutral.GetConformer().GetPositions())
    Path("in.sdf").write_text(sdf(zwitterion))
    run("in.sdf", "-o", "out.sdf")
    assert read_sdf("out.sdf")[0].GetProp("bonds_changed") == "True"


def test_an_interrupt_keeps_what_is_finished(monkeypatch):
    def interrupted(*arguments):
        yield next(relax(*arguments))
        raise KeyboardInterrupt

    monkeypatch.setattr(optimize, "relax", interrupted)
    ase.io.write("in.xyz", [reference("dipeptide"), molecule("H2O")])
    with pytest.raises(KeyboardInterrupt):
        optimize.optimize(Evaluator("ani1x", {"ensemble": 1}), Path("in.xyz"), Path("out.xyz"), 0.01, 2000)
    (kept,) = ase.io.read("out.xyz", ":")
    assert kept.info["record"] == 2 and kept.info["converged"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.xyz -o in.xyz", "is the input itself"),
        ("in.xyz -o out.sdf", "needs bonds"),
        ("in.xyz -o out.vasp", "holds one structure"),
        ("in.xyz -o out.what", "cannot be written"),
        ("in.xyz -o in.xyz/out.xyz", "cannot write"),
        ("in.xyz -o out.xyz --fmax nan", "--fmax must be"),
        ("missing.xyz -o out.xyz", "missing.xyz: No such file"),
        ("bad.xyz -o out.xyz", "no record could be relaxed"),
    ],
)
def test_a_job_that_cannot_work_changes_no_file(arguments, message, run):
    files = {"in.xyz": WATER * 2, "bad.xyz": "1\n\nU 0 0 0\n", "out.xyz": "earlier work"}
    for name, text in files.items():
        Path(name).write_text(text)
    assert message in run(*arguments.split(), status=1).err
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


def test_the_parts_of_a_smiles_start_apart(run):
    Path("hydrate.smi").write_text("CCO.O.O ethanol dihydrate\n")
    run("hydrate.smi", "-o", "out.xyz", "--fmax", "0.05")
    info = ase.io.read("out.xyz").info
    assert info["converged"] and not info["bonds_changed"]

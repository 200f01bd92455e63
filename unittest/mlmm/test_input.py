"""What the fix works out for itself, what it logs, and what it refuses."""

from pathlib import Path

import pytest
from driver import MODEL, assert_same, fix, output, refusal, report, states
from force_fields import AMBER, CHARMM, CUT, PEPTIDE, TIP4P_CUT, TIP4P_LONG, write_data

ELEMENTS = "elements C H C O N H H H O H"
HEAVY_HYDROGEN = "mass 6 3.024\nmass 5 11.991\n"  # the amide's N now weighs as much as a carbon
PER_ATOM_MASSES = "fix masses all property/atom rmass ghost yes\nset group all mass 4\n"


def test_log_describes_the_region():
    log = output(CUT.script() + "fix hold all shake 1e-6 50 0 m 1.008\n" + fix() + "run 0\nrun 0\n")
    assert log.count("region ml is C7H8: 14 atoms and 1 link atom, classical charge 0.019") == 1
    assert "link H at 1.07 angstrom from atom 11 (C), towards atom 9" in log
    assert "removes 7 bonds, 24 angles, 28 dihedrals, 6 impropers and 91 pairs" in log
    assert "fix hold keeps 7 constraints in the region" in log and "group classical subtract all region" in log
    assert "WARNING: Fix ani/mm" not in log


@pytest.mark.parametrize(
    ("change", "keywords"),
    [
        ("mass 1 12\nmass 2 1\nmass 4 16\nmass 5 14.01\n", ""),
        (HEAVY_HYDROGEN, ELEMENTS),
        (PER_ATOM_MASSES, ELEMENTS),
        ("mass 1 16\n", f"allow elements {ELEMENTS}"),
        ("labelmap atom 1 CT 2 HC 3 CA 4 O 5 N 6 HN 7 H1 8 HA 9 OW 10 HW\n", ""),
    ],
    ids=["rounded", "heavy hydrogen", "per-atom masses", "allowed", "Amber's labels"],
)
def test_elements_are_found(change, keywords):
    assert_same(*states(CUT.script(PEPTIDE) + fix() + report() + change + fix(keywords) + report()))


def test_labels_outrank_doubtful_masses():
    script = CUT.script("33:35") + "mass 10 3.024\nmass 9 11.967\nlabelmap atom 1 A1 2 A2 3 A3 4 A4 5 A5 6 A6 7 A7 8 A8"
    assert "is H2O: 3 atoms" in output(script + " 9 O 10 H\n" + fix() + "run 0\n")


def refused(message, before="", keywords="", region="11:24", force_field=CUT):
    return pytest.param(force_field.script(region) + before + fix(keywords), message, id=message)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        refused("heavy hydrogens", HEAVY_HYDROGEN, region=PEPTIDE),
        refused("each atom has its own mass", PER_ATOM_MASSES),
        refused("type 1 has mass 14.027", "mass 1 14.027\n"),
        refused("type 1 is O but has mass", keywords=ELEMENTS.replace("C H", "O H", 1)),
        refused("atom 11, of type 1, is NULL", keywords=ELEMENTS.replace("C H", "NULL H", 1)),
        refused("is Cl, and the model has only H C N O", "mass 8 35.45\n"),
        refused("'CL' is neither", keywords=ELEMENTS.replace("O H", "O CL")),
        refused("needs 10 values", keywords="elements C H"),
        refused("and atom 12 (H), outside. That is a bond to hydrogen", region="11 13:24"),
        refused("atom 10 (H), inside", region="10:24"),
        refused("and atom 6 (O), outside. That is a multiple", region="1:5"),
        refused("aromatic bond", region="15:18"),
        refused("two link hydrogens would overlap", region="1:8 11:24"),
        refused("is an ion: its charges sum to 1.05", "set atom 11 charge 1\n"),
        refused("C7H7, which holds atom 11, has an odd number", "group gone id 20\ndelete_atoms group gone bond yes\n"),
        refused("H2O, which holds atom 33, is an ion", "set atom 33 charge 0.166\nset atom 36 charge -1.834\n",
                region="33:38"),
        refused("has no atoms", region="999"),
        refused("atom 33 belongs to a TIP4P water", region="33:35", force_field=TIP4P_LONG),
        refused("atom 36 belongs to a TIP4P water", region="1:32 36:38", force_field=TIP4P_CUT),
        refused("pair style coul/dsf", "pair_style coul/dsf 0.2 6\npair_coeff * *\n"),
        refused("pair style hybrid/scaled", "pair_style hybrid/scaled 0.5 coul/cut 6\npair_coeff * * coul/cut\n"),
        refused("kspace style ewald/disp", "kspace_style ewald/disp 1e-3\n", force_field=AMBER),
        refused("has bond style harmonic/restrain", "bond_style harmonic/restrain\nbond_coeff * 1\n"),
        refused("run_style respa", "run_style respa 2 2\n"),
        refused("fix atom/swap would not see", "fix moves all atom/swap 1 1 9 300 types 4 5\n"),
        refused("fix numdiff/virial", "fix slopes all numdiff/virial 1 1e-6\n"),
        refused("allow overlay", "variable d equal 0.1\ncompute shift all fep 300 atom charge 1 v_d\n"),
        refused("share atoms", "group ring id 14:24\n" + fix(name="other", group="ring")),
        refused("a number from 0 to 1", keywords="lambda 1.5"),
        refused("'nan' is no value", keywords="lambda nan"),
        refused("variable share equal", keywords="lambda v_share"),
        refused("variable share is -1", "variable share equal -1\n", "lambda v_share"),
        refused("steps between spreads", keywords="spread 0"),
        refused("unknown keyword 'lamda'", keywords="lamda 1"),
    ],
)  # fmt: skip
def test_refusal(script, message):
    assert message in refusal(script + "run 0\n")


def test_overlap_stops_only_dynamics():
    pull = "atom_modify sort 0 0\nset atom 12 x $(x[11]) y $(y[11]) z $(z[11]+0.2)\nfix move all nve/limit 0.01\n"
    output(CUT.script() + pull + fix() + "run 0\n")
    output(CUT.script() + pull + fix("allow overlap") + "run 1\n")
    message = refusal(CUT.script() + pull + fix() + "run 1\n", ranks=2)
    assert "atom 11 (C)" in message and "atom 12 (H)" in message and "allow overlap" in message


def test_a_timestep_in_the_wrong_units_is_refused():
    script = CUT.script() + fix() + "fix move all nve\ntimestep 500\nrun 1\n"
    assert "allow timestep" in refusal(script)


def test_allow_charge():
    assert "allow charge" in output(CUT.script() + "set atom 11 charge 1\n" + fix("allow charge") + "run 0\n")


def test_a_style_outside_the_region_is_no_reason_to_refuse():
    script = CUT.script() + "bond_style hybrid harmonic harmonic/shift\nbond_coeff * harmonic 300 1.4\n"
    script += "bond_coeff 11 harmonic/shift 10 1 1.5\npair_style hybrid lj/cut 6 yukawa 1 6\n"
    output(script + "pair_coeff * * yukawa 1\npair_coeff 1*8 1*8 lj/cut 0.1 2\n" + fix() + "run 0\n")


def test_only_a_cmap_term_in_the_region_is_refused():
    Path("flat.cmap").write_text("0.5\n" * 24 * 24)
    path = write_data(
        "cmap.data",
        lambda text: text.replace("10 impropers", "10 impropers\n1 crossterms") + "\nCMAP\n\n1 1 5 7 9 25 27\n",
    )

    def script(region):
        lines = CHARMM.script(region, path).replace("read_data", "fix map all cmap flat.cmap\nread_data")
        return lines.replace("nocoeff", "nocoeff fix map crossterm CMAP") + fix() + "run 0\n"

    output(script("7:24"))
    assert "the CMAP term around atoms 7 9 25" in refusal(script(PEPTIDE), ranks=2)


def test_a_large_region_is_refused_at_once():
    message = refusal(CUT.script(box="replicate 3 3 3") + f"fix ml all ani/mm {MODEL}\n")
    assert "the limit is 5000" in message and "pair_style ani" in message


def test_a_region_cannot_change_during_a_run():
    script = CUT.script("33:242") + fix() + "region box block INF INF INF INF INF INF\n"
    assert "has been lost or deleted" in refusal(script + "fix dry region evaporate 1 3 box 1 molecule yes\nrun 2\n")

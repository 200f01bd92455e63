"""Runs each page's ```sh blocks in order, in one shell, in a stand-in for the checkout.

- A block whose first line is "# FILENAME" is saved as that file.
- "<!-- not run: REASON -->" or "<!-- needs the LAMMPS package NAME -->" above a block skips it.
- ANI-1x, with meaningless charges, stands in for ANI-mbis.
- Blocks in other languages are not run: ```text is for output, syntax, and commands that build LAMMPS.
- A LAMMPS input is a file that a later ```sh block names, or starts with "# fragment" or "# ...".
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from ml_ani import native
from ml_ani.model import Charges, Layer

ROOT = Path(__file__).resolve().parents[2]
PATTERNS = ("README.md", "CHANGELOG.md", "docs/*.md", "examples/**/README.md")
PAGES = [page for pattern in PATTERNS for page in sorted(ROOT.glob(pattern))]
BLOCK = re.compile(r"^(?:<!-- (?P<note>[^\n]*) -->\n+)?```(?P<language>\w*)\n(?P<body>.*?)^```$", re.M | re.S)
SHELLS = ("sh", "bash")
FILE_NAME = re.compile(r"# (\w\S*\.\S+)\n")
LAMMPS_COMMAND = re.compile(r"^(units|read_\w+|pair_\w+|fix|compute|variable|minimize|run|ani/repartition)( |$)", re.M)
PLACEHOLDER = re.compile(r"\.\.\.|\[[a-z]+ |\b(ID|GROUP|MODEL)\b")

# These keep the pages' commands short: --short for an example, and ten steps for a run.
STAND_INS = {
    "examples/run": f'exec "{ROOT}/examples/run" "$@" --short',
    "unittest/run": f'for suite; do [[ $suite == -* || $suite == quick || -d "{ROOT}/unittest/$suite" ]]; done',
    "bin/ml-ani": 'exec python -m ml_ani "$@"',
}
SHORT_LAMMPS = r"""
arguments=()
while (($#)); do
  arguments+=("$1")
  if [[ $1 == -in || $1 == -i ]]; then
    shift
    sed -E 's/^(run +)[0-9][0-9]+/\110/' "$1" >in.$$
    arguments+=(in.$$)
  fi
  shift
done
exec "{lmp}" "${{arguments[@]}}" -var short 1
"""


def name(page):
    return str(page.relative_to(ROOT))


@cache
def lammps_help():
    return subprocess.run([ROOT / "build/lmp", "-h"], capture_output=True, text=True, check=True).stdout


def reason_to_skip(block):
    note = block["note"] or ""
    if package := re.fullmatch(r"needs the LAMMPS package (\S+)", note):
        return None if package[1] in lammps_help().split() else f"build/lmp has no {package[1]}"
    return note.removeprefix("not run: ") if note.startswith("not run: ") else None


def commands(page):
    return [block for block in BLOCK.finditer(page.read_text()) if block["language"] in SHELLS]


def script(page):
    parts = []
    for block in BLOCK.finditer(page.read_text()):
        if file := FILE_NAME.match(block["body"]):
            parts.append(f"cat >{file[1]} <<'END_OF_FILE'\n{block['body']}END_OF_FILE\n")
        elif block["language"] in SHELLS and not reason_to_skip(block):
            parts.append(block["body"])
    return "".join(parts)


def write_program(path, body):
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_text(f"#!/bin/bash\nset -e\n{body}\n")
    path.chmod(0o755)


@pytest.fixture(scope="session")
def model_with_charges(tmp_path_factory):
    model = native.read(ROOT / "potentials/ani1x.safetensors")
    first = {key: [Layer(part.weights[:1], part.biases[:1]) for part in own] for key, own in model.networks.items()}
    model.charges = Charges(first, [1.0] * len(first))
    path = tmp_path_factory.mktemp("model") / "charges.safetensors"
    native.write(model, path)
    return path


@pytest.fixture
def checkout(tmp_path, model_with_charges):
    for folder in ("examples", "potentials"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for folder in [ROOT / "cmake", ROOT / "unittest", *ROOT.glob("build*")]:
        (tmp_path / folder.name).mkdir()
        for entry in folder.iterdir():
            (tmp_path / folder.name / entry.name).symlink_to(entry)
    (tmp_path / "animbis.safetensors").symlink_to(model_with_charges)
    for path, body in STAND_INS.items():
        write_program(tmp_path / path, body)
    for lmp in ROOT.glob("build*/lmp"):
        write_program(tmp_path / name(lmp), SHORT_LAMMPS.format(lmp=lmp))
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if not all(map(reason_to_skip, commands(page)))], ids=name)
def test_commands(page, checkout):
    environment = os.environ | {"PATH": f"{checkout}/bin:{os.environ['PATH']}", "XDG_DATA_HOME": f"{checkout}/data"}
    subprocess.run(["bash", "-exo", "pipefail", "-c", script(page)], cwd=checkout, env=environment, check=True)


@pytest.mark.parametrize("page", [page for page in PAGES if any(map(reason_to_skip, commands(page)))], ids=name)
def test_commands_that_cannot_run_here_are_well_formed(page):
    for block in filter(reason_to_skip, commands(page)):
        subprocess.run(["bash", "-n"], input=block["body"], text=True, check=True)
        for arguments in re.findall(r"^ml-ani (.*)", block["body"], re.M):
            parse = "from ml_ani.cli import _parser; _parser().parse_args()"
            command = [sys.executable, "-c", parse, *shlex.split(arguments, comments=True)]
            subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT / "src/python")}, check=True)


def loose_inputs(text):
    """The first lines of the blocks of LAMMPS commands that nothing runs, and that look as if they would run."""
    blocks, loose = list(BLOCK.finditer(text)), []
    for index, block in enumerate(blocks):
        body, language = block["body"], block["language"]
        if language != "lammps" and not (language in ("", "text") and LAMMPS_COMMAND.search(body)):
            continue
        file = FILE_NAME.match(body)
        is_run = file and any(file[1] in later["body"] for later in blocks[index:] if later["language"] in SHELLS)
        is_syntax = language == "text" and PLACEHOLDER.search(body)
        if not (is_run or is_syntax or body.startswith(("# fragment", "# ..."))):
            loose.append(body.splitlines()[0])
    return loose


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_input_is_run_or_visibly_a_fragment(page):
    assert loose_inputs(page.read_text()) == []


def test_a_loose_input_would_be_noticed():
    assert loose_inputs("```text\nrun 0\n```\n```lammps\n# in.idle\nrun 0\n```\n") == ["run 0", "# in.idle"]


def prose(page):
    return BLOCK.sub("", page.read_text())


def leads_somewhere(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    if not (target.exists() and anchor):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", prose(target), re.M)
    return anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files_and_headings(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)", prose(page))
    assert [link for link in links if not leads_somewhere(page, link)] == []

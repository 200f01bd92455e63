"""Where the tool's output goes, and what a signal leaves."""

import os
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from ml_ani import ModelError
from ml_ani.output import replace_file
from paths import ROOT, SAMPLES

VERSION_1 = SAMPLES / "version-1.safetensors"


def process(*arguments, before="", **environment):
    script = f"import os, sys\nfrom ml_ani.cli import main\n{before}\nsys.exit(main())"
    environment = os.environ | environment | {"PYTHONPATH": str(ROOT / "src/python")}
    return subprocess.run([sys.executable, "-c", script, *arguments], env=environment, capture_output=True, timeout=120)


@pytest.fixture
def converted(tool):
    tool("convert", VERSION_1, "-o", "plain")
    data = Path("plain").read_bytes()
    Path("plain").unlink()
    return data


def test_a_link_stays_and_its_file_keeps_its_mode(tool, converted):
    Path("store").mkdir()
    Path("store/old").touch(0o600)
    for target in ("store/old", "store/new"):
        Path("link").symlink_to(target)
        tool("convert", VERSION_1, "-o", "link")
        assert Path("link").is_symlink() and Path(target).read_bytes() == converted
        Path("link").unlink()
    assert stat.S_IMODE(Path("store/old").stat().st_mode) == 0o600


def test_a_pipe_stays_and_gets_the_model(tool, converted):
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(Path("pipe").read_bytes)
        tool("convert", VERSION_1, "-o", "pipe")
    assert Path("pipe").is_fifo() and received.result() == converted


def test_stdout_gets_the_model_alone(converted):
    assert process("convert", VERSION_1, "-o", "/dev/stdout").stdout == converted


def test_a_closing_slash_means_a_folder(tool, converted):
    tool("convert", VERSION_1, "-o", "new/")
    assert Path("new/version-1.safetensors").read_bytes() == converted
    assert "cannot make the folder" in tool.refusal("convert", VERSION_1, "-o", "new/version-1.safetensors/")
    with pytest.raises(ModelError, match="it is a folder"):
        replace_file("other/", [b""])


def test_a_failed_write_keeps_the_old_file(tool, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    Path("out").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    assert "No space left" in tool.refusal("convert", VERSION_1, "-o", "out")
    assert os.listdir() == ["out"] and Path("out").read_text() == "old"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=lambda stop: stop.name)
def test_a_signal_in_mid_write_leaves_the_old_file_and_one_line(tool, stop):
    Path("out").write_text("old")
    # A test run in the background inherits an ignored SIGINT.
    before = f"import signal as s; s.signal(s.SIGINT, s.SIG_DFL); os.fsync = lambda _: s.raise_signal(s.{stop.name})"
    done = process("convert", VERSION_1, "-o", "out", before=before)
    assert (done.returncode, done.stderr.decode()) == (-stop, f"ml-ani: stopped by {stop.name}\n")
    assert os.listdir() == ["out"] and Path("out").read_text() == "old"


@pytest.mark.parametrize(("name", "encoding"), [("モデル", "ascii"), (os.fsdecode(b"mod\xe8le"), "utf-8")], ids=ascii)
def test_a_name_that_the_terminal_cannot_show_is_escaped(tool, name, encoding):
    shutil.copytree(SAMPLES / "tiny", name)
    done = process("convert", name, PYTHONIOENCODING=encoding)
    assert done.returncode == 0 and b"\\u" in done.stdout, done.stderr
    assert tool.checksum(f"{name}.safetensors") == tool.checksum(SAMPLES / "tiny.info")

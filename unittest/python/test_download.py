"""The hub's real client, against a local server that stands in for the hub."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from paths import FILES, ROOT
from state_dicts import like_ani2xr, write_state_dict

ANI2XR = "/roitberg-group/ani2xr/resolve/main/ani2xr.pt"
SERVED = {}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200 if self.path in SERVED else 403)
        self.send_header("Content-Length", str(len(SERVED.get(self.path, b""))))
        self.send_header("X-Repo-Commit", "1" * 40)
        self.send_header("ETag", '"2"')
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(SERVED.get(self.path, b""))


@pytest.fixture
def download(tmp_path):
    """The client reads its settings on import, so it gets a process of its own, with none of the user's."""

    def run(name, **settings):
        environment = settings | {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HOME": str(tmp_path),
            "XDG_DATA_HOME": str(tmp_path / "data"),
            "PYTHONPATH": str(ROOT / "src/python"),
            "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", ""),
        }
        command = [sys.executable, "-m", "ml_ani", "download", name]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)

    SERVED[ANI2XR] = write_state_dict(tmp_path / "served.pt", like_ani2xr()).read_bytes()
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield run
        server.shutdown()


def test_a_download_is_converted_into_the_searched_folder(tool, download, tmp_path):
    done = download("ani2xr")
    assert done.returncode == 0, done.stderr
    assert "Licence" in done.stdout and "doi:10.1021/acs.jcim.5c01853" in done.stdout
    assert (tmp_path / "data/ml-ani/ani2xr.safetensors").exists()
    assert tool.checksum("ani2xr") == tool.checksum("served.pt", "--like", "ani2xr")


def test_a_corrupt_download_is_fetched_again(download):
    whole = SERVED[ANI2XR]
    SERVED[ANI2XR] = whole[: len(whole) // 2]
    done = download("ani2xr")
    assert done.returncode == 1 and "truncated or damaged" in done.stderr
    SERVED[ANI2XR] = whole  # under the same ETag, so that the client trusts its copy
    done = download("ani2xr")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("settings", [{}, {"HF_HUB_OFFLINE": "1"}], ids=["refused", "offline"])
def test_without_the_hub_it_says_what_to_do(download, tmp_path, settings):
    done = download("ani2x", **settings)
    assert done.returncode == 1
    assert "https://huggingface.co/roitberg-group/ani2x/resolve/main/ani2x_state_dict.pt" in done.stderr
    assert "ml-ani download ani2x --from ani2x_state_dict.pt" in done.stderr
    assert not (tmp_path / "data").exists()


def test_a_file_fetched_by_hand_is_installed(tool):
    tool("download", "ani2xr", "--from", write_state_dict(Path("by-hand.pt"), like_ani2xr()))
    assert "Model      ANI-2xr" in tool("info", "ani2xr")


@pytest.mark.parametrize(
    ("changes", "part"),
    [
        ({"symbols": "H C N O S F Cl"}, "atomic numbers"),
        ({"members": 1}, "member count"),
        ({"start": 0.8}, "radial features"),
        ({"energy_offset": 0.01}, "self energies"),
    ],
)
def test_another_model_cannot_pass_for_ani2xr(tool, changes, part):
    other = write_state_dict(Path("other.pt"), like_ani2xr(**changes))
    assert f"does not hold the {part} of ANI-2xr" in tool.refusal("download", "ani2xr", "--from", other)
    assert not Path("data").exists()


def test_other_weights_cannot_take_a_published_name(tool):
    refusal = tool.refusal("download", "ani2x", "--from", FILES / "plain-new-keys.pt")
    assert "does not hold the weights of ANI-2x" in refusal


def test_an_unknown_name_lists_the_choices(tool):
    assert "ani1x, ani1ccx, ani2x, ani1xnr, ani2xr" in tool.refusal("download", "ani3")

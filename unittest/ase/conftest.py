import pytest
from ml_ani.ase import Calculator


@pytest.fixture(scope="session")
def double():
    return Calculator("ani1x", precision="double", ensemble=2)


@pytest.fixture(scope="session")
def single():
    return Calculator("ani1x", ensemble=2)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

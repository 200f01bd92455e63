import pytest
from ml_ani.cli import main


class Tool:
    def __init__(self, capsys):
        self.capsys = capsys

    def run(self, status, arguments):
        returned = main([str(argument) for argument in arguments])
        captured = self.capsys.readouterr()
        assert returned == status, captured
        return captured.out + captured.err

    def __call__(self, *arguments):
        return self.run(0, arguments)

    def refusal(self, *arguments):
        return self.run(1, arguments)

    def checksum(self, *arguments):
        return self("info", *arguments).partition("Checksum")[2].split()[0]


@pytest.fixture
def tool(capsys, monkeypatch, tmp_path):
    """The ml-ani command, in an empty folder and with no downloads."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return Tool(capsys)

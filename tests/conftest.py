from pathlib import Path
from types import SimpleNamespace

import pytest

from cleartree.cli import main
from cleartree.tuning import TUNING


@pytest.fixture(scope="session")
def shared():
    """The folder of public tables and reference trees that may lie beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the public tables are not beside the checkout")
    return folder


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert stopped.value.code == code, err
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture
def tune(monkeypatch):
    """Change sizes of `Tuning` for one test, in this process."""

    def tune(**sizes):
        for name, size in sizes.items():
            monkeypatch.setattr(TUNING, name, size)

    return tune

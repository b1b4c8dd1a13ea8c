"""What only a process of its own can show."""

import os
import subprocess
import sys
from importlib.metadata import version

import pytest
from hand_built import build, chain

from cleartree.tree.model_file import write_model

COMMAND = [sys.executable, "-m", "cleartree"]


def imported_by(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "cleartree", *arguments],
        capture_output=True,
        check=True,
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}


@pytest.mark.parametrize("arguments", [["--help"], ["fit", "--help"], ["--version"]])
def test_help_loads_nothing_heavy(arguments):
    imported = imported_by(*arguments)
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "numba", "pyarrow", "rich"}


def test_fit_does_without_scikit_learn(gym):
    imported = imported_by("fit", str(gym), "--target", "cancelled")
    assert "numba" in imported
    assert "sklearn" not in imported


def test_version(run):
    assert run("--version").out == f"cleartree {version('cleartree')}\n"


def test_a_gbk_terminal(tmp_path):
    write_model(build([], ("好瓜🍉²",), (1,)), tmp_path / "m.json")
    environment = os.environ | {"PYTHONIOENCODING": "gbk"}
    out = subprocess.check_output([*COMMAND, "show", tmp_path / "m.json"], env=environment)
    assert r"好瓜\U0001f349^2" in out.decode("gbk")


@pytest.mark.parametrize("depth", [1, 2000])
def test_a_closed_pipe_is_silent(tmp_path, depth):
    write_model(chain(depth), tmp_path / "m.json")
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [*COMMAND, "show", tmp_path / "m.json"], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_ctrl_c_is_silent_and_leaves_no_file(run, gym, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("cleartree.report.summary.write_model", interrupt)
    result = run("fit", gym, "--target", "cancelled", "--out", ".", code=130)
    assert (result.out, result.err) == ("", "")
    assert not list(tmp_path.iterdir())

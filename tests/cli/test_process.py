"""What only a process of its own can show."""

import io
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import pytest
from hand_built import build, chain

from cleartree.cli import main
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


def test_a_gbk_terminal(run, monkeypatch):
    write_model(build([], ("好瓜🍉²",), (1,)), "m.json")
    screen = io.TextIOWrapper(io.BytesIO(), "gbk")
    screen.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", screen)
    run("show", "m.json")
    assert r"好瓜\U0001f349^2" in screen.buffer.getvalue().decode("gbk")


@pytest.mark.parametrize("locale", ["cp1252", "gbk"])
def test_pipes_get_utf8_whatever_the_locale(tmp_path, locale):
    write_model(build([], ("好瓜🍉²",), (1,)), tmp_path / "m.json")
    options = {"env": os.environ | {"PYTHONIOENCODING": locale}, "capture_output": True}
    done = subprocess.run([*COMMAND, "show", tmp_path / "m.json", "--lang", "zh"], **options)
    assert "好瓜🍉²" in done.stdout.decode()
    assert "没有" in subprocess.run([*COMMAND, "show", "没有"], **options).stderr.decode()


def test_windows_leaves_patterns_to_the_commands(run, monkeypatch):
    Path("t.csv").write_text("x,y\n1,a\n*,b\n2,a\n3,a\n")
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr("cleartree.cli._tune_own_process", lambda: None)
    monkeypatch.setattr(sys, "argv", ["-", "fit", "t.csv", "--target", "y", "--missing", "*"])
    with pytest.raises(SystemExit, match=r"^0$"):
        main()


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

    monkeypatch.setattr("cleartree.workflow.fit.write_model", interrupt)
    result = run("fit", gym, "--target", "cancelled", "--out", ".", code=130)
    assert (result.out, result.err) == ("", "")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "most_bytes"),
    [
        (["predict", "m.json", "t.csv", "-o", "p.xlsx"], 5_000),
        (["predict", "m.json", "t*.csv", "-o", "p.xlsx"], 5_000),
        (["predict", "m.json", "t*.csv", "-o", "p.parquet"], 500),
        (["export", "m.json", "--to", "rules", "-o", "p.xlsx"], 3_000),
    ],
)
def test_a_full_disk_gives_one_line_with_the_path(run, tmp_path, arguments, most_bytes):
    write_model(build([], ("a",), (1,)), "m.json")
    Path("t.csv").write_text("n,m\n" + "1,2\n" * 500)
    run(*arguments)  # so that the kernels are cached
    (temporary := tmp_path / "temporary").mkdir()
    before = {path: path.stat().st_size for path in tmp_path.rglob("*.*")}
    limited = (
        "from resource import *; from cleartree.cli import main; "
        f"setrlimit(RLIMIT_FSIZE, [{most_bytes}] * 2); main()"
    )
    done = subprocess.run(
        [sys.executable, "-B", "-c", limited, *arguments],
        env=os.environ | {"TMPDIR": str(temporary)},
        capture_output=True,
        text=True,
    )
    assert done.stderr == f"Error: Can't write {arguments[-1]}: File too large.\n"
    assert {path: path.stat().st_size for path in tmp_path.rglob("*.*")} == before
    assert not list(temporary.iterdir())

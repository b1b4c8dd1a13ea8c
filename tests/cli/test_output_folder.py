"""What `fit --out` replaces, and that its files land together."""

import errno
import os
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

import pytest

from cleartree import InputError
from cleartree.atomic import replace_together, replacing
from cleartree.cli import main
from cleartree.workflow import fitting
from cleartree.workflow.output_folder import OUTPUT_NAMES, write_folder

FIT = ["fit", "t.csv", "--target", "y", "--out", "out"]
TABLE = "x,y\n1,a\n1,a\n5,b\n"


def contents(folder="out"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    (folder / "t.csv").write_text(TABLE.replace("x", "z"))
    with pytest.raises(SystemExit, match="0"):
        main(["fit", str(folder / "t.csv"), "--target", "y", "--out", str(folder / "out")])
    return folder / "out"


@pytest.fixture
def earlier(run, first_run):
    """The files of an earlier run, which are in `out`."""
    Path("t.csv").write_text(TABLE)
    return contents(shutil.copytree(first_run, "out"))


def writers(files, ending):
    return {name: partial(Path.write_bytes, data=data + ending) for name, data in files.items()}


@pytest.mark.parametrize("alone", [True, False])
@pytest.mark.parametrize("name", OUTPUT_NAMES)
def test_a_users_own_file_is_refused_before_the_fit(run, earlier, monkeypatch, name, alone):
    monkeypatch.delattr(fitting.Learner, "learn")
    for other in earlier if alone else ():
        Path("out", other).unlink()
    Path("out", name).write_text("mine")
    before = contents()
    assert f"out/{name}: no earlier fit wrote" in run(*FIT, code=2).err
    assert contents() == before


def test_a_model_that_was_saved_alone_is_not_a_run(run, earlier):
    for name in {*earlier} - {"model.json"}:
        Path("out", name).unlink()
    assert "no earlier fit wrote" in run(*FIT, code=2).err


@pytest.mark.parametrize("deleted", ["summary.json", "model.json"])
def test_an_earlier_runs_files_are_replaced_and_others_left(run, earlier, deleted):
    Path("out", deleted).rename("out/mine")
    run(*FIT)
    now = contents()
    assert now.pop("mine") == earlier[deleted]
    assert {name for name in now if now[name] != earlier[name]} == set(OUTPUT_NAMES)


def test_a_file_that_appears_during_the_fit_is_kept(earlier):
    new = writers(earlier, b"new")
    new["tree.png"] = lambda draft: Path("out/report.pdf").write_text("mine")
    with pytest.raises(InputError, match="no earlier fit wrote"):
        write_folder(Path("out"), new)
    assert contents() == earlier | {"report.pdf": b"mine"}


@pytest.mark.parametrize("step", range(10))
@pytest.mark.parametrize("trouble", ["Ctrl-C", "a file in use"])
def test_trouble_at_any_rename_leaves_one_runs_files(earlier, monkeypatch, step, trouble):
    rename, steps = Path.replace, count()

    def troubled(path, target):
        visible = [data for name, data in contents().items() if name in earlier]
        assert len({data.endswith(b"new") for data in visible}) <= 1  # as a kill would leave it
        if next(steps) == step:
            if trouble != "Ctrl-C":
                raise PermissionError(errno.EACCES, "In use")
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return rename(path, target)

    monkeypatch.setattr(Path, "replace", troubled)
    with pytest.raises(KeyboardInterrupt if trouble == "Ctrl-C" else InputError):
        write_folder(Path("out"), writers(earlier, b"new"))
    for thread in threading.enumerate():
        if thread.name.startswith("cleartree-swap"):
            thread.join()
    assert contents() in (earlier, {name: data + b"new" for name, data in earlier.items()})


def test_runs_into_one_folder_take_turns(earlier):
    def write(number):
        write_folder(Path("out"), writers(earlier, bytes([number])))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(24)))
    now = contents()
    assert now == {name: data + now["tree.png"][-1:] for name, data in earlier.items()}


def test_a_draft_lies_beside_its_target_and_has_its_rights(tmp_path):
    (usual := tmp_path / "usual").touch()
    (private := tmp_path / "private").touch(0o600)
    for path, like in (tmp_path / "new", usual), (private, private):
        mode = like.stat().st_mode
        with replacing(path) as draft:
            assert (draft.parent, draft.stat().st_mode) == (tmp_path, mode)
        assert path.stat().st_mode == mode


def test_a_full_disk_is_reported_under_the_files_own_name(tmp_path):
    def save(path):
        with replacing(path):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.raises(InputError, match=r"Can't write .*model\.json: No space left"):
        replace_together({tmp_path / "model.json": save}, threading.Lock())
    assert not contents(tmp_path)

"""A damaged or unwritable cache of machine code costs a compilation, and nothing else."""

import os
import shutil
import subprocess
import sys

import pytest

SCRIPT = """
import numpy as np
from cleartree.kernels.matrix import all_finite
print(all_finite(np.ones(3)), all_finite(np.array([np.nan])), len(all_finite.stats.cache_hits))
"""
COMPILED, LOADED = "True False 0", "True False 1"


def run(folder, **variables):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder), "NUMBA_BOUNDSCHECK": "0"}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], env=environment | variables, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    assert run(folder) == COMPILED
    return folder


@pytest.fixture
def cache(filled, tmp_path):
    return shutil.copytree(filled, tmp_path / "cache")


def zero_a_block(data):
    start = len(data) // 4
    return data[:start] + bytes(100) + data[start + 100 :]


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [
        ("nbc", lambda data: b""),
        ("nbc", lambda data: data[: len(data) // 2]),
        ("nbc", zero_a_block),
        ("nbi", lambda data: b""),
        ("nbi", zero_a_block),
    ],
)
def test_a_damaged_file_is_replaced(cache, suffix, damage):
    [path] = cache.rglob(f"*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    assert [run(cache), run(cache)] == [COMPILED, LOADED]


def test_a_file_that_cannot_be_written_is_done_without(cache):
    [path] = cache.rglob("*.nbc")
    path.unlink()
    path.mkdir()
    assert run(cache) == COMPILED


def test_code_with_bounds_checks_is_kept_apart(cache):
    assert [run(cache, NUMBA_BOUNDSCHECK="1"), run(cache)] == [COMPILED, LOADED]

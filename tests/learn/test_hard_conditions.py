"""Extreme shapes of table, and fits that are interrupted, forked or run side by side."""

import multiprocessing
import pickle
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from learners import CLASSIFIERS, LEARNERS, unpruned
from plain_walk import assert_same_tree
from random_tables import random_table

import cleartree as ct


def peak_bytes_of_fit(model, X, y):
    model.fit(X, y)  # so that compiling is not counted
    tracemalloc.start()
    try:
        model.fit(X, y)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("learner", LEARNERS)
def test_ten_thousand_categories_cost_memory_by_the_row(learner):
    rng = np.random.default_rng(0)
    codes = np.arange(30_000) % 10_000
    X = pd.DataFrame({"shop": [f"s{code}" for code in codes]})
    y = rng.integers(0, 2000 if learner == "regression" else 3, 10_000)[codes]
    model = unpruned(learner)
    assert peak_bytes_of_fit(model, X, y) < 1000 * len(y)
    assert model.score(X, y) == pytest.approx(1)
    assert (model.tree_.nodes["table_size"] <= model.tree_.nodes["rows"]).all()


@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_five_hundred_classes_cost_little_more_than_the_tree(learner):
    y = np.arange(5000) % 500
    X = pd.DataFrame({"x": y + 0.5, "shop": [f"s{row % 1000}" for row in range(len(y))]})
    model = unpruned(learner)
    assert peak_bytes_of_fit(model, X, y) < 1000 * len(y) + 10 * model.tree_.value.nbytes
    assert model.score(X, y) == 1


def test_a_chain_five_thousand_deep(tmp_path):
    X, y = np.arange(5001.0)[:, None], np.arange(5001) % 2
    model = unpruned("cart").fit(X, y)
    ct.save(model, tmp_path / "model.json")
    for each in (model, pickle.loads(pickle.dumps(model)), ct.load(tmp_path / "model.json")):
        assert each.get_depth() == 5000
        assert (each.predict(X) == y).all()
    assert "4999" in ct.export_text(model)


HUNG = 1800
"""Seconds. It only ends a test that would never finish; a busy machine stays far below it."""

INTERRUPTED_FITS = """
import os, signal, threading, time
import numpy as np
import cleartree as ct

def interrupt():
    global sent
    sent = time.process_time()
    os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
rng = np.random.default_rng(0)
noise = rng.random((500_000, 10)), rng.integers(0, 3, 500_000)
chain = np.arange(200_000.0)[:, None], np.arange(200_000) % 2
model = ct.CARTClassifier(ccp_alpha=0, n_jobs=2).fit(noise[0][:60_000], noise[1][:60_000])
for table in (noise, chain):
    threading.Timer(0.7, interrupt).start()
    try:
        while True:
            model.fit(*table)
    except KeyboardInterrupt:
        print(time.process_time() - sent)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_a_long_fit_within_half_a_second():
    command = [sys.executable, "-c", INTERRUPTED_FITS]
    done = subprocess.run(command, capture_output=True, text=True, timeout=HUNG, check=True)
    delays = [float(line) for line in done.stdout.split()]
    assert len(delays) == 2
    # The processor time of two threads, which a busy machine can't stretch.
    assert max(delays) < 2 * 0.5


@pytest.fixture(scope="module")
def large_table():
    return random_table(0, rows=60_000)


def grow(table):
    return unpruned("cart", n_jobs=2, max_depth=10).fit(*table).tree_


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fit_after_fork(large_table):
    expected = grow(large_table)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: assert_same_tree(grow(large_table), expected), daemon=True
    )
    child.start()
    child.join(timeout=HUNG)
    assert child.exitcode == 0


def test_fits_on_two_threads(large_table):
    tables = [large_table, large_table._replace(y=large_table.y[::-1])]
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(grow, tables))
    for tree, table in zip(together, tables, strict=True):
        assert_same_tree(tree, grow(table))


def test_a_thousand_classes_are_refused_only_if_the_tree_is_too_large():
    rng = np.random.default_rng(0)
    X, noise = rng.random((150_000, 5)), rng.integers(1000, size=150_000)
    tracemalloc.start()
    try:
        with pytest.raises(ct.InputError, match=r"1,000 classes.* 40,000 nodes"):
            ct.CARTClassifier().fit(X, noise)
        assert tracemalloc.get_traced_memory()[1] < 1.5e9
    finally:
        tracemalloc.stop()
    assert ct.CARTClassifier(max_leaf_nodes=50).fit(X, noise).get_n_leaves() == 50

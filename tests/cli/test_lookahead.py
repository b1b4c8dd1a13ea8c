"""A size limit turns lookahead on."""

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def table(tmp_path):
    X = pd.DataFrame(np.random.default_rng(0).random((400, 6)).round(3)).add_prefix("x")
    X.assign(y=(X["x1"] > 0.5) ^ (X["x4"] > 0.5)).to_csv(tmp_path / "xor.csv", index=False)


@pytest.mark.parametrize(
    ("options", "searched"),
    [
        ("--max-depth 2", True),
        ("--max-leaves 4 --validation 0.2", True),
        ("--max-leaves 5000", True),
        ("--max-depth 2 --no-lookahead", False),
        ("--max-depth 2 --algorithm c45", False),
        ("", False),
    ],
)
def test_fit(run, options, searched):
    out = run("fit", "xor.csv", "--target", "y", *options.split()).out
    assert (": 4 leaves, depth 2" in out and "100%" in out) == searched


def test_steps(run):
    arguments = ("steps", "xor.csv", "--target", "y", "--max-depth", 2, "--format", "markdown")
    assert "won by lookahead" in run(*arguments).out
    assert "ookahead" not in run(*arguments, "--no-lookahead").out

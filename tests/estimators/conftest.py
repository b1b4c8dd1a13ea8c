import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def people():
    """A table with text, numbers, dates and blanks; classes for it; and a number for it."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "age": rng.uniform(18, 70, 300).round(1),
            "city": rng.choice(["Oslo", "Lima", "西安"], 300),
            "joined": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 99, 300), "D"),
            "noise": np.where(rng.random(300) < 0.1, np.nan, rng.normal(size=300)),
        }
    )
    leaves = (X["age"] > 45) & (X["city"] != "Lima")
    return X, pd.Series(np.where(leaves, "leaves", "stays")), 10 * leaves + rng.normal(size=300)


@pytest.fixture
def numbers():
    """An array whose first two columns matter, and two noisy classes."""
    rng = np.random.default_rng(1)
    X = rng.normal(size=(400, 4))
    return X, (2 * X[:, 0] + X[:, 1] + rng.normal(size=400) > 0).astype(int)

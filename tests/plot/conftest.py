import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import cleartree as ct

NAMES = [
    'it\'s "x"',
    "a\\b \\N",
    "R&D &lt; <5",
    "</script> -->",
    "cost_$_in_$",
    "two\nlines",
    "满意度（最近一次调查）",
    "Łódź 한국",
    "How satisfied were you overall with the service from our support team last year?",
    "x" * 70,
]


@pytest.fixture(autouse=True)
def _no_figure_is_left_open():
    yield
    pyplot.close("all")


@pytest.fixture(scope="session")
def awkward_names():
    return NAMES


@pytest.fixture(scope="session")
def awkward():
    """A model whose column, categories and classes all have awkward names."""
    X = pd.DataFrame({"cost_$_in_$ <b>\n": NAMES * 2})
    y = np.array(["$\\frac$", 'say "</svg>" & \\l'] * 10)
    return ct.ID3Classifier().fit(X, y)

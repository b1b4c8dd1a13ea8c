"""What is timed, and beside whom."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from benchmarks import tables

MILLION = 1_000_000
SCIKIT = ("scikit-learn",)
BOOSTERS = (*SCIKIT, "LightGBM", "XGBoost")


@dataclass(frozen=True)
class Case:
    title: str
    table: Callable[[int], tables.Table]
    rows: int = MILLION
    depth: int | None = 8
    learner: Literal["gini", "entropy", "squared_error", "c45"] = "gini"
    peers: tuple[str, ...] = SCIKIT
    job: Literal["fit", "default fit", "first fit", "predict", "predict one"] = "fit"
    """`fit` leaves CART unpruned. `first fit` is the command line with nothing compiled yet."""
    memory: bool = False
    leaves: int | None = None
    """A limit that we search within by lookahead, and that peers grow to greedily."""

    @property
    def name(self) -> str:
        return f"{self.title}, {self.rows} rows, depth {self.depth or 'full'}"


CORE = [
    ("gini", tables.classes, "gini"),
    ("entropy", tables.classes, "entropy"),
    ("regression", tables.numbers, "squared_error"),
    ("float64", partial(tables.classes, dtype="float64"), "gini"),
]

CASES = [
    *(
        Case(f"core {title}", table, rows, depth, learner, peers, memory=True)
        for rows in (100_000, MILLION)
        for depth, peers in ((8, BOOSTERS), (None, SCIKIT))
        for title, table, learner in CORE
    ),
    Case("shape 10 classes", partial(tables.classes, count=10)),
    Case("shape 100 classes", partial(tables.classes, count=100), 200_000),
    Case("shape weights and blanks", tables.weights_and_blanks),
    Case("shape 500 columns", partial(tables.classes, columns=500), 20_000),
    Case("shape skewed", tables.skewed, peers=BOOSTERS),
    Case("shape heavy-tailed", tables.heavy_tailed, peers=BOOSTERS),
    Case("shape few values", tables.few_valued, peers=BOOSTERS),
    Case("shape column order", partial(tables.classes, order="F"), peers=BOOSTERS),
    Case("adult CART", tables.adult, peers=(*SCIKIT, "LightGBM")),
    Case("adult C4.5", tables.adult, 300_000, None, "c45", ("Weka J48",)),
    *(
        Case(f"small {title}", table, rows, None)
        for rows in (150, 1000)
        for title, table in (("array", tables.classes), ("DataFrame", tables.frame))
    ),
    Case("predict every row", tables.classes, depth=None, job="predict"),
    Case("predict one row", tables.classes, 100_000, None, job="predict one"),
    Case("threads", tables.classes, peers=("one thread",)),
    Case("threads", tables.classes, depth=None, peers=("one thread",)),
    Case("huge", tables.classes, 10 * MILLION, peers=(), memory=True),
    *(
        Case(f"default {title}", table, rows, None, learner, job="default fit")
        for rows in (100_000, MILLION)
        for title, table, learner in CORE[::2]
    ),
    Case("default C4.5", tables.classes, depth=None, learner="c45"),
    Case("lookahead to 16 leaves", tables.classes, 100_000, None, leaves=16),
    Case("first command", tables.adult, 15_000, None, peers=(), job="first fit"),
]

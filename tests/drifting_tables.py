"""A population of loans to draw samples from, and the ways that an export of it can break."""

import numpy as np
import pandas as pd

FEATURES = ["rate", "income", "age", "sex", "region", "gains", "score", "town", "joined"]


def loans(seed, rows):
    """The columns are independent, but for `score`, which is mostly blank in one region."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "rate": rng.uniform(5, 25, rows).round(2),
            "income": rng.lognormal(4, 0.8, rows),
            "age": rng.integers(18, 80, rows),
            "sex": rng.choice(["female", "male"], rows, p=[0.35, 0.65]),
            "region": rng.choice(["north", "south", "east", "west"], rows, p=[0.4, 0.3, 0.2, 0.1]),
            "gains": rng.lognormal(7, 1.5, rows) * (rng.random(rows) < 0.2),
            "score": rng.normal(0, 1, rows),
            "town": pd.Series(rng.zipf(1.3, rows) % 3000).map("town {}".format),
            "joined": pd.Timestamp("2023-01-01") + pd.to_timedelta(rng.integers(0, 365, rows), "D"),
        }
    )
    risk = (table["rate"] - 15) / 5 - np.log(table["income"] / 55) + (table["sex"] == "male") * 1.5
    risk += (table["age"] < 35) + (table["region"] == "north") + (table["gains"] > 500) * 1.5
    risk += table["score"] + (table["joined"] > "2023-09-01") - 3.5
    table["score"] = table["score"].mask((table["region"] == "west") & (rng.random(rows) < 0.8))
    return table.assign(
        bad=np.where(risk + rng.logistic(size=rows) > 0, "yes", "no"),
        loss=np.exp(risk / 4 + rng.normal(0, 0.5, rows)),
    )


def _most(table):
    return np.arange(len(table)) % 5 < 3


FAULTS = {
    "shares for percentages": ("rate", lambda table: table["rate"] / 100),
    "thousands": ("income", lambda table: table["income"] * 1000),
    "cents": ("income", lambda table: table["income"] * 100),
    "cents among zeros": ("gains", lambda table: table["gains"] * 100),
    "capitals": ("sex", lambda table: table["sex"].replace("female", "Female")),
    "codes for words": ("sex", lambda table: table["sex"].str[0]),
    "new blanks": ("income", lambda table: table["income"].mask(_most(table))),
    "new blanks in text": ("sex", lambda table: table["sex"].mask(_most(table))),
    "a code for blanks": ("rate", lambda table: table["rate"].mask(_most(table), -999)),
    "year of birth": ("age", lambda table: 2024 - table["age"]),
    "standardised": ("rate", lambda table: (table["rate"] - 15) / 6),
    "negated": ("income", lambda table: -table["income"]),
}
"""For each, the column and what it comes to hold."""


def broken(table, fault):
    column, change = FAULTS[fault]
    return table.assign(**{column: change(table)})

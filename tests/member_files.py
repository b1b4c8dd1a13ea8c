"""A made-up table of members, and the same rows as a folder and as one file."""

from pathlib import Path

import numpy as np
import pandas as pd


def members(rows=900, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "id": np.arange(rows),
            "visits": np.where(rng.random(rows) < 0.1, np.nan, rng.integers(0, 30, rows)),
            "spend": rng.normal(50, 10, rows).round(4),
            "plan": rng.choice(["low", "mid", "high"], rows),
            "zip": rng.choice(["007", "120", "350"], rows),
            "joined": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 99, rows), "D"),
        }
    )
    score = table["spend"] + 8 * (table["plan"] == "low") + rng.normal(0, 5, rows)
    return (
        table.assign(left=(score > 58).astype(int))
        .sort_values(["zip", "left"])
        .assign(id=range(rows))
    )


def save(table, folder="parts", suffix="csv", edges=(1, 200, 200, 500)):
    """As files in the folder, and as one file beside it."""
    Path(folder).mkdir()
    write = getattr(pd.DataFrame, f"to_{suffix}")
    for at, (start, stop) in enumerate(zip([0, *edges], [*edges, None], strict=True)):
        write(table.iloc[start:stop], f"{folder}/part-{at}.{suffix}", index=False)
    write(table, f"{folder}.{suffix}", index=False)

"""Time `read_table` beside pandas on generated files: python benchmarks/reading.py [ROWS]"""

import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

import cleartree as ct

REPEATS = 5
SHEET_ROWS = 15_000


def decimals(rows, rng):
    return {f"x{j}": rng.normal(size=rows).round(4) for j in range(20)}


def mixed(rows, rng, repeats=2):
    """Four tenths decimals, four tenths whole numbers and two tenths categories."""
    words = np.array(["sales", "support", "technical", "marketing", "accounting"])
    columns = {f"share{j}": rng.random(rows).round(2) for j in range(4 * repeats)}
    columns |= {f"count{j}": rng.integers(0, 300, rows) for j in range(4 * repeats)}
    return columns | {f"team{j}": rng.choice(words, rows) for j in range(2 * repeats)}


def keyed(rows, rng):
    """As `mixed`, but the first column is a customer code that is new in every row."""
    codes = [f"{number:07}-VHVEG" for number in rng.permutation(rows)]
    return {"customer": codes} | dict(list(mixed(rows, rng).items())[1:])


def compare(label, path, peer):
    """Print the best of several alternating runs."""
    best = [np.inf, np.inf]
    for _ in range(REPEATS):
        for side, read in enumerate([ct.read_table, peer]):
            start = time.perf_counter()
            read(path)
            best[side] = min(best[side], time.perf_counter() - start)
    ours, theirs = best
    print(f"{label:<32} {ours:8.3f} s {theirs:8.3f} s {ours / theirs:8.2f}")


def main(rows):
    rng = np.random.default_rng(0)
    print(f"{'':<32} {'cleartree':>10} {'pandas':>10} {'ratio':>8}   (pandas {pd.__version__})")
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for make in decimals, mixed, keyed:
            for size in rows // 10, rows:
                unquoted = csv.WriteOptions(quoting_style="none", quoting_header="none")
                csv.write_csv(pa.table(make(size, rng)), path, unquoted)
                compare(f"CSV, {size:,} x 20, {make.__name__}", path, pd.read_csv)
        path = Path(folder, "table.xlsx")
        pd.DataFrame(mixed(SHEET_ROWS, rng, repeats=1)).to_excel(path, index=False)
        compare(f"xlsx, {SHEET_ROWS:,} x 10", path, partial(pd.read_excel, engine="openpyxl"))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)

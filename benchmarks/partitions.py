"""Fit a depth-8 tree from generated Parquet files, each time in a new process.

python -m benchmarks.partitions spark FOLDER     # 10,000,000 rows, beside Spark MLlib (needs Java)
python -m benchmarks.partitions memory FOLDER    # 50,000,000 rows, with the peak memory
python -m benchmarks.partitions traffic FOLDER   # the passes and bytes of each level

FOLDER keeps the files between runs: 100 MB for each million rows.
"""

import argparse
import pickle
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from joblib import cpu_count

DEPTH, COLUMNS, INFORMATIVE, FILE_ROWS = 8, 20, 10, 500_000
FEATURES = [f"x{place}" for place in range(COLUMNS)]
ROWS = {"spark": 10_000_000, "memory": 50_000_000, "traffic": 10_000_000}


def write_files(folder: Path, rows: int) -> Path:
    """Two tilted clouds for each class in half of the columns, and noise in the others."""
    folder, shape = folder / str(rows), np.random.default_rng(0)
    folder.mkdir(parents=True, exist_ok=True)
    centres = shape.choice([-1, 1], (4, INFORMATIVE))
    tilts = shape.uniform(-1, 1, (4, INFORMATIVE, INFORMATIVE)).astype(np.float32)
    for number in range(rows // FILE_ROWS):
        if (file := folder / f"{number:04}.parquet").exists():
            continue
        rng = np.random.default_rng([1, number])
        X, clouds = (
            rng.standard_normal((FILE_ROWS, COLUMNS), np.float32),
            rng.integers(4, size=FILE_ROWS),
        )
        for cloud in range(4):
            own = clouds == cloud
            X[own, :INFORMATIVE] = X[own, :INFORMATIVE] @ tilts[cloud] + centres[cloud]
        y = (clouds % 2) ^ (rng.random(FILE_ROWS) < 0.01)
        pd.DataFrame(X, columns=FEATURES).assign(y=y).to_parquet(file)
    return folder


def fit(folder: Path, workers: int = 0) -> float:
    """Seconds for `fit`, reading included. With no `workers`, on Dask's local scheduler."""
    import dask.dataframe as dd
    from distributed import Client

    import cleartree as ct

    if workers:
        Client(n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    model = ct.CARTClassifier(max_depth=DEPTH)
    start = time.perf_counter()
    table = dd.read_parquet(folder)
    model.fit(table[FEATURES], table["y"])
    return time.perf_counter() - start


def spark(folder: Path) -> float:
    """Seconds for the same job at Spark's defaults. Starting Spark is not counted."""
    from pyspark.ml.classification import DecisionTreeClassifier
    from pyspark.ml.feature import VectorAssembler
    from pyspark.sql import SparkSession

    settings = {
        "spark.driver.memory": "12g",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    session = (
        SparkSession.builder.master(f"local[{cpu_count()}]").config(map=settings).getOrCreate()
    )
    start = time.perf_counter()
    table = session.read.parquet(str(folder))
    rows = VectorAssembler(inputCols=FEATURES, outputCol="features").transform(table)
    DecisionTreeClassifier(labelCol="y", maxDepth=DEPTH).fit(rows)
    return time.perf_counter() - start


def command(folder: Path) -> float:
    """Seconds for the whole command, which also holds rows out and scores the tree."""
    start, options = time.perf_counter(), ["--target", "y", "--max-depth", str(DEPTH)]
    words = [sys.executable, "-m", "cleartree", "fit", folder, *options]
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def apart(job, *arguments) -> tuple[float, float]:
    """The job's seconds, and the most bytes that it and all its processes held at once."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        running, peak = pool.submit(job, *arguments), 0
        while not running.done():
            peak = max(peak, sum(map(resident_bytes, psutil.Process().children(recursive=True))))
            time.sleep(0.05)
        return running.result(), peak


def resident_bytes(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0


def traffic(folder: Path) -> None:
    """Print what the chunks give out in each pass, by the depth of its first node."""
    from cleartree.distributed.passes import Pass

    sent, calls = Counter(), Counter()

    def watch(name: str) -> None:
        method = getattr(Pass, name)

        def watched(one: Pass, *arguments):
            result, depth, node = method(one, *arguments), 0, one.asked[0]
            parents = np.repeat(np.arange(len(one.tree.nodes)), one.tree.nodes["n_children"])
            while node:
                depth, node = depth + 1, parents[node - 1]
            sent[depth, name] += len(pickle.dumps(result))
            calls[depth, name] += 1
            return result

        setattr(Pass, name, watched)

    for name in ("count", "count_finely", "collect", "gather"):
        watch(name)
    fit(folder)
    chunks = calls[0, "count"]
    print(f"{chunks} chunks\n\n| Depth | Pass | Passes | MB |\n| ---: | --- | ---: | ---: |")
    for (depth, name), size in sent.items():
        print(f"| {depth} | {name} | {calls[depth, name] // chunks} | {size / 1e6:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=ROWS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, help=f"a multiple of {FILE_ROWS:,}")
    options = parser.parse_args()
    rows = options.rows or ROWS[options.what]
    apart(fit, write_files(options.folder, 6 * FILE_ROWS))  # compiles what a large table needs
    folder = write_files(options.folder, rows)
    if options.what == "traffic":
        traffic(folder)
        return
    jobs = {"`fit`, no scheduler": (fit, folder), "`cleartree fit`": (command, folder)}
    if options.what == "spark":
        jobs |= {"`fit`, worker processes": (fit, folder, cpu_count()), "Spark": (spark, folder)}
    print(f"{rows:,} x {COLUMNS} float32 is {rows * COLUMNS * 4 / 1e9:.1f} GB\n")
    print("| | Seconds | Peak memory |\n| --- | ---: | ---: |")
    for name, job in jobs.items():
        seconds, peak = apart(*job)
        print(f"| {name} | {seconds:.1f} | {peak / 1e9:.2f} GB |", flush=True)


if __name__ == "__main__":
    main()

"""How much memory a fit needs beyond its input, measured in a fresh process. Linux only."""

import re
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.tables import Table

STATUS = Path("/proc/self/status")
WARM_UP_ROWS = 500


def extra_bytes_a_cell(model: Any, table: Table) -> float:
    """Peak resident memory during the fit, less that before it. The fitted tree counts."""
    with tempfile.TemporaryDirectory() as name:
        # Loading from files makes no passing copy, which would raise the peak before the fit.
        folder = Path(name)
        np.save(folder / "X.npy", table.X)
        np.save(folder / "y.npy", table.y)
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            return fresh.submit(_growth, model, folder).result() / table.X.size


def _growth(model: Any, folder: Path) -> int:
    X, y = np.load(folder / "X.npy"), np.load(folder / "y.npy")
    model.fit(X[:WARM_UP_ROWS], y[:WARM_UP_ROWS])
    before = _status_bytes("VmRSS")
    model.fit(X, y)
    return _status_bytes("VmHWM") - before


def _status_bytes(field: str) -> int:
    return 1024 * int(re.search(rf"{field}:\s*(\d+) kB", STATUS.read_text())[1])

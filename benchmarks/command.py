"""Time `cleartree fit --out` beside the usual script: python benchmarks/command.py FILE TARGET

The usual script reads the workbook with pandas, fits scikit-learn's tree and draws it with
Graphviz, whose `dot` must be installed. Every run is a new process.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

REPEATS = 5

USUAL_SCRIPT = """
import subprocess, sys
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier, export_graphviz

table = pd.read_excel(sys.argv[1], engine="openpyxl")
X, y = pd.get_dummies(table.drop(columns=sys.argv[2])), table[sys.argv[2]]
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=0)
model = DecisionTreeClassifier(criterion="entropy", random_state=0).fit(X_train, y_train)
print(model.score(X_test, y_test))
export_graphviz(model, "tree.dot", feature_names=X.columns, filled=True, rounded=True)
subprocess.run(["dot", "-Tpdf", "tree.dot", "-o", "tree.pdf"], check=True)
"""


def seconds(command, folder):
    # Both sides get the bytecode that an ordinary install has, however this one was made.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{folder}/bytecode"}
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main(file, target):
    file, cleartree = Path(file).resolve(), [sys.executable, "-m", "cleartree"]
    commands = {
        "the usual script": [sys.executable, "-c", USUAL_SCRIPT, file, target],
        "cleartree fit --out": [*cleartree, "fit", file, "--target", target, "--out", "out"],
        "cleartree --help": [*cleartree, "--help"],
    }
    with TemporaryDirectory() as folder:
        rounds = [[seconds(one, folder) for one in commands.values()] for _ in range(1 + REPEATS)]
    # The first round only fills the caches: kernels, fonts, bytecode.
    times = list(zip(*rounds[1:], strict=True))
    print(f"{'':<20} {'median':>8} {'range':>13} {'ratio':>6}   ({REPEATS} alternating runs)")
    for name, runs in zip(commands, times, strict=True):
        ratio = median(runs) / median(times[0])
        print(f"{name:<20} {median(runs):6.2f} s {min(runs):6.2f} -{max(runs):5.2f} {ratio:6.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])

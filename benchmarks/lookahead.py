"""Score small trees beside their peers: python -m benchmarks.lookahead [leaves] [depth] [numbers]

Prints Markdown tables. docs/lookahead.md says what to install.
"""

import argparse
from pathlib import Path
from tempfile import gettempdir

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import cleartree as ct
from benchmarks.accuracy import (
    PEERS,
    answers_of,
    answers_of_program,
    score_and_leaves,
    with_folds,
)
from benchmarks.public_tables import TABLES, load

LEAVES = (4, 8, 16, 32)
Tables = dict[str, pd.DataFrame]


def scores_within(tables: Tables, classes: bool, **limit: int) -> pd.DataFrame:
    """A row for each table, and a column for each learner that takes the limit as it is."""
    ours = ct.CARTClassifier if classes else ct.CARTRegressor
    theirs = DecisionTreeClassifier if classes else DecisionTreeRegressor
    scores = {}
    for name, table in tables.items():
        X = table.drop(columns=["fold", "y"])
        learners = {
            "lookahead": (ours(lookahead=True, **limit), X),
            "greedy": (ours(**limit), X),
            "scikit-learn": (theirs(random_state=0, **limit), pd.get_dummies(X)),
        }
        scores[name] = {
            learner: score_and_leaves(table, answers_of(*pair, table), classes)[0]
            for learner, pair in learners.items()
        }
    return pd.DataFrame(scores).T


def scores_of_programs(tables: Tables, weka: str, cache: Path) -> dict[str, np.ndarray]:
    """For each program, a row for each table and a column for each of `LEAVES`."""
    limits, scores = ",".join(map(str, LEAVES)), {}
    for peer, command in (
        ("rpart", ["Rscript", str(PEERS / "rpart_sizes.R")]),
        ("J48", ["java", "-cp", weka, str(PEERS / "J48Sizes.java")]),
    ):
        found = answers_of_program(
            f"{peer}-{limits}", [*command, limits], [*tables.values()], cache
        )
        rights = (
            answers["guess"].to_numpy().reshape(len(LEAVES), -1) == table["y"].to_numpy()
            for answers, table in zip(found, tables.values(), strict=True)
        )
        scores[peer] = np.array([right.mean(axis=1) for right in rights])
    return scores


def by_leaves(tables: Tables, options: argparse.Namespace) -> None:
    programs, means = scores_of_programs(tables, options.weka, options.cache), {}
    for place, leaves in enumerate(LEAVES):
        scores = scores_within(tables, True, max_leaf_nodes=leaves)
        scores = scores.assign(**{peer: found[:, place] for peer, found in programs.items()})
        print_scores(f"Accuracy with at most {leaves} leaves", scores, ".1%")
        means[leaves] = scores.mean()
    if options.picture:
        draw(pd.DataFrame(means).T, options.picture)


def beside_optimal(tables: Tables, options: argparse.Namespace) -> None:
    from benchmarks.optimal import DEPTH, optimal_answers

    scores, finished = scores_within(tables, True, max_depth=DEPTH), []
    for name, table in tables.items():
        answers = optimal_answers(table, options.seconds, options.cache)
        scores.loc[name, "pycontree"] = (answers["guess"] == table["y"]).mean()
        finished.append(answers["finished"].all())
    print_scores(f"Accuracy at depth {DEPTH}", scores, ".1%")
    print_scores("Of those, where pycontree always finished in time", scores[finished], ".1%")


def print_scores(title: str, scores: pd.DataFrame, form: str) -> None:
    print(f"\n### {title}\n\n| Table |", " | ".join(scores), "|")
    print("| --- |" + " ---: |" * scores.shape[1])
    for name, row in [*scores.iterrows(), (f"**Mean of {len(scores)}**", scores.mean())]:
        print(f"| {name} |", " | ".join(format(score, form) for score in row), "|", flush=True)


def draw(means: pd.DataFrame, path: Path) -> None:
    axes = Figure(figsize=(5.6, 3.4), layout="constrained").subplots()
    for (learner, scores), marker in zip(means.items(), "osx^v", strict=True):
        width = 2.5 if learner == "lookahead" else 1
        axes.plot(100 * scores, marker=marker, markersize=4, linewidth=width, label=learner)
    axes.set(xscale="log", xlabel="Most leaves", ylabel="Mean test accuracy (%)")
    axes.set_xticks(LEAVES, map(str, LEAVES))
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    axes.figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="leaves, depth or numbers; by default all three")
    parser.add_argument("--tuning", type=Path, metavar="ARFF_FOLDER", help="use the tuning tables")
    parser.add_argument("--seconds", type=int, default=10, help="pycontree's limit for one tree")
    parser.add_argument("--picture", type=Path, help="draw accuracy against leaves in this file")
    parser.add_argument("--weka", default="/usr/share/java/weka.jar")
    parser.add_argument("--cache", type=Path, default=Path(gettempdir()) / "cleartree-accuracy")
    options = parser.parse_args()

    def tables(target: str) -> Tables:
        entries = TABLES["tuning" if options.tuning else "untouched", target].split()
        return {
            entry.split(":")[0]: with_folds(load(entry, options.tuning, target == "classes"))
            for entry in entries
        }

    parts = options.parts or ["leaves", "depth", "numbers"]
    if "leaves" in parts:
        by_leaves(tables("classes"), options)
    if "depth" in parts:
        beside_optimal(tables("classes"), options)
    if "numbers" in parts:
        scores = scores_within(tables("numbers"), False, max_leaf_nodes=16)
        print_scores("R² with at most 16 leaves", scores, ".3f")


if __name__ == "__main__":
    main()

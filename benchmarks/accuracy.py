"""Score the default tree beside its peers: python -m benchmarks.accuracy ARFF_FOLDER

Prints Markdown tables. docs/accuracy.md says what to install.
"""

import argparse
import subprocess
from hashlib import sha256
from pathlib import Path
from statistics import geometric_mean
from tempfile import gettempdir

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, r2_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import cleartree as ct
from benchmarks.public_tables import TABLES, as_arff, load

N_FOLDS = 5
PEERS = Path(__file__).parent / "peers"


def with_folds(table: pd.DataFrame) -> pd.DataFrame:
    """Deal the rows, which come shuffled, round the folds in order of target."""
    folds = (table["y"].argsort(kind="stable").argsort() % N_FOLDS).astype(float)
    return pd.concat([folds.rename("fold"), table], axis=1)


def answers_of(model, X: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """For each row, the guess and the leaves of the tree that didn't see it."""
    parts = []
    for fold in range(N_FOLDS):
        test = table["fold"] == fold
        model.fit(X[~test], table["y"][~test].to_numpy())
        answers = {"guess": model.predict(X[test]), "leaves": model.get_n_leaves()}
        parts.append(pd.DataFrame(answers, index=X.index[test]))
    return pd.concat(parts).sort_index()


def answers_of_program(
    peer: str, command: list[str], tables: list[pd.DataFrame], cache: Path
) -> list[pd.DataFrame]:
    """The same from a program, which starts once for all the tables that aren't in the cache."""
    cache.mkdir(parents=True, exist_ok=True)
    outputs, waiting = [], []
    for text in map(as_arff, tables):
        path = cache / f"{sha256(text.encode()).hexdigest()[:16]}.arff"
        outputs.append(Path(f"{path}.{peer}"))
        if not outputs[-1].exists():
            path.write_text(text)
            waiting.append(path)
    if waiting:
        subprocess.run([*command, *waiting], check=True)
    return [pd.read_csv(path, names=["guess", "leaves"]) for path in outputs]


def all_answers(tables: list[pd.DataFrame], classes: bool, weka: str, cache: Path) -> dict:
    ours = ct.CARTClassifier() if classes else ct.CARTRegressor()
    theirs = (DecisionTreeClassifier if classes else DecisionTreeRegressor)(random_state=0)
    answers = {"cleartree": [], "scikit-learn": []}
    for table in tables:
        X = table.drop(columns=["fold", "y"])
        answers["cleartree"].append(answers_of(ours, X, table))
        answers["scikit-learn"].append(answers_of(theirs, pd.get_dummies(X), table))
    programs = {"J48": ["java", "-cp", weka, str(PEERS / "J48Folds.java")]} if classes else {}
    programs["rpart"] = ["Rscript", str(PEERS / "rpart_folds.R")]
    for peer, command in programs.items():
        answers[peer] = answers_of_program(peer, command, tables, cache)
    return answers


def score_and_leaves(table: pd.DataFrame, answers: pd.DataFrame, classes: bool) -> tuple:
    score = (accuracy_score if classes else r2_score)(table["y"], answers["guess"])
    return score, answers["leaves"].groupby(table["fold"]).first().mean()


def print_table(names: list[str], results: dict[str, list[tuple]], classes: bool) -> None:
    def line(name, pairs):
        form = "{:.1%} ({:.0f})" if classes else "{:.3f} ({:.0f})"
        print(f"| {name} |", " | ".join(form.format(*pair) for pair in pairs), "|")

    print("| Table |", " | ".join(results), "|")
    print("| --- |" + " ---: |" * len(results))
    for name, *pairs in zip(names, *results.values(), strict=True):
        line(name, pairs)
    columns = [np.array(pairs).T for pairs in results.values()]
    line("**Mean**", [(scores.mean(), geometric_mean(leaves)) for scores, leaves in columns])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arff_folder", type=Path, help="holds the UCI tables as ARFF files")
    parser.add_argument("--only", choices=["tuning", "untouched"])
    parser.add_argument("--weka", default="/usr/share/java/weka.jar")
    parser.add_argument("--cache", type=Path, default=Path(gettempdir()) / "cleartree-accuracy")
    options = parser.parse_args()
    for (group, target), listing in TABLES.items():
        if options.only not in (None, group):
            continue
        entries, classes = listing.split(), target == "classes"
        tables = [with_folds(load(entry, options.arff_folder, classes)) for entry in entries]
        results = {
            name: [score_and_leaves(*pair, classes) for pair in zip(tables, answers, strict=True)]
            for name, answers in all_answers(tables, classes, options.weka, options.cache).items()
        }
        print(f"\n### {group.capitalize()} tables: {'accuracy' if classes else 'R²'} (leaves)\n")
        print_table([entry.split(":")[0] for entry in entries], results, classes)


if __name__ == "__main__":
    main()

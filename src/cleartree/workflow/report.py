"""A report on a model that is fitted already."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from cleartree.atomic import replacing
from cleartree.distributed.connecting import partitions_of
from cleartree.errors import InputError
from cleartree.reporting.evaluation import Evaluation
from cleartree.reporting.findings import Findings
from cleartree.reporting.notes import DataNote
from cleartree.text import Names, check_language
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.nodes import SPREAD
from cleartree.tree.tree import Tree
from cleartree.workflow.evaluating import scored, with_choices
from cleartree.workflow.holdout import Part, PartRows
from cleartree.workflow.leakage import leakage_notes
from cleartree.workflow.notes import on_new_classes


def report(
    model: Model | Fitted,
    X: Any,
    y: Any,
    path: str | os.PathLike[str],
    *,
    positive: Any = None,
    class_names: Names = None,
    sample_weight: Any = None,
    lang: str = "en",
) -> Path:
    """Write a report on a fitted model, scored on these rows, and return its path.

    A name that ends in .pdf gives one A4 page. One that ends in .html adds the whole tree, all
    rules and a form. Give rows that the model did not learn from: the report can't be sure of
    that, and says so. `positive` is the class of interest, by default the rarer of two.
    `sample_weight` weights the scores, the rates and their intervals.
    """
    check_language(lang)
    kind = Path(path).suffix.lower()
    if kind not in (".html", ".htm", ".pdf"):
        raise InputError(f"Can't write a report to {path}: the name must end in .html or .pdf.")
    findings = findings_of(
        model, X, y, positive=positive, class_names=class_names, sample_weight=sample_weight
    )
    from cleartree.reporting.files import report_file  # Loads the fonts.

    data = report_file(findings, kind, lang)
    with replacing(path) as draft:
        draft.write_bytes(data)
    return Path(path)


def findings_of(
    model: Model | Fitted,
    X: Any,
    y: Any,
    *,
    positive: Any = None,
    class_names: Names = None,
    sample_weight: Any = None,
) -> Findings:
    """The findings for a model that is fitted already, on rows that the caller supplies."""
    model = with_choices(model_of(model), positive, class_names)
    rows = partitions_of(X, y, sample_weight).map(lambda rows: PartRows(*rows))
    scores, sample = scored(model, {"given": Part(rows)})
    trained = _are_training_rows(model.tree, scores["given"])
    notes = [
        *leakage_notes(model, sample),
        DataNote("nothing held out" if trained else "given rows"),
        *[DataNote("given weights")] * (sample_weight is not None),
        *on_new_classes(model, scores["given"]),
    ]
    return Findings(model, {"train" if trained else "given": scores["given"]}, notes)


def _are_training_rows(tree: Tree, scored: Evaluation) -> bool:
    """Whether as many rows reach each node as did in training."""
    if not tree.counted or scored.rows != tree.nodes["rows"][0]:
        return False
    arrived, whole = scored.counts.real_rows, tree.nodes["rows"]
    if (tree.nodes["missing"][~tree.is_leaf] == SPREAD).any() and (arrived >= whole).all():
        return True  # A spread row is counted down its heaviest branch here, but not in training.
    return np.array_equal(arrived, whole)

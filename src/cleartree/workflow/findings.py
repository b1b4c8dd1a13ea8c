"""A report on a model that is fitted already."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cleartree.atomic import replacing
from cleartree.data.containers import is_dask
from cleartree.data.names import listed
from cleartree.errors import InputError
from cleartree.metrics.tally import Tally, merge_tallies
from cleartree.reporting.evaluation import Evaluation
from cleartree.reporting.findings import Findings
from cleartree.reporting.notes import DataNote
from cleartree.text import Names, check_language
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.nodes import SPREAD
from cleartree.tree.tree import Tree
from cleartree.workflow.evaluating import (
    evaluation_of,
    score_rows,
    tally_partition,
    with_choices,
)
from cleartree.workflow.leakage import (
    Sample,
    giveaway_notes,
    giveaways_in,
    merge_samples,
    sample_rows,
)

if TYPE_CHECKING:
    from cleartree.data.partitions import Rows


def report(
    model: Model | Fitted,
    X: Any,
    y: Any,
    path: str | os.PathLike[str],
    *,
    positive: Any = None,
    class_names: Names = None,
    lang: str = "en",
) -> Path:
    """Write a report on a fitted model, scored on these rows, and return its path.

    A name that ends in .pdf gives one A4 page. One that ends in .html adds the whole tree, all
    rules and a form. Give rows that the model did not learn from: the report can't be sure of
    that, and says so. `positive` is the class of interest, by default the rarer of two.
    """
    check_language(lang)
    kind = Path(path).suffix.lower()
    if kind not in (".html", ".htm", ".pdf"):
        raise InputError(f"Can't write a report to {path}: the name must end in .html or .pdf.")
    findings = findings_of(model, X, y, positive=positive, class_names=class_names)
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
    if is_dask(X):
        from cleartree.distributed.partitions import DaskPartitions

        seen = DaskPartitions.of(X, y, sample_weight).map(_look_at, model).fold(merge_seen)
        scored = evaluation_of(model, seen.tally)
        warnings = giveaways_in(model.tree.schema, seen.sample)
    else:
        scored = score_rows(model, X, y, sample_weight)
        warnings = giveaway_notes(model.tree.schema, X, y)
    trained = _are_training_rows(model.tree, scored)
    notes = [
        *warnings,
        DataNote("nothing held out" if trained else "given rows"),
        *new_class_notes(model, scored),
    ]
    return Findings(model, {"train" if trained else "given": scored}, notes)


class Seen(NamedTuple):
    """What one pass over partitions keeps of them."""

    tally: Tally | None
    sample: Sample | None


def merge_seen(parts: Sequence[Seen]) -> Seen:
    tallies, samples = zip(*parts, strict=True)
    return Seen(merge_tallies(tallies), merge_samples(samples))


def _look_at(rows: "Rows", model: Model) -> Seen:
    return Seen(tally_partition(rows, model), sample_rows(model.tree.schema, rows.X, rows.y))


def new_class_notes(model: Model, scored: Evaluation) -> list[DataNote]:
    new = scored.labels[len(model.tree.schema.classes or ()) :]
    return [DataNote("new classes", {"labels": listed(new)})] if new else []


def _are_training_rows(tree: Tree, scored: Evaluation) -> bool:
    """Whether as many rows reach each node as did in training."""
    if not tree.counted or scored.rows != tree.nodes["rows"][0]:
        return False
    arrived, whole = scored.counts.rows, tree.nodes["rows"]
    if (tree.nodes["missing"][~tree.is_leaf] == SPREAD).any() and (arrived >= whole).all():
        return True  # A spread row is counted down its heaviest branch here, but not in training.
    return np.array_equal(arrived, whole) or np.allclose(arrived, tree.observed.weight, atol=0)

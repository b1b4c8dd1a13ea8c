"""Scoring a tree on a table."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from cleartree.data.containers import is_dask
from cleartree.data.names import listed
from cleartree.data.target import check_total_weight
from cleartree.errors import InputError
from cleartree.metrics.intervals import number_intervals, positive_intervals, wilson
from cleartree.metrics.moments import Moments
from cleartree.metrics.scores import area_under_curve, class_scores, number_scores
from cleartree.metrics.tally import Outcomes, Tally, merge_tallies, tally_rows
from cleartree.reporting.evaluation import Evaluation
from cleartree.text import Names, check_language, class_labels, positive_class
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.tree import Ints

if TYPE_CHECKING:
    from cleartree.data.partitions import Rows


def evaluate(
    model: Model | Fitted,
    X: Any,
    y: Any,
    *,
    positive: Any = None,
    class_names: Names = None,
    sample_weight: Any = None,
    lang: str = "en",
) -> Evaluation:
    """Score a fitted model on these rows, which should be ones that it did not learn from.

    They may be a Dask DataFrame and its columns, which are scored where they lie.

    `positive` is the class that precision, recall, F1 and AUC are for. By default it is the
    rarer of two classes in training; with more classes they are means over them.
    """
    check_language(lang)
    chosen = with_choices(model_of(model), positive, class_names)
    return replace(score_rows(chosen, X, y, sample_weight), lang=lang)


def with_choices(model: Model, positive: Any, class_names: Names) -> Model:
    """The model, carrying these choices to whatever is made from it."""
    if class_names is not None:
        names = tuple(map(str, class_labels(model, class_names)))
        if len(set(names)) < len(names):
            raise InputError(f"Two classes can't have one name: {listed(names)}.")
        model = replace(model, class_names=names)
    return model if positive is None else replace(model, positive=positive_class(model, positive))


def score_rows(
    model: Model, X: Any, y: Any, sample_weight: Any = None, groups: Ints | None = None
) -> Evaluation:
    """`groups` marks the rows that are copies of each other, which widens the intervals."""
    return evaluation_of(model, _tally(model, X, y, sample_weight, groups))


def plain_score(model: Model, X: Any, y: Any, sample_weight: Any) -> float:
    """Accuracy or R², as an estimator's `score` gives it: 0 if every class is new."""
    results = _checked(_tally(model, X, y, sample_weight)).results
    return number_scores(results)["r2"] if isinstance(results, Moments) else _accuracy(results)


def tally_partition(rows: "Rows", model: Model) -> Tally | None:
    return tally_rows(model, *rows, n_jobs=1)


def evaluation_of(model: Model, tally: Tally | None) -> Evaluation:
    tally = _checked(tally)
    results, worth = tally.results, tally.evidence.sizes[0] / tally.rows
    if isinstance(results, Outcomes):
        return replace(_of_classes(model, tally, results), worth=worth)
    scores = number_scores(results)
    intervals = number_intervals(scores, results, tally.evidence)
    return Evaluation(scores, intervals, tally.rows, tally.counts, worth=worth)


def _tally(
    model: Model, X: Any, y: Any, sample_weight: Any, groups: Ints | None = None
) -> Tally | None:
    if not is_dask(X):
        return tally_rows(model, X, y, sample_weight, groups)
    from cleartree.distributed.partitions import DaskPartitions

    tallies = DaskPartitions.of(X, y, sample_weight).map(tally_partition, model)
    return cast("Tally | None", tallies.fold(merge_tallies))


def _checked(tally: Tally | None) -> Tally:
    if tally is None:
        raise InputError("X has no rows to score.")
    check_total_weight(tally.counts.rows[:1])
    return tally


def _accuracy(outcomes: Outcomes) -> float:
    return float(outcomes.confusion.trace() / outcomes.confusion.sum(axis=1).sum())


def _of_classes(model: Model, tally: Tally, outcomes: Outcomes) -> Evaluation:
    classes, positive = model.tree.schema.classes or (), positive_class(model)
    if not outcomes.occurs[0, : len(classes)].any():
        raise InputError(
            f"The rows to score have the classes {listed(outcomes.new_labels)}, but the tree "
            f"knows only {listed(classes)}."
        )
    labels, confusion = class_labels(model) + outcomes.new_labels, outcomes.confusion
    by_class, support = class_scores(confusion), confusion.sum(axis=1)
    scored = (
        np.flatnonzero(outcomes.occurs.any(axis=0)).tolist() if positive is None else [positive]
    )

    scores = {"accuracy": _accuracy(outcomes)}
    scores |= {name: float(values[scored].mean()) for name, values in by_class.items()}
    if areas := _areas(scored, outcomes):
        scores["auc"] = float(np.mean(areas))
    scores["baseline"] = float(support.max() / support.sum())

    intervals = {"accuracy": wilson(scores["accuracy"], tally.evidence.sizes[0])}
    if positive is not None:
        intervals |= positive_intervals(scores, tally.evidence)
    columns = by_class | {"support": support}
    return Evaluation(
        scores,
        intervals,
        tally.rows,
        tally.counts,
        labels,
        None if positive is None else labels[positive],
        {
            label: {name: float(values[at]) for name, values in columns.items()}
            for at, label in enumerate(labels)
        },
        confusion.astype(np.int64) if outcomes.unweighted else confusion,
    )


def _areas(classes: list[int], outcomes: Outcomes) -> list[float]:
    """The AUC of each class against the rest, where there is one."""
    totals, support, areas = outcomes.by_answer.sum(axis=1), outcomes.confusion.sum(axis=1), []
    for code in classes:
        if code < outcomes.shares.shape[1]:
            own = outcomes.by_answer[:, code]
            areas.append(area_under_curve(outcomes.shares[:, code], own, totals - own))
        elif 0 < support[code] < support.sum():
            areas.append(0.5)  # No answer gives a new class any share, so all rows tie.
    return [area for area in areas if area is not None]

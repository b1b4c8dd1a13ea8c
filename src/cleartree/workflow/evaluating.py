"""Scoring a tree on a table."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cleartree.data.encode import encode_for
from cleartree.data.encoded import EncodedTable
from cleartree.data.names import listed
from cleartree.data.partitions import Rows
from cleartree.distributed.connecting import partitions_of
from cleartree.errors import InputError
from cleartree.metrics.intervals import Clusters, number_intervals, positive_intervals, wilson
from cleartree.metrics.scores import area_under_curve, class_scores, number_scores
from cleartree.metrics.tally import Outcomes, Tally, checked, merge_tallies, tally_of, tally_rows
from cleartree.reporting.evaluation import Evaluation
from cleartree.text import Names, check_language, class_labels, positive_class
from cleartree.text.names import class_choices
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.workflow.holdout import Part, PartRows
from cleartree.workflow.leakage import LeakageSample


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
    tally = tally_of(chosen, partitions_of(X, y, sample_weight))
    return replace(evaluation_of(chosen, tally), lang=lang)


def with_choices(model: Model, positive: Any, class_names: Names) -> Model:
    """The model, carrying these choices to whatever is made from it."""
    classes = model.tree.schema.classes
    return replace(model, **class_choices(classes, model.class_names, positive, class_names))


def scored(model: Model, parts: dict[str, Part]) -> tuple[dict[str, Evaluation], LeakageSample]:
    """The scores of each part, and a sample of the last one to check for leakage."""
    scores = {}
    for name, part in parts.items():
        tally, sample = tallied(model, part)
        scores[name] = evaluation_of(model, tally)
    return scores, sample


def tallied(model: Model, part: Part) -> tuple[Tally, LeakageSample]:
    n_jobs = 1 if part.rows.lazy else -1
    tally, sample = part.rows.map(_tally_and_sample, model, n_jobs, part.correlation).reduce(_merge)
    tally = checked(tally)
    return replace(tally, evidence=tally.evidence.discounted(part.design_effect)), sample


def _tally_and_sample(
    rows: PartRows, model: Model, n_jobs: int, correlation: float
) -> tuple[Tally | None, LeakageSample]:
    schema = model.tree.schema
    X = EncodedTable(schema.columns, encode_for(schema, rows.X).values, (), schema.named)
    clusters = Clusters(pd.factorize(rows.groups)[0], correlation) if correlation else None
    tally = tally_rows(model, Rows(X, rows.y, rows.sample_weight), n_jobs, clusters)
    return tally, LeakageSample.of(schema, X, rows.y, rows.positions)


def _merge(parts: list[tuple[Tally | None, LeakageSample]]) -> tuple[Tally | None, LeakageSample]:
    tallies, samples = zip(*parts, strict=True)
    return merge_tallies(tallies), LeakageSample.merged(samples)


def evaluation_of(model: Model, tally: Tally) -> Evaluation:
    results, worth = tally.results, tally.evidence.sizes[0] / float(tally.counts.rows[0])
    if isinstance(results, Outcomes):
        return replace(_of_classes(model, tally, results), worth=worth)
    scores = number_scores(results)
    intervals = number_intervals(scores, results, tally.evidence)
    return Evaluation(scores, intervals, tally.rows, tally.counts, worth=worth)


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

    scores = {"accuracy": outcomes.accuracy}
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

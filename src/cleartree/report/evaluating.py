"""Scoring a tree on a table."""

from dataclasses import replace
from typing import Any

import numpy as np

from cleartree.data.labels import codes_among
from cleartree.data.names import listed
from cleartree.data.target import Target, encode_target, encode_weights
from cleartree.errors import InputError
from cleartree.explain.segments import NodeCounts, positive_class
from cleartree.explain.wording import Names, check_language, class_labels
from cleartree.learn.predict import answers
from cleartree.report.evaluation import Evaluation
from cleartree.report.intervals import Evidence, number_intervals, positive_intervals, wilson
from cleartree.report.scores import area_under_curve, class_scores, confusion_matrix, number_scores
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.schema import UNSEEN, Label
from cleartree.tree.tree import Floats, Ints, top_class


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
    tree, classes = model.tree, model.tree.schema.classes
    ends, places, values = answers(tree, X)
    if not len(ends):
        raise InputError("X has no rows to score.")
    target = encode_target(y, len(ends), regression=classes is None)
    weights = encode_weights(sample_weight, None, target)
    evidence = Evidence(np.ones(len(ends)) if weights is None else weights, groups)
    if classes is None:
        truth, predicted = target.values, values[places, 0]
        scores = number_scores(truth, predicted, evidence.weights)
        intervals = number_intervals(scores, truth, predicted, evidence)
        return Evaluation(
            scores, intervals, len(ends), NodeCounts.of_rows(tree, ends, truth, weights)
        )
    codes, new_labels = _class_codes(classes, target)
    counts = NodeCounts.of_rows(tree, ends, np.where(codes < len(classes), codes, UNSEEN), weights)
    labels = class_labels(model) + new_labels
    return _of_classes(labels, positive_class(model), codes, places, values, evidence, counts)


def _class_codes(classes: tuple[Label, ...], target: Target) -> tuple[Ints, list[Label]]:
    """Each row's place among the model's classes followed by the new ones; and the new ones."""
    found = target.classes or ()
    codes = np.array(codes_among(classes, found))
    new = np.flatnonzero(codes == UNSEEN)
    if len(new) == len(found):
        raise InputError(
            f"The rows to score have the classes {listed(found)}, but the tree knows only "
            f"{listed(classes)}."
        )
    codes[new] = len(classes) + np.arange(len(new))
    return codes[target.values.astype(np.intp)], [found[at] for at in new]


def _of_classes(
    labels: list[Label],
    positive: int | None,
    truth: Ints,
    places: Ints,
    shares: Floats,
    evidence: Evidence,
    counts: NodeCounts,
) -> Evaluation:
    predicted = top_class(shares)[places]
    confusion = confusion_matrix(truth, predicted, evidence.weights, len(labels))
    by_class, support = class_scores(confusion), confusion.sum(axis=1)
    scored = np.union1d(truth, predicted).tolist() if positive is None else [positive]

    scores = {"accuracy": float(confusion.trace() / support.sum())}
    scores |= {name: float(values[scored].mean()) for name, values in by_class.items()}
    areas = _areas(scored, truth, places, shares, evidence.weights)
    if areas:
        scores["auc"] = float(np.mean(areas))
    scores["baseline"] = float(support.max() / support.sum())

    intervals = {"accuracy": wilson(scores["accuracy"], evidence.size())}
    if positive is not None:
        intervals |= positive_intervals(scores, truth == positive, predicted == positive, evidence)
    columns = by_class | {"support": support}
    return Evaluation(
        scores,
        intervals,
        len(truth),
        counts,
        labels,
        None if positive is None else labels[positive],
        {
            label: {name: float(values[at]) for name, values in columns.items()}
            for at, label in enumerate(labels)
        },
        confusion.astype(np.int64) if (evidence.weights == 1).all() else confusion,
    )


def _areas(
    classes: list[int], truth: Ints, places: Ints, shares: Floats, weights: Floats
) -> list[float]:
    """The AUC of each class against the rest, where there is one."""
    # Rows with one answer are summed first, so only the answers are sorted.
    totals, areas = np.bincount(places, weights, len(shares)), []
    for code in classes:
        own = truth == code
        positives = np.bincount(places[own], weights[own], len(shares)).astype(np.float64)
        ranking = shares[:, code] if code < shares.shape[1] else np.zeros(len(shares))
        areas.append(area_under_curve(ranking, positives, totals - positives))
    return [area for area in areas if area is not None]

"""What scoring keeps of a set of rows. The tallies of a table's parts add up to the table's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cleartree.data.labels import codes_among
from cleartree.data.partitions import Partitions, Rows
from cleartree.data.target import check_total_weight, encode_target, read_weights
from cleartree.errors import InputError
from cleartree.learn.predict import answers
from cleartree.metrics.intervals import Clusters, Evidence
from cleartree.metrics.moments import Moments
from cleartree.metrics.node_counts import NodeCounts
from cleartree.metrics.scores import cross_table
from cleartree.tree.model import Model
from cleartree.tree.schema import UNSEEN, Label, label_order
from cleartree.tree.tree import Flags, Floats


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Classes go by their place among the model's, which are followed by `new_labels`."""

    new_labels: list[Label]
    occurs: Flags
    """A row for the true classes and one for the predicted: which any row has, even weightless."""
    confusion: Floats
    shares: Floats
    """The tree's answers, a row each."""
    by_answer: Floats
    """For each answer, the weight of each of the model's classes, and last that of new ones."""
    unweighted: bool

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum(axis=1).sum())

    @classmethod
    def merged(cls, parts: Sequence["Outcomes"]) -> "Outcomes":
        known = parts[0].shares.shape[1]
        labels = [label for part in parts for label in part.new_labels]
        labels.sort(key=label_order)
        labels = list({str(label): label for label in labels}.values())
        size = known + len(labels)
        occurs, confusion = np.zeros((2, size), bool), np.zeros((size, size))
        for part in parts:
            places = [*range(known), *(known + at for at in codes_among(labels, part.new_labels))]
            occurs[:, places] |= part.occurs
            confusion[np.ix_(places, places)] += part.confusion
        given = np.concatenate([part.shares for part in parts])
        shares, same = np.unique(given, axis=0, return_inverse=True)
        by_answer = np.zeros((len(shares), known + 1))
        np.add.at(by_answer, same.ravel(), np.concatenate([part.by_answer for part in parts]))
        unweighted = all(part.unweighted for part in parts)
        return cls(labels, occurs, confusion, shares, by_answer, unweighted)


@dataclass(frozen=True, eq=False)
class Tally:
    rows: int
    counts: NodeCounts
    evidence: Evidence
    results: Outcomes | Moments


def tally_of(model: Model, partitions: Partitions, n_jobs: int | None = -1) -> Tally:
    """That of all the `Rows` in the partitions."""
    n_jobs = 1 if partitions.lazy else n_jobs
    tallies = partitions.map(lambda rows, model: tally_rows(model, rows, n_jobs), model)
    return checked(tallies.reduce(merge_tallies))


def checked(tally: Tally | None) -> Tally:
    if tally is None:
        raise InputError("X has no rows to score.")
    check_total_weight(tally.counts.rows[:1])
    return tally


def tally_rows(
    model: Model, rows: Rows, n_jobs: int | None, clusters: Clusters | None = None
) -> Tally | None:
    """None for no rows."""
    (X, y, sample_weight, *_), tree, classes = rows, model.tree, model.tree.schema.classes
    ends, places, values, decided = answers(tree, X, n_jobs)
    if not len(ends):
        return None
    target = encode_target(y, len(ends), regression=classes is None)
    given = None if sample_weight is None else read_weights(sample_weight, len(ends))
    weights = np.ones(len(ends)) if given is None else given
    if classes is None:
        counts = NodeCounts.of_rows(tree, ends, target.values, given)
        moments = Moments.of_rows(target.values, values[places, 0], weights)
        return Tally(len(ends), counts, Evidence.of_rows(weights, clusters), moments)

    found, known = target.classes or (), len(classes)
    codes = np.array(codes_among(classes, found))
    new = np.flatnonzero(codes == UNSEEN)
    codes[new] = known + np.arange(len(new))
    truth, predicted = codes[target.values.astype(np.intp)], decided[places]
    size = known + len(new)
    occurs = np.zeros((2, size), bool)
    occurs[0, codes] = occurs[1, predicted] = True
    # Rows with one answer are summed first, so only the answers need be sorted.
    by_answer = cross_table(places, np.minimum(truth, known), weights, (len(values), known + 1))
    used = by_answer.any(axis=1)
    outcomes = Outcomes(
        [found[at] for at in new],
        occurs,
        cross_table(truth, predicted, weights, (size, size)),
        values[used],
        by_answer[used],
        bool((weights == 1).all()),
    )
    counts = NodeCounts.of_rows(tree, ends, np.where(truth < known, truth, UNSEEN), given)
    positive = model.positive_class
    sides = None if positive is None else (truth == positive, predicted == positive)
    return Tally(len(ends), counts, Evidence.of_rows(weights, clusters, sides), outcomes)


def merge_tallies(tallies: Sequence[Tally | None]) -> Tally | None:
    parts = [tally for tally in tallies if tally is not None]
    if len(parts) < 2:
        return parts[0] if parts else None
    results: list[Any] = [part.results for part in parts]
    return Tally(
        sum(part.rows for part in parts),
        NodeCounts.merged([part.counts for part in parts]),
        Evidence.merged([part.evidence for part in parts]),
        results[0].merged(results),
    )

"""A saved tree's predictions for the rows of a file."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from cleartree.data.containers import open_table
from cleartree.data.encode import encode_for
from cleartree.data.matching import match_columns
from cleartree.export.explanations import explain
from cleartree.io import Source
from cleartree.learn.predict import answers
from cleartree.text import Names, class_labels
from cleartree.tree.model import Model
from cleartree.tree.schema import UNSEEN, Kind
from cleartree.tree.tree import Flags, Tree
from cleartree.workflow.sources import naming_lines


class Unseen(NamedTuple):
    """Rows with a category that training never saw, in a column that the tree tests."""

    rows: int
    columns: list[str]

    @classmethod
    def merged(cls, parts: Sequence["Unseen"]) -> "Unseen":
        columns = dict.fromkeys(name for part in parts for name in part.columns)
        return cls(sum(part.rows for part in parts), list(columns))


def predict_source(
    source: Source, model: Model, class_names: Names = None, explain_in: str | None = None
) -> tuple[dict[str, Any], Unseen]:
    """The columns `prediction`, `probability_<class>` and, given a language, `explanation`."""
    tree, labels = model.tree, class_labels(model, class_names)
    with naming_lines(source):
        _, places, values, decided = answers(tree, source.table)
        unseen = _unseen(tree, source)
    values = values[places]
    if not labels:
        columns: dict[str, Any] = {"prediction": values[:, 0]}
    else:
        if len(set(map(type, labels))) > 1:
            labels = [str(label) for label in labels]  # a column of a file has one type
        choices = np.array(labels, object if isinstance(labels[0], str) else None)
        columns = {"prediction": choices[decided[places]]}
        columns |= {f"probability_{label}": values[:, at] for at, label in enumerate(labels)}
    if explain_in is not None:
        columns["explanation"] = explain(
            model, source.table, class_names=class_names, lang=explain_in
        )
    return columns, Unseen(int(np.any([*unseen.values()], axis=0).sum()), list(unseen))


def _unseen(tree: Tree, source: Source) -> dict[str, Flags]:
    """For each tested column that has unseen categories, the rows that hold one."""
    schema, table = tree.schema, source.table
    tested = [at for at in tree.features_used if schema.columns[at].categories]
    if not tested:
        return {}
    encoded = encode_for(schema, table, tree.features_used).values
    places, found = match_columns(schema, open_table(table), tree.features_used), {}
    for at in tested:
        column = schema.columns[at]
        if column.kind is Kind.NOMINAL:
            found[column.name] = encoded[:, at] == UNSEEN
        else:
            cells = table.iloc[:, places[at] if places else at]
            found[column.name] = np.isnan(encoded[:, at]) & cells.notna().to_numpy()
    return {name: rows for name, rows in found.items() if rows.any()}

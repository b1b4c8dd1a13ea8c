"""A saved tree's predictions for the rows of a file."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cleartree.data.encode import encode_for
from cleartree.data.files import Source
from cleartree.explain.wording import Names, class_labels
from cleartree.learn.predict import predict_values
from cleartree.report.parts import naming_lines
from cleartree.tree.model import Model
from cleartree.tree.schema import UNSEEN, Kind
from cleartree.tree.tree import Flags, Tree, top_class


@dataclass(frozen=True, eq=False)
class Predictions:
    columns: dict[str, Any]
    """`prediction` and, for each class, `probability_<class>`: a value for each row."""
    unseen_rows: int
    """Rows with a category that training never saw, in a column that the tree tests."""
    unseen_columns: list[str]


def predict_source(model: Model, source: Source, class_names: Names = None) -> Predictions:
    tree, labels = model.tree, class_labels(model, class_names)
    with naming_lines(source):
        values = predict_values(tree, source.table)
        unseen = _unseen(tree, source)
    if not labels:
        columns = {"prediction": values[:, 0]}
    else:
        if len(set(map(type, labels))) > 1:
            labels = [str(label) for label in labels]  # a column of a file has one type
        choices = np.array(labels, object if isinstance(labels[0], str) else None)
        columns = {"prediction": choices[top_class(values)]}
        columns |= {f"probability_{label}": values[:, at] for at, label in enumerate(labels)}
    return Predictions(columns, int(np.any([*unseen.values()], axis=0).sum()), list(unseen))


def _unseen(tree: Tree, source: Source) -> dict[str, Flags]:
    """For each tested column that has unseen categories, the rows that hold one."""
    schema, table = tree.schema, source.table
    tested = [at for at in tree.features_used if schema.columns[at].categories]
    if not tested:
        return {}
    encoded = encode_for(schema, table, tree.features_used).values
    found = {}
    for at in tested:
        column = schema.columns[at]
        if column.kind is Kind.NOMINAL:
            found[column.name] = encoded[:, at] == UNSEEN
        else:
            cells = table[column.name] if schema.named else table.iloc[:, at]
            found[column.name] = np.isnan(encoded[:, at]) & cells.notna().to_numpy()
    return {name: rows for name, rows in found.items() if rows.any()}

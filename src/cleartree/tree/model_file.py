"""The model file: versioned JSON, described in docs/model-file.md. Loading runs no code."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cleartree.atomic import replacing
from cleartree.errors import InputError
from cleartree.tree.json_values import (
    DamageError,
    floats_from_json,
    floats_to_json,
    ints_from_json,
    parameters_from_json,
    parameters_to_json,
    part,
    require,
)
from cleartree.tree.model import Estimate, Model, SizeCurve
from cleartree.tree.nodes import ENTRY, NODE
from cleartree.tree.observed import Observed, Weighted
from cleartree.tree.profile import ColumnProfile, Profile
from cleartree.tree.schema import Column, Kind, Schema
from cleartree.tree.soundness import check_model
from cleartree.tree.tree import Floats, Records, Tree

FORMAT = "cleartree-model"
VERSION = 2

_NODE_FIELDS = (
    "feature",
    "threshold",
    "n_children",
    "table_size",
    "missing",
    "unlisted",
    "rows",
    "weight",
    "impurity",
)
_ENTRY_FIELDS = ("category", "branch")
_CURVE_FLOATS = ("alpha", "score", "standard_error")


def write_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Save a model. A file that is already there is replaced only by a whole new one."""
    try:
        check_model(model)
    except DamageError as fault:
        raise InputError(f"Can't save this model, as it would not open again: {fault}.") from None
    # Half of a surrogate pair has no UTF-8; its backslash form is also its JSON form.
    data = _laid_out(_document(model)).encode("utf-8", "backslashreplace")
    with replacing(path) as draft:
        draft.write_bytes(data)


def read_model(path: str | os.PathLike[str]) -> Model:
    """Load a saved model, checked in full."""
    try:
        document = json.loads(Path(path).read_bytes(), parse_constant=_refuse_constant)
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror or error}.") from error
    except (ValueError, RecursionError) as error:
        line = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(
            f"{path} is not a cleartree model file, or is damaged: it is not valid JSON{line}."
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path} is not a cleartree model file.")
    try:
        version = part(document, "version", int)
        if version > VERSION:
            raise InputError(
                f"{path} was saved by a newer cleartree, in format {version}; this one reads "
                f"formats up to {VERSION}. Upgrade cleartree to open it."
            )
        require(version >= 1, f"there is no format {version}")
        model = _model(document)
        check_model(model)
    except DamageError as fault:
        raise InputError(f"The model file {path} is damaged: {fault}.") from None
    return _from_format_1(model) if version == 1 else model


def _from_format_1(model: Model) -> Model:
    """Format 1 has whole rows and weights. If those differ, its shares and means are weighted."""
    tree = model.tree
    rows = tree.nodes["rows"].astype(np.float64)
    # The shares of spread rows add to a node's weight, but not to its whole rows.
    expected = np.maximum(rows, tree.weight) if tree.has_spread_rows else rows
    real = np.allclose(np.r_[rows[0], expected], np.r_[tree.weight[0], tree.weight], 1e-9, 0)
    if not tree.counted or (real and model.parameters.get("class_weight") is None):
        return model
    recount = Observed(rows, tree.weight, tree.value, Weighted.RATES)
    if tree.has_spread_rows:
        recount = replace(recount, rows=tree.weight, weighted=Weighted.EVERYTHING)
    return replace(model, tree=replace(tree, recount=recount))


def _refuse_constant(token: str) -> None:
    raise ValueError(token)


def _document(model: Model) -> dict[str, Any]:
    tree, schema, curve = model.tree, model.tree.schema, model.curve
    return {
        "format": FORMAT,
        "version": VERSION,
        "algorithm": model.algorithm,
        "parameters": parameters_to_json(model.parameters),
        "searched": bool(model.searched),
        "target": schema.target,
        "classes": schema.classes,
        "class_names": model.class_names,
        "positive": model.positive,
        "named": bool(schema.named),
        "columns": [
            {
                "name": column.name,
                "kind": column.kind,
                "has_blanks": bool(column.has_blanks),
                "whole": bool(column.whole),
                "categories": column.categories,
            }
            | ({"duration": True} if column.duration else {})
            for column in schema.columns
        ],
        "counted": bool(tree.counted),
        "nodes": _fields(tree.nodes, _NODE_FIELDS),
        "value": tree.value.T.tolist(),
        "observed": tree.recount
        and {
            "weighted": tree.recount.weighted,
            "rows": tree.recount.rows.tolist(),
            "weight": tree.recount.weight.tolist(),
            "value": tree.recount.value.T.tolist(),
        },
        "table": _fields(tree.table, _ENTRY_FIELDS),
        "category_rows": tree.table["rows"].tolist() if tree.table["rows"].any() else None,
        "curve": curve
        and {
            "leaves": [int(leaves) for leaves in curve.leaves],
            **{name: floats_to_json(getattr(curve, name)) for name in _CURVE_FLOATS},
            "chosen": int(curve.chosen),
        },
        "profile": model.profile
        and [_profile_member(*pair) for pair in model.profile.columns.items()],
        "held_out": {name: floats_to_json(score) for name, score in model.held_out.items()},
        "worth": float(model.worth),
    }


def _profile_member(column: int, profile: ColumnProfile) -> dict[str, Any]:
    return {
        "column": column,
        "rows": profile.rows,
        "blank": profile.blank,
        "unseen": profile.unseen,
        "shares": profile.shares,
        "codes": profile.codes,
        "edges": profile.edges,
        "bounds": floats_to_json([profile.low, profile.high, profile.least]),
    }


def _fields(records: Records, names: tuple[str, ...]) -> dict[str, list[Any]]:
    arrays = {name: records[name] for name in names}
    return {
        name: floats_to_json(array) if array.dtype.kind == "f" else array.tolist()
        for name, array in arrays.items()
    }


def _laid_out(document: dict[str, Any]) -> str:
    """JSON with a line for each array or column: `indent=` would take a line for each number."""
    dump = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode

    def block(opening: str, lines: list[str], closing: str) -> str:
        return opening + ",".join(f"\n    {line}" for line in lines) + "\n  " + closing

    def member(value: Any) -> str:
        if isinstance(value, dict) and value:
            return block("{", [f"{dump(key)}: {dump(item)}" for key, item in value.items()], "}")
        if isinstance(value, list) and value:
            return block("[", [dump(item) for item in value], "]")
        return dump(value)

    members = ",\n".join(f"  {dump(name)}: {member(value)}" for name, value in document.items())
    return "{\n" + members + "\n}\n"


def _model(document: dict[str, Any]) -> Model:
    schema = _schema(document)
    nodes = _records(part(document, "nodes", dict), _NODE_FIELDS, NODE)
    nodes["first_child"] = 1 + np.cumsum(nodes["n_children"]) - nodes["n_children"]
    nodes["table_start"] = np.cumsum(nodes["table_size"]) - nodes["table_size"]
    table = _records(part(document, "table", dict), _ENTRY_FIELDS, ENTRY)
    if document.get("category_rows") is not None:
        rows = ints_from_json(part(document, "category_rows", list), "category_rows", np.int32)
        require(len(rows) == len(table), '"category_rows" has the wrong size')
        require(rows >= 0, "a count of rows is negative")
        table["rows"] = rows
    tree = Tree(
        schema,
        nodes,
        _value(part(document, "value", list), schema, len(nodes)),
        table,
        part(document, "counted", bool),
        None if document.get("observed") is None else _observed(document, schema, len(nodes)),
    )
    return Model(
        tree,
        part(document, "algorithm", str),
        parameters_from_json(part(document, "parameters", dict)),
        None if document.get("curve") is None else _curve(part(document, "curve", dict)),
        None if document.get("positive") is None else part(document, "positive", int),
        None if document.get("class_names") is None else tuple(part(document, "class_names", list)),
        "searched" in document and part(document, "searched", bool),
        None if document.get("profile") is None else _profile(part(document, "profile", list)),
        {} if document.get("held_out") is None else _held_out(part(document, "held_out", dict)),
        _floats([document.get("worth", 1.0)], "worth")[0],
    )


def _profile(members: list[Any]) -> Profile:
    columns = {}
    for member in members:
        rows = ints_from_json([part(member, "rows", int)], "rows", np.int32).item()
        blank, unseen = (_floats([member.get(name)], name)[0] for name in ("blank", "unseen"))
        columns[part(member, "column", int)] = ColumnProfile(
            rows,
            blank,
            unseen,
            _floats(member.get("shares"), "shares"),
            tuple(ints_from_json(part(member, "codes", list), "codes", np.int32).tolist()),
            _floats(member.get("edges"), "edges"),
            *_floats(member.get("bounds"), "bounds", 3),
        )
    return Profile(columns)


def _held_out(member: dict[str, Any]) -> dict[str, Estimate]:
    return {name: Estimate(*_floats(score, "held_out", 3)) for name, score in member.items()}


def _floats(values: Any, name: str, size: int | None = None) -> tuple[float, ...]:
    numbers = tuple(floats_from_json(values, name).tolist())
    require(size in (None, len(numbers)), f'"{name}" has the wrong size')
    return numbers


def _schema(document: dict[str, Any]) -> Schema:
    return Schema(
        tuple(_column(member) for member in part(document, "columns", list)),
        None if document.get("classes", ()) is None else tuple(part(document, "classes", list)),
        None if document.get("target") is None else part(document, "target", str),
        part(document, "named", bool),
    )


def _column(member: Any) -> Column:
    kind = part(member, "kind", str)
    require(kind in list(Kind), "a column is of an unknown kind")
    return Column(
        part(member, "name", str),
        Kind(kind),
        tuple(part(member, "categories", list)),
        part(member, "has_blanks", bool),
        whole="whole" in member and part(member, "whole", bool),
        duration="duration" in member and part(member, "duration", bool),
    )


def _records(member: dict[str, Any], names: tuple[str, ...], dtype: np.dtype[Any]) -> Records:
    records = np.zeros(len(part(member, names[0], list)), dtype)
    for name in names:
        values = part(member, name, list)
        require(len(values) == len(records), f'"{name}" and "{names[0]}" differ in length')
        if dtype[name].kind == "f":
            records[name] = floats_from_json(values, name)
        else:
            records[name] = ints_from_json(values, name, dtype[name])
    return records


def _value(member: list[Any], schema: Schema, n_nodes: int) -> Floats:
    lists = [floats_from_json(values, "value") for values in member]
    width = len(schema.classes or [None])
    require([len(values) for values in lists] == [n_nodes] * width, '"value" has the wrong size')
    return np.column_stack(lists)


def _observed(document: dict[str, Any], schema: Schema, n_nodes: int) -> Observed:
    member = part(document, "observed", dict)
    weighted = part(member, "weighted", str)
    require(weighted in list(Weighted), '"weighted" is of no known kind')
    rows, weight = (floats_from_json(part(member, name, list), name) for name in ("rows", "weight"))
    require(len(rows) == len(weight) == n_nodes, '"observed" has the wrong size')
    value = _value(part(member, "value", list), schema, n_nodes)
    return Observed(rows, weight, value, Weighted(weighted))


def _curve(member: dict[str, Any]) -> SizeCurve:
    alpha, score, standard_error = (
        _floats(part(member, name, list), name) for name in _CURVE_FLOATS
    )
    leaves = ints_from_json(part(member, "leaves", list), "leaves", np.int64)
    chosen = part(member, "chosen", int)
    return SizeCurve(alpha, tuple(leaves.tolist()), score, standard_error, chosen)

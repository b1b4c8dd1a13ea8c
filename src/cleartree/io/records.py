"""JSON and JSON lines, to cells. They are typed as those of a CSV file, since JSON has no dates."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from cleartree.errors import InputError, NoRowsError
from cleartree.io.cells import Grid, Places, Wanted, as_text
from cleartree.io.errors import ReadError
from cleartree.io.limits import check_columns, is_mostly_empty
from cleartree.io.notes import Note

_NEXT = re.compile(r"[^\s,]")


def read_json(text: str, wanted: Wanted, notes: list[Note]) -> Grid:
    """A row's line is that of the file in JSON lines, and otherwise its place among the records."""
    try:
        values = list(_values(text))
        if len(values) == 1:
            values = list(enumerate(_records(values[0][1]), 1))
        values = [pair for pair in values if pair[0] not in wanted.options.skip_rows]
        rows = [dict(_cells(record)) for _, record in values]
        names = list(dict.fromkeys(name for row in rows for name in row))
        if not names:
            raise NoRowsError("It is empty.")
        check_columns(len(names))
        if is_mostly_empty(len(names) * len(rows), sum(map(len, rows))):
            raise InputError(f"Its records have {len(names):,} keys, and share few of them.")
        columns = [as_text([row.get(name) for row in rows]) for name in names]
    except json.JSONDecodeError as error:
        fault = f"isn't valid JSON at character {error.colno}: {error.msg.removesuffix(' at')}."
        raise ReadError.on_line(error.lineno, fault) from None
    except InputError:
        raise
    except (AttributeError, RecursionError, TypeError, ValueError):
        shape = '[{"age": 31, "team": "red"}, ...]'
        raise InputError(f"Its JSON isn't a table. Save it as records: {shape}.") from None
    return Grid(names, 1, columns, Places.in_file(np.array([line for line, _ in values])), notes)


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each of the values that follow one another, with its line. Numbers keep their spelling."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)
    line, start, end = 1, 0, 0
    while found := _NEXT.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        value, end = decoder.raw_decode(text, start)
        yield line, value


def _records(value: Any) -> list[Any]:
    """The records of a list, of an object that wraps one, or of a table as pandas saves it."""
    if isinstance(value, list):
        return value
    if "columns" in value and {*map(type, value.get("data", ()))} == {list}:
        return [dict(zip(value["columns"], row, strict=True)) for row in value["data"]]
    if lists := _lists_of_records(value):
        [records] = lists
        return records
    kinds = set(map(type, value.values()))
    if kinds == {dict} and all(map(str.isdecimal, value)):
        return list(value.values())
    if kinds == {list} or (kinds == {dict} and len({tuple(own) for own in value.values()}) == 1):
        return list(pd.DataFrame(value, dtype=object).to_dict("records"))
    return [value]


def _lists_of_records(value: dict[str, Any]) -> list[list[Any]]:
    """Those that lie nearest the top."""
    lists = [own for own in value.values() if isinstance(own, list) and {*map(type, own)} == {dict}]
    inner = (own for own in value.values() if isinstance(own, dict))
    return lists or [found for own in inner for found in _lists_of_records(own)]


def _cells(record: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A nested object's keys become `address.city`, and a list becomes text."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        elif isinstance(value, list):
            yield prefix + key, "; ".join(map(str, value))
        else:
            yield prefix + key, value

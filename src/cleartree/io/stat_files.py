"""The files of SPSS, Stata and SAS, which declare dates, missing values and value labels."""

import pickle
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cleartree.data.names import name_key, quoted
from cleartree.errors import InputError, Keyword
from cleartree.io.cells import Arrow, Places, Wanted, cell_text, is_text
from cleartree.io.columns import with_roles
from cleartree.io.declared import check_shape, from_arrow, rows_to_read
from cleartree.io.notes import Note, NoteKind
from cleartree.io.source import Source
from cleartree.io.spellings import Untyped

PROGRAMS = {"sav": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}
"""By the name that pyreadstat has for the format."""
_READER = """
import io, pickle, sys, pyreadstat
kind, encoding = sys.argv[1:]
read, file = getattr(pyreadstat, f"read_{kind}"), io.BytesIO(sys.stdin.buffer.read())
plain = {"output_format": "dict", "disable_datetime_conversion": True}
columns, facts = read(file, encoding=encoding or None, **plain)
pickle.dump((columns, vars(facts)), sys.stdout.buffer)
"""
"""A program of its own, because a damaged file can crash the library's process."""
_DAY = 86_400_000_000
_CLOCKS: dict[str, list[tuple[str, str | None, int, str]]] = {
    "SPSS": [
        (r"[DM]?TIME", None, 10**6, "us"),
        (r"[AEJS]?DATE|YMDHMS|MOYR|QYR|WKYR", "1582-10-14", 10**6, "us"),
    ],
    "Stata": [
        (r"%-?t[cC]", "1960", 1000, "us"),
        (r"%-?t?d", "1960", _DAY, "us"),
        (r"%-?tm", "1960", 1, "M"),
        (r"%-?tq", "1960", 3, "M"),
        (r"%-?th", "1960", 6, "M"),
    ],
    "SAS": [
        (r"DATETIME|DATEAMPM|MDYAMPM|DT|NLDATM|\w+8601D[TNZ]", "1960", 10**6, "us"),
        (r"TIME|TOD|HHMM|MMSS|\w+8601TM", None, 10**6, "us"),
        (r"(NL|WEEK|WORD)?DAT[EX]|DDMMYY|MM(DD)?YY|MONYY|YY[MQ]|\w+8601DA", "1960", _DAY, "us"),
    ],
}
"""How a display format starts; what it counts from (None for a duration); its step, in a unit.

pyreadstat's own conversion knows fewer formats, and wraps a duration at 24 hours.
"""


def read_stat_file(data: bytes, kind: str, wanted: Wanted) -> Source:
    stored, facts = _load(data, kind, wanted.options.encoding)
    check_shape(stored.column_names, len(stored))
    stored, lines = rows_to_read(stored, wanted.options)
    names, columns, notes = stored.column_names, [], list[Note]()
    roles = with_roles([Untyped(name, stored[name]) for name in names], wanted)
    for name, column in zip(names, roles, strict=True):
        cells = _plain(column.cells, facts.original_variable_types[name] or "", PROGRAMS[kind])
        if facts.readstat_variable_types[name] == "float" and pa.types.is_floating(cells.type):
            # Stata's 5.1, of four bytes, must not become 5.099999904.
            cells = cells.cast(pa.float32()).cast(pa.string()).cast(pa.float64())
        if labels := facts.variable_value_labels.get(name):
            ordered = facts.variable_measure.get(name) == "ordinal"
            cells = _labelled(replace(column, cells=cells), labels, ordered, wanted, notes)
        columns.append(cells)
    source = from_arrow(pa.table(columns, names), Places.in_file(lines), wanted)
    return replace(source, notes=notes + source.notes)


def _load(data: bytes, kind: str, encoding: str | None) -> tuple[Any, Any]:
    """An Arrow table in which declared missing values are null, and what the file says of it."""
    command = [sys.executable, "-P", "-c", _READER, kind, encoding or ""]
    done = subprocess.run(command, input=data, capture_output=True, check=False)
    if not done.returncode:
        columns, facts = pickle.loads(done.stdout)
        with suppress(TypeError, ValueError):
            arrays = {name: pa.array(own, from_pandas=True) for name, own in columns.items()}
            return pa.table(arrays), SimpleNamespace(**facts)
    reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    if re.search("Unicode|encoding|character set", reason):
        fault = "Its text is in another encoding. Name that with "
        raise InputError(fault, Keyword("encoding"), ", such as gbk or cp1252.")
    said = f" pyreadstat says: {quoted(reason.partition(': ')[2] or reason, 100)}." * bool(reason)
    raise InputError(f"It is damaged or cut short, or isn't a table from {PROGRAMS[kind]}.{said}")


def _plain(cells: Arrow, display: str, program: str) -> Arrow:
    """These programs store a blank text as "", and dates and whole numbers as floats."""
    if is_text(cells):
        return pc.if_else(pc.equal(cells, ""), None, cells)
    cells = cells.cast(pa.float64(), safe=False)
    for pattern, epoch, step, unit in _CLOCKS[program]:
        if re.match(pattern, display):
            with np.errstate(all="ignore"):
                steps = np.round(np.asarray(cells) * step).astype(f"m8[{unit}]")
            return pa.array((np.datetime64(epoch) + steps).astype("M8[us]") if epoch else steps)
    with suppress(pa.ArrowInvalid):
        return cells.cast(pa.int64())
    return cells


def _labelled(
    column: Untyped, labels: dict[Any, str], ordered: bool, wanted: Wanted, notes: list[Note]
) -> Arrow:
    """The labels as categories in the order of their codes, unless the codes are a quantity."""
    missing = set(wanted.options.missing)
    found = sorted(pc.unique(column.cells).drop_null().to_pylist())
    codes = [code for code in found if not missing & {cell_text(code), labels.get(code)}]
    named = [code for code in codes if labels.get(code)]
    places = pc.index_in(column.cells, pa.array(codes, column.cells.type))
    if column.model:
        known = {name_key(one) for one in column.model.categories if isinstance(one, str)}
        as_labels = any(name_key(label) in known for label in labels.values())
    else:
        # A scale has labels on its ends or on a few special values. Categories may have a stray.
        inside = [code for code in codes if named and named[0] <= code <= named[-1]]
        whole = inside == named and len(named) * 3 >= len(codes) * 2
        as_labels = whole or column.categorical or is_text(column.cells)
        if named and not as_labels and not column.unused:
            shown = tuple(f"{cell_text(code)} = {labels[code]}" for code in named)
            notes.append(Note(NoteKind.PARTLY_LABELLED, column.name, values=shown))
    if not as_labels:
        return pc.if_else(places.is_valid(), column.cells, None)
    texts = pa.array([labels.get(code) or cell_text(code) for code in codes], pa.string())
    coded = texts.dictionary_encode()  # Two codes may have one label.
    indices = coded.indices.take(places).combine_chunks()
    return pa.DictionaryArray.from_arrays(indices, coded.dictionary, ordered=ordered)

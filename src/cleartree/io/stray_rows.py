"""Rows that are not data: empty ones, titles, repeated headers, rules, totals and notes below."""

import re

import numpy as np
import pyarrow.compute as pc

from cleartree.io.cells import (
    Arrow,
    Mask,
    Rows,
    filled,
    is_text,
    is_word,
    looks_like_value,
    matches,
    trimmed,
)
from cleartree.io.header import HEAD_ROWS
from cleartree.io.notes import Note, NoteKind
from cleartree.io.totals import total_rows

_REMARK = re.compile(
    r"# |//|```|\*|\(?\d+ rows|(notes?|sources?|generated|exported|printed)\b.*\W|备?注[:：]"
    r"|(数据)?来源|说明|制表",
    re.IGNORECASE,
)
_LABEL = re.compile(r"[^\d:：]+[:：]")


def drop_stray_rows(
    columns: list[Arrow], headings: list[str], lines: Rows, rows: Mask, notes: list[Note]
) -> None:
    """Set the rows that are not data to False in `rows`, and add notes with their lines."""

    def skip(found: Rows, kind: NoteKind) -> None:
        if len(found := found[rows[found]]):
            notes.append(Note(kind, count=len(found), lines=tuple(lines[found].tolist())))
            rows[found] = False

    rows[_sparse_rows(columns, 0)] = False
    repeated = _repeated_headers(columns, headings)
    lone = _sparse_rows(columns, 1) if len(columns) > 1 else repeated[:0]
    skip(_rows_below(columns, rows), NoteKind.ROWS_BELOW)
    titles = _titles(columns, lone[rows[lone]], repeated)
    skip(np.union1d(np.union1d(repeated, titles), _rules(columns)), NoteKind.HEADINGS)
    skip(_signatures(columns, rows), NoteKind.ROWS_BELOW)
    skip(total_rows(columns, rows), NoteKind.TOTALS)


def _texts(column: Arrow, rows: Rows) -> list[str]:
    """Some cells of a column; "" where it is empty and "0" for any parsed number."""
    if is_text(column):
        return list(trimmed(column.take(rows)).to_pylist())
    return ["0" if full else "" for full in filled(column.take(rows))]


def _is_numeric(column: Arrow) -> bool:
    cells = [cell for cell in _texts(column, np.arange(min(len(column), HEAD_ROWS))) if cell]
    return sum(map(looks_like_value, cells)) * 2 > len(cells)


def _sparse_rows(columns: list[Arrow], most: int) -> Rows:
    """The rows with at most `most` filled cells. The first columns rule out nearly all others."""
    if sum(not is_text(column) and not column.null_count for column in columns) > most:
        return np.arange(0)
    counts = np.zeros(len(columns[0]) if columns else 0, dtype=np.int32)
    rows = np.arange(len(counts))
    for column in sorted(columns, key=is_text):
        counts += filled(column if len(rows) == len(column) else column.take(rows))
        if not (few := counts <= most).all():
            rows, counts = rows[few], counts[few]
        if not len(rows):
            break
    return rows


def _repeated_headers(columns: list[Arrow], headings: list[str]) -> Rows:
    named = [(column, name) for column, name in zip(columns, headings, strict=True) if name]
    if len(named) < 2 or not all(is_text(column) for column, _ in named):
        return np.arange(0)
    rows = np.arange(len(columns[0]))
    for column, name in named:
        cells = column if len(rows) == len(column) else column.take(rows)
        cells = pc.utf8_lower(trimmed(cells))
        rows = rows[np.asarray(pc.equal(cells, name.lower()))]
        if not len(rows):
            break
    return rows


def _titles(columns: list[Arrow], lone: Rows, repeated: Rows) -> Rows:
    """Of the rows with one cell, those that introduce or comment on the rows around them."""
    if not len(lone):
        return lone
    titles = np.isin(lone + 1, repeated) | np.isin(lone + 2, repeated)
    texts = _texts(columns[0], lone)
    numeric = len(columns) > 2 and _is_numeric(columns[0])
    titles |= [bool(_REMARK.match(text)) or (numeric and is_word(text)) for text in texts]
    return lone[titles]


def _rules(columns: list[Arrow]) -> Rows:
    """Lines drawn with dashes or the like."""
    if not columns or not all(map(is_text, columns)):
        return np.arange(0)
    rows = np.flatnonzero(matches(columns[0], r"\s*[-=_*]{3}[-=_*+\s]*"))
    for column in columns[1:] if len(rows) else ():
        rows = rows[matches(column.take(rows), r"[-=_*+\s]*")]
    return rows


def _rows_below(columns: list[Arrow], rows: Mask) -> Rows:
    """Notes under the table: after an empty row come only sparse rows, and they read as notes."""
    tail = np.arange(max(0, len(rows) - 5 * HEAD_ROWS), len(rows))
    if len(columns) < 2 or rows[tail].all():
        return tail[:0]
    cells = list(zip(*(_texts(column, tail) for column in columns), strict=True))
    sizes = np.array([sum(map(bool, row)) for row in cells]) * rows[tail]
    wide = np.flatnonzero(sizes > max(1, min(2, len(columns) // 2)))
    gaps = np.flatnonzero(sizes == 0)
    if not len(wide) or not len(gaps := gaps[gaps > wide[-1]]):
        return tail[:0]
    numeric = [_is_numeric(column) for column in columns]
    for row in cells[gaps[0] :]:
        for text, among_numbers in zip(row, numeric, strict=True):
            prose = text.count(" ") > 2 or ":" in text or "：" in text or _REMARK.match(text)
            if is_word(text) and (among_numbers or prose):
                return tail[gaps[0] :]
    return tail[:0]


def _signatures(columns: list[Arrow], rows: Mask) -> Rows:
    """Last rows of nothing but labels such as `Checked by: Li`, one of them among numbers."""
    tail = np.flatnonzero(rows)[-3:]
    signed = np.ones(len(tail), dtype=bool)
    misplaced = ~signed
    for column in columns:
        texts = _texts(column, tail)
        signed &= np.array([not text or bool(_LABEL.match(text)) for text in texts], dtype=bool)
        if not signed[-1:].any():
            return tail[:0]
        misplaced |= np.array(list(map(bool, texts))) & _is_numeric(column)
    return tail[signed & misplaced]

"""How far each sheet reaches. The workbook library stores every cell in between, empty or not."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from cleartree.data.names import quoted
from cleartree.errors import InputError
from cleartree.io.formulas import column_position, sheet_xml
from cleartree.io.limits import EMPTY_RATIO, SPAN_ALLOWANCE, is_mostly_empty

_FILLED = rb'\d+"[^<>]*+(?<!/)>(?!</)'
_COLUMN = re.compile(rb' r="([A-Z]+)' + _FILLED)
_ROW = rb' r="[A-Z]+(?=(\d+))' + _FILLED
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Extent(NamedTuple):
    sheet: str
    rows: int
    columns: int
    filled: int

    @property
    def span(self) -> int:
        return self.rows * self.columns


def check_extents(extents: Sequence[Extent]) -> None:
    if is_mostly_empty(sum(one.span for one in extents), sum(one.filled for one in extents)):
        worst = max(extents, key=lambda one: one.span - EMPTY_RATIO * one.filled)
        raise InputError(
            f"The sheet {quoted(worst.sheet)} spans {worst.rows:,} rows and {worst.columns:,} "
            f"columns, but fills only {worst.filled:,} cells. Past {SPAN_ALLOWANCE:,} cells, the "
            f"limit is {EMPTY_RATIO} for each that is filled. Look for a stray cell far from the "
            "table (Ctrl+End)."
        )


def xlsx_extents(data: bytes, sheets: Sequence[str]) -> Iterator[Extent]:
    """The sheets' extents, from their XML; none if the workbook is not xlsx."""
    for sheet in sheets:
        _, xml = sheet_xml(data, sheet)
        if (first := re.search(_ROW, xml)) and (last := re.match(rb"(?s).*" + _ROW, xml)):
            letters = _COLUMN.findall(xml)
            columns = [column_position(one) for one in set(letters)]
            rows = int(last[1]) - int(first[1]) + 1
            yield Extent(sheet, rows, max(columns) - min(columns) + 1, len(letters))


def ods_extents(package: ZipFile) -> Iterator[Extent]:
    """The extents of an ods file's sheets. It stores equal rows or cells once, with a count."""
    row = rows = columns = filled = 0
    with package.open("content.xml") as content:
        for _, element in ElementTree.iterparse(content):
            if element.tag == f"{_TABLE}table-row":
                column, repeats = 0, int(element.get(f"{_TABLE}number-rows-repeated", 1))
                row += repeats
                for cell in element:
                    run = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                    column += run
                    if any(key.endswith("}value-type") for key in cell.attrib):
                        rows, columns, filled = row, max(columns, column), filled + run * repeats
                element.clear()
            elif element.tag == f"{_TABLE}table":
                yield Extent(element.get(f"{_TABLE}name", ""), rows, columns, filled)
                row = rows = columns = filled = 0


def loaded_extent(sheet: Any) -> Extent:
    """The extent of a sheet in a binary format, which can be measured only once it is loaded."""
    filled = sum(len(row) - row.count(None) for row in sheet.iter_rows(empty_as_none=True))
    return Extent(sheet.name, sheet.height, sheet.width, filled)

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
ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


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


def ods_extents(package: ZipFile) -> list[Extent]:
    """The extents of an ods file's sheets; none if the workbook is not ods."""
    extents: dict[str, Extent] = {}
    for sheet, numbers, row in ods_rows(package):
        column = 0
        for cell in row:
            run = int(cell.get(f"{ODS_TABLE}number-columns-repeated", 1))
            column += run
            if any(key.endswith("}value-type") for key in cell.attrib):
                _, _, columns, filled = extents.get(sheet, (sheet, 0, 0, 0))
                filled += run * len(numbers)
                extents[sheet] = Extent(sheet, numbers.stop - 1, max(columns, column), filled)
    return list(extents.values())


def ods_rows(package: ZipFile) -> Iterator[tuple[str, range, ElementTree.Element]]:
    """Each row's sheet, numbers and XML. Equal rows or cells are stored once, with a count."""
    if "content.xml" not in package.namelist():
        return
    sheet, numbers = "", range(1)
    with package.open("content.xml") as content:
        for event, element in ElementTree.iterparse(content, ("start", "end")):
            if event == "start" and element.tag == f"{ODS_TABLE}table":
                sheet, numbers = element.get(f"{ODS_TABLE}name", ""), range(1)
            elif event == "end" and element.tag == f"{ODS_TABLE}table-row":
                repeats = int(element.get(f"{ODS_TABLE}number-rows-repeated", 1))
                numbers = range(numbers.stop, numbers.stop + repeats)
                yield sheet, numbers, element
                element.clear()


def loaded_extent(sheet: Any) -> Extent:
    """The extent of a sheet in a binary format, which can be measured only once it is loaded."""
    filled = sum(len(row) - row.count(None) for row in sheet.iter_rows(empty_as_none=True))
    return Extent(sheet.name, sheet.height, sheet.width, filled)

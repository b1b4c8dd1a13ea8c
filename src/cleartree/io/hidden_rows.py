"""The rows that a sheet hides or filters out, of which the workbook library doesn't tell."""

import io
import re
from zipfile import ZipFile

from cleartree.io.extents import ODS_TABLE, ods_rows
from cleartree.io.formulas import sheet_xml

_HIDDEN = re.compile(rb'<row\b(?=[^<>]* hidden="(?:1|true)")[^<>]* r="(\d+)"')


def hidden_rows(data: bytes, sheet: str, last: int) -> list[int]:
    """Their numbers from 1, in xlsx and ods. Those after the `last` may be left out."""
    if xml := sheet_xml(data, sheet)[1]:
        return [*map(int, _HIDDEN.findall(xml))] if b" hidden=" in xml else []
    if not data.startswith(b"PK"):
        return []
    with ZipFile(io.BytesIO(data)) as package:
        return [
            number
            for name, numbers, row in ods_rows(package)
            if name == sheet and row.get(f"{ODS_TABLE}visibility", "visible") != "visible"
            for number in range(numbers.start, min(numbers.stop, last + 1))
        ]

"""Formulas in an xlsx sheet that were saved without a result, as scripts that write them do."""

import io
import re
import zipfile
from xml.etree import ElementTree

_FORMULA = re.compile(
    rb'<c r="([A-Z]+)(\d+)"([^<>]*)>\s*<f\b[^<>]*(?:/>|>[^<]*</f>)\s*(?:<v\b[^<>]*>([^<]*))?'
)


def uncalculated_cells(data: bytes, sheet: str) -> list[tuple[int, int, str]]:
    """The row (from 1), column (from 0) and name, such as B2, of each formula with no result."""
    book, xml = sheet_xml(data, sheet)
    formulas = _FORMULA.findall(xml) if b"</f>" in xml else []
    # XlsxWriter saves 0 for every result, and asks Excel to calculate them on opening.
    zeros = b'fullCalcOnLoad="1"' in book and all(value == b"0" for *_, value in formulas)
    return [
        (int(row), column_position(letters), (letters + row).decode())
        for letters, row, attributes, value in formulas
        if zeros or not (value.strip() or b't="str"' in attributes)
    ]


def sheet_xml(data: bytes, sheet: str) -> tuple[bytes, bytes]:
    """The workbook's XML and the sheet's; both empty unless the format is xlsx."""
    if not data.startswith(b"PK"):
        return b"", b""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        if "xl/workbook.xml" not in package.namelist():
            return b"", b""
        book = package.read("xl/workbook.xml")
        part = _part_of(sheet, book, package.read("xl/_rels/workbook.xml.rels"))
        return book, package.read(part) if part in package.namelist() else b""


def _part_of(sheet: str, book: bytes, links: bytes) -> str:
    targets = {link.get("Id"): link.get("Target", "") for link in ElementTree.fromstring(links)}
    for entry in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
        for key, link in entry.items():
            if key.endswith("}id") and entry.get("name") == sheet:
                target = targets.get(link, "")
                return target[1:] if target.startswith("/") else f"xl/{target}"
    return ""


def column_position(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number - 1

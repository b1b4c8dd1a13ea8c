from dataclasses import replace

import openpyxl
import pytest

from cleartree.data.partitions import Partitions
from cleartree.io.write import write_rows


@pytest.fixture(scope="session")
def write_predictions():
    """Write one source with these columns added, and give the notes on writing it."""

    def write(source, added, path):
        return write_rows(
            Partitions.from_values([replace(source, notes=[])]), lambda _: (added, None), path
        ).notes

    return write


@pytest.fixture
def csv(tmp_path):
    """Write a text file, in which `|` stands for a line end."""

    def write(text, encoding="utf-8", name="table.csv"):
        path = tmp_path / name
        path.write_bytes(text.replace("|", "\n").encode(encoding))
        return path

    return write


@pytest.fixture
def xlsx(tmp_path):
    """Write a workbook with a sheet for each keyword."""

    def write(merge=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
            if merge:
                sheet.merge_cells(merge)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write

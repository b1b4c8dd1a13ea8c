import openpyxl
import pytest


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

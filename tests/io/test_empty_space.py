"""Empty lines and far cells cost no more than the table needs, or are refused."""

import tracemalloc
import zipfile

import openpyxl
import pyarrow as pa
import pytest

import cleartree as ct
from cleartree.io import ReadOptions, read_source, workbook
from cleartree.io.many.listing import list_files
from cleartree.io.many.opening import open_files

HEADER = ";".join(f"c{j}" for j in range(30)) + "\n"
ROW = ";".join(map(str, range(30))) + "\n"


@pytest.mark.parametrize("empty", ["\n", "\r\n", "\r", " \n", ";;\n"])
@pytest.mark.parametrize("place", range(4))
def test_any_number_of_empty_lines_is_as_none(csv, empty, place):
    parts = [HEADER, ROW * 99, ROW * 300, ""]
    parts.insert(place, empty * 200_000)
    text = "".join(parts)
    path = csv(text.replace("\n", "\r") if empty == "\r" else text)
    source = read_source(path)
    assert source.table.to_numpy().tolist() == [list(range(30))] * 399
    assert source.line(398) == (400 if place == 3 else 200_400)
    with open_files(list_files([path.parent]), ReadOptions()) as pieces:
        assert pieces.compute()[0].table.equals(source.table)


@pytest.mark.parametrize("rows", [99, 300])
@pytest.mark.parametrize(("count", "last"), [(20_000_000, ""), (500_000, ROW)])
def test_empty_lines_take_no_more_memory_than_their_bytes(csv, rows, count, last):
    ct.read_table(csv(HEADER + ROW))
    path = csv(HEADER + ROW * rows + "\n" * count + last)
    allocated = pa.default_memory_pool().total_bytes_allocated()
    tracemalloc.start()
    try:
        assert len(ct.read_table(path)) == rows + bool(last)
        assert tracemalloc.get_traced_memory()[1] < 4 * count
    finally:
        tracemalloc.stop()
    assert pa.default_memory_pool().total_bytes_allocated() - allocated < 4 * count


def test_empty_lines_inside_a_cell_stay(csv):
    assert ct.read_table(csv('a,b|1,"x||||y"|2,z|'))["b"][0] == "x\n\n\n\ny"


def far_cell(xlsx, row, column, **cell):
    book = openpyxl.load_workbook(path := xlsx(data=[["a", "b"], *[[1, 2]] * 99]))
    for name, value in cell.items():
        setattr(book.active.cell(row, column), name, value)
    book.save(path)
    return path


@pytest.mark.parametrize(("row", "column"), [(1_048_576, 91), (5_000, 16_384)])
def test_a_stray_far_cell_is_refused_before_the_sheet_is_loaded(xlsx, monkeypatch, row, column):
    monkeypatch.delattr(workbook, "loaded_extent")
    with pytest.raises(ct.InputError, match=f"'data' spans {row:,} rows and {column:,} columns"):
        ct.read_table(far_cell(xlsx, row, column, value="x"))


def test_a_far_cell_with_only_a_format_is_no_cell(xlsx):
    assert ct.read_table(far_cell(xlsx, 1_048_576, 91, number_format="0.0")).shape == (99, 2)


@pytest.mark.parametrize("stray", [True, False])
def test_the_same_limit_holds_for_ods(tmp_path, stray):
    cell = '<table:table-cell office:value-type="string" office:string-value="{}"/>'.format
    gap = '<table:table-cell table:number-columns-repeated="90"/>'
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'.format
    rows = row(1, cell("a") + cell("b")) + row(99, cell("x") + cell("y")) + row(1_000_000, gap)
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    with zipfile.ZipFile(path := tmp_path / "t.ods", "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest/>")
        package.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{urn}:office:1.0" '
            f'xmlns:table="{urn}:table:1.0"><table:table table:name="data">{rows}'
            f"{row(1, gap + cell('z')) * stray}</table:table></office:document-content>",
        )
    if stray:
        with pytest.raises(ct.InputError, match="'data' spans 1,000,101 rows and 91 columns"):
            ct.read_table(path)
    else:
        assert ct.read_table(path).shape == (99, 2)

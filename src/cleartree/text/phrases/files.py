"""The wording of what the reader and the writer skipped, merged or converted."""

from cleartree.data.names import quoted
from cleartree.io.notes import Note, NoteKind

_MOST_SHOWN = 6

_ENGLISH = {
    NoteKind.SHEET: "Read the sheet {first}.",
    NoteKind.OTHER_FILES: "Skipped what is not named as CSV or Parquet: {values}.",
    NoteKind.ENCODING: "Read the text as {first}.",
    NoteKind.ROWS_ABOVE: "Skipped {rows} above the table ({lines}).",
    NoteKind.ROWS_BELOW: "Skipped {rows} of notes below the table ({lines}).",
    NoteKind.HEADINGS: "Skipped {rows} of titles, units or repeated headers ({lines}).",
    NoteKind.TOTALS: "Skipped {rows} of totals ({lines}).",
    NoteKind.SHORT_ROWS: "Filled the end of {rows} with blanks ({lines}).",
    NoteKind.SIDE_NOTES: "Skipped the notes beside the table, from {first}.",
    NoteKind.NO_HEADER: "No row names the columns, so they are {values}.",
    NoteKind.MERGED_CELLS: "Repeated the value of each merged cell down its rows ({cells}).",
    NoteKind.UNNAMED: "Named each column that has no heading: {values}.",
    NoteKind.BLANKS: "In {column}, read {values} as blank ({cells}).",
    NoteKind.MERGED: "In {column}, read {rest} as {first} ({cells}).",
    NoteKind.UNIT: "In {column}, read values such as {first} as numbers such as {rest}.",
    NoteKind.CODES: "Kept {column} as text, since it holds codes such as {first}.",
    NoteKind.MIXED: "Kept {column} as text, since it holds {values} among its numbers.",
    NoteKind.PLACEHOLDER: (
        "Read {first} as a number in {rest}, though it lies far below the others. "
        "If it stands for a blank, use --missing={bare}."
    ),
    NoteKind.RENAMED: "The input has a column {column}, so the new one is {first}.",
    NoteKind.ESCAPED: "Put ' before {cells} that a spreadsheet would run as a formula.",
}
_CHINESE = {
    NoteKind.SHEET: "读取了工作表 {first}。",
    NoteKind.OTHER_FILES: "跳过了文件名不是 CSV 或 Parquet 的文件：{values}。",
    NoteKind.ENCODING: "按 {first} 编码读取。",
    NoteKind.ROWS_ABOVE: "跳过了表格上方的 {rows}（{lines}）。",
    NoteKind.ROWS_BELOW: "跳过了表格下方的 {rows}备注（{lines}）。",
    NoteKind.HEADINGS: "跳过了 {rows}标题、单位或重复的表头（{lines}）。",
    NoteKind.TOTALS: "跳过了 {rows}合计（{lines}）。",
    NoteKind.SHORT_ROWS: "有 {rows}末尾缺少单元格，按空值处理（{lines}）。",
    NoteKind.SIDE_NOTES: "跳过了表格旁边从 {first} 开始的备注。",
    NoteKind.NO_HEADER: "没有表头，各列命名为 {values}。",
    NoteKind.MERGED_CELLS: "合并单元格的值已填入其覆盖的每一行（{cells}）。",
    NoteKind.UNNAMED: "没有列名的列命名为 {values}。",
    NoteKind.BLANKS: "{column} 列中的 {values} 按空值处理（{cells}）。",
    NoteKind.MERGED: "{column} 列中的 {rest} 合并为 {first}（{cells}）。",
    NoteKind.UNIT: "{column} 列按数值读取，例如 {first} 读作 {rest}。",
    NoteKind.CODES: "{column} 列含有 {first} 这样的编码，按文本读取。",
    NoteKind.MIXED: "{column} 列的数字中夹有 {values}，按文本读取。",
    NoteKind.PLACEHOLDER: (
        "{rest} 列中的 {first} 远低于其他值，现按数值读取。若它表示空值，请用 --missing={bare}。"
    ),
    NoteKind.RENAMED: "输入中已有 {column} 列，新增的列命名为 {first}。",
    NoteKind.ESCAPED: "有 {cells}会被电子表格当作公式，已在前面加上 '。",
}


def note_text(note: Note, lang: str = "en") -> str:
    """One sentence, in English ("en") or Chinese ("zh")."""
    comma = "、" if lang == "zh" else ", "

    def series(words: list[str]) -> str:
        return comma.join(words[:_MOST_SHOWN] + ["…"] * (len(words) > _MOST_SHOWN))

    values = [quoted(value) for value in note.values[: _MOST_SHOWN + 2]]
    lines = series([str(line) for line in note.lines[: _MOST_SHOWN + 1]])
    count, plural = f"{note.count:,}", "" if note.count == 1 else "s"
    if lang == "zh":
        rows, cells, lines = f"{count} 行", f"{count} 个单元格", f"第 {lines} 行"
    else:
        rows, cells = f"{count} row{plural}", f"{count} cell{plural}"
        lines = f"line{plural} {lines}"
    if note.file is not None:
        lines = f"{note.file}{comma}{lines}" + "; …" * (note.count > len(note.lines))
    return (_CHINESE if lang == "zh" else _ENGLISH)[note.kind].format(
        column=quoted(note.column),
        values=series(values),
        first=series(values[:1]),
        bare="".join(note.values[:1]),
        rest=series(values[1:]),
        rows=rows,
        cells=cells,
        lines=lines,
    )

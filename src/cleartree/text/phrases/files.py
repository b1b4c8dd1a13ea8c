"""What the reader and the writer skipped, merged or converted: a key for each `NoteKind`."""

PHRASES = {
    "file: sheet": ("Read the sheet {first}.", "读取了工作表 {first}。"),
    "file: other_files": (
        "Skipped what is not named as CSV or Parquet: {values}.",
        "跳过了文件名不是 CSV 或 Parquet 的文件：{values}。",
    ),
    "file: encoding": ("Read the text as {first}.", "按 {first} 编码读取。"),
    "file: rows_above": (
        "Skipped {rows} above the table ({lines}).",
        "跳过了表格上方的 {rows}（{lines}）。",
    ),
    "file: rows_below": (
        "Skipped {rows} of notes below the table ({lines}).",
        "跳过了表格下方的 {rows}备注（{lines}）。",
    ),
    "file: headings": (
        "Skipped {rows} of titles, units or repeated headers ({lines}).",
        "跳过了 {rows}标题、单位或重复的表头（{lines}）。",
    ),
    "file: joined_names": (
        "Joined the column names from {rows} ({lines}).",
        "列名由 {rows}表头合并而成（{lines}）。",
    ),
    "file: hidden_rows": (
        "Read {rows} that the sheet hides or filters out ({lines}).",
        "工作表中隐藏或被筛选掉的 {rows}也已读取（{lines}）。",
    ),
    "file: partly_labelled": (
        "Kept {column} as numbers, since only some have labels: {values}. "
        "If one stands for a blank, give it to --missing.",
        "{column} 列只有部分数值带标签（{values}），按数值读取。"
        "若其中有表示空值的，请用 --missing 指定。",
    ),
    "file: totals": ("Skipped {rows} of totals ({lines}).", "跳过了 {rows}合计（{lines}）。"),
    "file: short_rows": (
        "Filled the end of {rows} with blanks ({lines}).",
        "有 {rows}末尾缺少单元格，按空值处理（{lines}）。",
    ),
    "file: side_notes": (
        "Skipped the notes beside the table, from {first}.",
        "跳过了表格旁边从 {first} 开始的备注。",
    ),
    "file: no_header": (
        "No row names the columns, so they are {values}.",
        "没有表头，各列命名为 {values}。",
    ),
    "file: merged_cells": (
        "Repeated the value of each merged cell down its rows ({cells}).",
        "合并单元格的值已填入其覆盖的每一行（{cells}）。",
    ),
    "file: unnamed": (
        "Named each column that has no heading: {values}.",
        "没有列名的列命名为 {values}。",
    ),
    "file: blanks": (
        "In {column}, read {values} as blank ({cells}).",
        "{column} 列中的 {values} 按空值处理（{cells}）。",
    ),
    "file: merged": (
        "In {column}, read {rest} as {first} ({cells}).",
        "{column} 列中的 {rest} 合并为 {first}（{cells}）。",
    ),
    "file: respelled": (
        "Column {column} is not spelled as in training: read {first} as {rest} ({cells}).",
        "{column} 列的写法与训练时不同：已将 {first} 读作 {rest}（{cells}）。",
    ),
    "file: unit": (
        "In {column}, read values such as {first} as numbers such as {rest}.",
        "{column} 列按数值读取，例如 {first} 读作 {rest}。",
    ),
    "file: codes": (
        "Kept {column} as text, since it holds codes such as {first}.",
        "{column} 列含有 {first} 这样的编码，按文本读取。",
    ),
    "file: mixed": (
        "Kept {column} as text, since it holds {values} among its numbers.",
        "{column} 列的数字中夹有 {values}，按文本读取。",
    ),
    "file: durations": (
        "In {column}, read durations such as {first} as seconds ({rest}).",
        "{column} 列按时长读取，以秒计，例如 {first} 读作 {rest}。",
    ),
    "file: no_year": (
        "Kept {column} as text, since the number in {first} may be no year. "
        "If it is one, use --date-order ymd.",
        "{column} 列按文本读取，因为 {first} 中的数字未必是年份。若是年份，请用 --date-order ymd。",
    ),
    "file: bands": (
        "Ordered the bands in {column}, from {first} to {rest}. "
        "Name it in --categorical to leave them unordered.",
        "{column} 列是数值区间，已按从 {first} 到 {rest} 的顺序排列。"
        "若不想排序，请用 --categorical 指定该列。",
    ),
    "file: no_band": (
        "In {column}, read {values} as blank, having no place among the bands.",
        "{column} 列中的 {values} 不属于任何区间，按空值处理。",
    ),
    "file: stray": (
        "Only one row has {first} in the target {column} ({lines}). "
        "If that is a slip, correct it or use --skip-rows {line}.",
        "目标列 {column} 中只有一行是 {first}（{lines}）。若是笔误，请更正，"
        "或用 --skip-rows {line}。",
    ),
    "file: placeholder": (
        "Read {first} as a number in {rest}, though it lies far below the others. "
        "If it stands for a blank, use --missing={bare}.",
        "{rest} 列中的 {first} 远低于其他值，现按数值读取。若它表示空值，请用 --missing={bare}。",
    ),
    "file: renamed": (
        "The input has a column {column}, so the new one is {first}.",
        "输入中已有 {column} 列，新增的列命名为 {first}。",
    ),
    "file: escaped": (
        "Put ' before {cells} that a spreadsheet would run as a formula.",
        "有 {cells}会被电子表格当作公式，已在前面加上 '。",
    ),
    "line": ("line {lines}", "第 {lines} 行"),
    "lines": ("lines {lines}", "第 {lines} 行"),
}

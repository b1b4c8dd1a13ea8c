"""Random tables in random dialects read back the same; damaged files give clear errors."""

import csv
import gzip
import io
import random
from datetime import datetime, timedelta

import pandas as pd
import pytest

from cleartree import InputError, read_table
from cleartree.io import read_source

WORDS = {
    "gbk": ["青绿", "乌黑", "销售, 华北", "技术部"],
    "cp1252": ["café", "Größe; klein", 'say "hi"', "None", "two\nlines"],
}


def random_table(rng, words):
    makers = {
        "count": lambda: rng.randint(-50, 5000),
        "amount": lambda: rng.randint(-(10**6), 10**6) + rng.choice([0.5, 0.25]),
        "day": lambda: datetime(2020, 1, 13) + timedelta(rng.randrange(15) + 366),
        "flag": lambda: rng.random() < 0.5,
        "code": lambda: f"0{rng.randrange(999)}",
    }
    names = rng.sample(list(makers), rng.randint(1, 5))
    rows = [
        [None if i > 1 and rng.random() < 0.1 else makers[name]() for name in names]
        + [rng.choice(words)]
        for i in range(rng.choice([3, 20, 300]))
    ]
    return [*names, "label"], rows


def saved(rng, header, rows, encoding):
    decimal, grouped = rng.choice(".,"), rng.random() < 0.3
    dates = rng.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"])

    def spelled(value):
        if isinstance(value, float):
            text = f"{value:,}" if grouped else str(value)
            return text.translate(str.maketrans(".,", ",.")) if decimal == "," else text
        return value.strftime(dates) if isinstance(value, datetime) else value

    text, end = io.StringIO(newline=""), rng.choice([[], [], [""]])
    writer = csv.writer(
        text,
        delimiter=rng.choice(",;\t|"),
        lineterminator=rng.choice(["\n", "\r\n"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    writer.writerows(rng.choice([[], [["Report for May"], []]]))
    writer.writerows([*map(spelled, row), *end] for row in [header, *rows])
    data = text.getvalue().encode(rng.choice([encoding, "utf-8", "utf-8-sig", "utf-16"]))
    return gzip.compress(data) if rng.random() < 0.1 else data


@pytest.mark.parametrize("seed", range(60))
def test_any_dialect_gives_the_table_and_the_frame_of_its_sheet(tmp_path, xlsx, seed):
    rng = random.Random(seed)
    encoding = rng.choice(list(WORDS))
    header, rows = random_table(rng, WORDS[encoding][: rng.randint(3, 5)])
    (tmp_path / "t.csv").write_bytes(saved(rng, header, rows, encoding))
    table = read_table(tmp_path / "t.csv")
    assert list(table) == header
    assert [[None if pd.isna(v) else v for v in row] for row in table.to_numpy(object)] == rows
    pd.testing.assert_frame_equal(read_table(xlsx(data=[header, *rows])), table)


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet", "arff"])
def test_damage_gives_a_table_or_a_clear_error(write_predictions, tmp_path, xlsx, kind):
    rng, path = random.Random(kind), tmp_path / f"t.{kind}"
    header, rows = random_table(random.Random(5), WORDS["cp1252"])
    sheet = xlsx(data=[header, *rows[:20]])
    whole = {
        "xlsx": sheet.read_bytes(),
        "parquet": read_table(sheet).to_parquet(),
        "arff": b"@relation r\n@attribute a {x,y}\n@attribute n real\n@data\nx,1\n{1 2}\n?,3\n",
    }
    pieces = [b"", b'"', b",", b";", b"\n", b"\r", b"\xff", b"-", b"%", b"{", b"Total", b"9" * 30]
    refused = 0
    for _ in range(60):
        data = bytearray(whole.get(kind) or saved(rng, *random_table(rng, ["a", "b"]), "ascii"))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 1, 1, 9, 10**6])] = rng.choice(pieces)
        path.write_bytes(data)
        try:
            source = read_source(path)
        except InputError:
            refused += 1
        else:
            assert write_predictions(source, {}, tmp_path / "out.parquet") == []
    assert refused

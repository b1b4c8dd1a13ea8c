import os
import runpy
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from hand_built import Split, build, chain, fish

import cleartree as ct
from cleartree.tree.schema import Column


@pytest.fixture
def export(run):
    def export(*arguments, model=None, code=0):
        ct.save(model or fish(), "model.json")
        return run("export", "model.json", *arguments, code=code)

    return export


@pytest.mark.parametrize(
    ("to", "function"),
    [("sql", "sql"), ("python", "python"), ("dot", "graphviz"), ("text", "text"), ("dict", "dict")],
)
def test_each_format_is_printed_or_written(export, to, function):
    expected = str(getattr(ct, f"export_{function}")(fish())).rstrip("\n") + "\n"
    assert export("--to", to).out == expected
    assert export("--to", to, "-o", "out").out == ""
    assert Path("out").read_text() == expected


def test_the_options_reach_the_sql_and_the_python(export):
    options = ("--returns", "probability", "--positive", "no", "--rename", "No Surfacing=dives")
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE animals AS SELECT 1 AS dives, NULL AS flippers")
    sql = export("--to", "sql", "--table", "animals", *options).out
    assert database.execute(sql).fetchall() == [(1, None, 1 / 3)]
    export("--to", "python", "-o", "tree.py", *options)
    assert runpy.run_path("tree.py")["predict"]({"dives": 1, "flippers": None}) == 1 / 3


@pytest.mark.parametrize("name", ["rules.csv", "rules.tsv", "rules.xlsx"])
def test_rules_are_a_table(export, name):
    export("--to", "rules", "-o", name)
    conditions = ct.export_rules(fish())["conditions"].tolist()
    assert ct.read_table(name)["conditions"].tolist() == conditions


def test_a_rule_is_no_formula(export):
    model = build([Column("=1+1")], (0, 1), Split(0, [(1, 0), (0, 1)], 0, missing=0))
    done = export("--to", "rules", model=model)
    assert ",'=1+1 <= 0" in done.out
    assert "2 cells" in done.err


def test_a_dict_5000_deep(export):
    assert export("--to", "dict", model=chain(5000)).out.count("{'x': {") == 5000


def test_piped_text_is_utf8_in_any_locale(tmp_path):
    ct.save(build([Column("年龄")], (0, 1), Split(0, [(1, 0), (0, 1)], 0)), tmp_path / "m.json")
    command = [sys.executable, "-m", "cleartree", "export", tmp_path / "m.json", "--to", "sql"]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "`年龄`" in output.decode()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--to", "python", "--dialect", "mysql"), "--dialect goes with --to sql"),
        (("--to", "sql", "--dialect", "oracle"), "no dialect 'oracle'"),
        (("--to", "sql", "--rename", "fliper=x"), "Did you mean 'flippers'"),
        (("--to", "sql", "-o", "model.json"), "is the input"),
        (("--to", "sql", "-o", "absent/tree.sql"), "Can't write"),
        (("--to", "rules", "-o", "rules.parquet"), ".csv, .tsv or .xlsx"),
    ],
)
def test_refusals(export, arguments, message):
    assert message in export(*arguments, code=2).err

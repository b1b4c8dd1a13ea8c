import shutil
from pathlib import Path

import pytest

from cleartree.workflow import fitting
from cleartree.workflow.output_folder import OUTPUT_NAMES

TABLE = "x,y\n1,a\n1,a\n5,b\n"


def test_no_command_writes_over_its_input(run):
    Path("t.csv").write_text(TABLE)
    run("fit", "t.csv", "--target", "y", "--out", "out")
    assert {path.name for path in Path("out").iterdir()} == set(OUTPUT_NAMES)
    table = shutil.copy("t.csv", "out/summary.json")
    for files in [table], ["t.csv", "--test-file", table]:
        assert "is the input" in run("fit", *files, "--target", "y", "--out", "out", code=2).err
    assert Path(table).read_text() == TABLE
    shutil.copy("out/model.json", "m.svg")
    assert "is the input" in run("draw", "m.svg", "-o", "m.svg", code=2).err


@pytest.mark.parametrize(
    ("option", "message"),
    [
        (("--positive", "c"), "the classes are 'a', 'b'"),
        (("--class-names", "c=d"), "no class 'c'"),
        (("--test-file", "other.csv"), "lacks the columns 'x'"),
    ],
)
def test_mistakes_are_reported_before_the_fit(run, monkeypatch, option, message):
    monkeypatch.delattr(fitting.Learner, "learn")
    Path("t.csv").write_text(TABLE)
    Path("other.csv").write_text(TABLE.replace("x", "z"))
    assert message in run("fit", "t.csv", "--target", "y", *option, code=2).err


def test_free_text_is_not_taken_for_classes_unasked(run):
    Path("t.csv").write_text("x,y\n" + "".join(f"{i % 3},remark {i}\n" for i in range(60)))
    assert "60 different values" in run("fit", "t.csv", "--target", "y", code=2).err
    assert "60 classes" in run("fit", "t.csv", "--target", "y", "--task", "classification").out


def test_only_a_parameter_is_named_as_its_option(run):
    error = run("fit", "criterion/max_depth.csv", "--target", "y", code=2).err
    assert "Can't read criterion/max_depth.csv." in error
    Path("max_depth.csv").write_text("x,y\n1,\n")
    assert "No row of max_depth.csv " in run("steps", "max_depth.csv", "--target", "y", code=2).err
    Path("t.csv").write_text(TABLE)
    error = run("fit", "t.csv", "--target", "y", "--criterion", "a max_depth b", code=2).err
    assert error.startswith("Error: --criterion must be ")
    assert error.endswith(" not 'a max_depth b'.\n")

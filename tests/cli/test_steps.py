"""`cleartree steps`."""

from pathlib import Path

import pytest

import cleartree as ct

ARGUMENTS = ("steps", "fish.csv", "--target", "fish", "--algorithm", "id3")
FISH = "id,no surfacing,flippers,fish\n1,1,1,yes\n2,1,1,yes\n3,1,0,no\n4,0,1,no\n5,0,1,no\n6,0,0,\n"


@pytest.fixture(autouse=True)
def fish(tmp_path):
    (tmp_path / "fish.csv").write_text(FISH)


def test_identifiers_and_blank_targets_are_left_out(run):
    result = run(*ARGUMENTS)
    assert "Gain(no surfacing) = 0.971 - (2/5 × 0.000 + 3/5 × 0.918) = 0.420" in result.out
    assert "Gain(id)" not in result.out
    assert "Left out the column id" in result.err


def test_no_rows_are_held_out(run, gym):
    out = run("steps", gym, "--target", "cancelled", "--levels", 1).out
    assert f"\n{len(ct.read_table(gym)):,} rows: " in out
    assert "Node 1:" not in out


def test_a_chosen_node_in_chinese(run):
    out = run(*ARGUMENTS, "--node", 2, "--lang", "zh").out
    assert "节点 2：no surfacing = 1" in out
    assert "节点 0" not in out


def test_the_format_follows_the_file(run):
    run(*ARGUMENTS, "-o", "steps.html")
    assert Path("steps.html").read_text(encoding="utf-8").startswith("<!doctype html>")
    run(*ARGUMENTS, "-o", "steps.md")
    markdown = run(*ARGUMENTS, "--format", "markdown").out
    assert Path("steps.md").read_text(encoding="utf-8") == markdown


def test_bad_requests_write_nothing(run):
    assert ".html" in run(*ARGUMENTS, "-o", "steps.pdf", code=2).err
    assert "no node 9" in run(*ARGUMENTS, "--node", 9, "-o", "steps.md", code=2).err
    assert "is the input" in run(*ARGUMENTS, "-o", "fish.csv", "--format", "text", code=2).err
    assert [path.read_text() for path in Path().iterdir()] == [FISH]

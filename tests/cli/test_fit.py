import json
import runpy
from pathlib import Path

import pytest

import cleartree as ct
from cleartree.learn.predict import predict
from cleartree.tree.model_file import read_model


def test_the_example_tells_its_story_and_writes_nothing_unasked(run, gym):
    out = run("fit", gym, "--target", "cancelled", "--max-leaves", 7).out
    assert "CART tree for cancelled: 7 leaves" in out
    assert "visits a month <= 3" in out
    assert "held out" in out
    assert not list(Path().iterdir())


def test_the_example_is_what_its_script_makes(gym, tmp_path):
    runpy.run_path(gym.with_name("make_gym_members.py"))["write_workbook"](tmp_path / "new.xlsx")
    assert ct.read_table(tmp_path / "new.xlsx").equals(ct.read_table(gym))


@pytest.mark.parametrize("algorithm", ["cart", "c45", "id3"])
def test_the_summary_describes_the_saved_tree(run, gym, algorithm):
    options = ["--algorithm", algorithm, "--drop", "Branch,joined", "--out", "a/b", "--json"]
    summary = json.loads(run("fit", gym, "--target", "cancelled", *options).out)
    assert summary == json.loads(Path("a/b/summary.json").read_bytes())
    tree = read_model("a/b/model.json").tree
    assert (summary["rows"], summary["test_rows"], tree.weight[0]) == (1500, 300, 1200)
    assert (summary["leaves"], summary["columns_used"]) == (tree.n_leaves, tree.schema.names)
    assert not {"cancelled", "branch"} & set(summary["columns_used"])
    assert (list(summary["columns_left_out"]), summary["positive"]) == (["branch", "joined"], "yes")
    assert list(summary["scores"]["test"]) == [
        "accuracy",
        "precision",
        "recall",
        "f1",
        "auc",
        "baseline",
    ]
    # The saved tree gets as many rows right as the two scores claim between them.
    table, scores = ct.read_table(gym), summary["scores"]
    right = (predict(tree, table[summary["columns_used"]]) == table["cancelled"]).sum()
    assert right == round(1200 * scores["train"]["accuracy"] + 300 * scores["test"]["accuracy"])
    assert scores["test"]["accuracy"] > tree.value[0].max()


def test_regression_and_blank_targets(run, gym):
    out = run("fit", gym, "--target", "age", "--max-depth", 1, "--out", "out").out
    blanks = ct.read_table(gym)["age"].isna().sum()
    assert f"Left out {blanks} rows with a blank target" in out
    assert "plan = student -> 2" in out
    scores = json.loads(Path("out/summary.json").read_bytes())["scores"]
    assert list(scores["test"]) == ["r2", "rmse", "mae", "baseline"]


def test_a_large_tree_shows_its_top_and_show_has_it_all(run, gym):
    out = run("fit", gym, "--target", "cancelled", "--no-prune", "--out", "out").out
    assert "The tree is large: this is the top" in out
    assert len(out[out.index("CART tree") : out.index("The tree is large")].splitlines()) < 100
    shown = run("show", "out/model.json").out
    assert shown.count(" -> ") == read_model("out/model.json").tree.n_leaves
    assert "个叶节点未显示" in run("show", "out/model.json", "--max-depth", 1, "--lang", "zh").out


def test_a_very_wide_tree_is_cut_short(run):
    Path("t.csv").write_text("c,y\n" + "".join(f"v{n},{n % 2}\n" for n in range(300)) * 3)
    out = run("fit", "t.csv", "--target", "y", "--algorithm", "id3", "--test", 0).out
    assert "the first 100 of its 300 branches" in out


def test_a_small_table_gets_training_scores_and_its_text_stays_text(run):
    Path("t.csv").write_text('[red]a,y\n"p\x1b[2Jq",0\n:smile:,1\n')
    out = run("fit", "t.csv", "--target", "y", "--class-names", "0=stays,1=[b]goes").out
    assert r"[red]a = p\x1b[2Jq -> stays" in out
    assert "[red]a = :smile: -> [b]goes" in out
    assert "No rows were held out, as there are under 50" in out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--target", "canceled"], "Did you mean 'cancelled'"),
        (["--task", "regression"], "target of numbers"),
        (["--target", "distance (km)", "--algorithm", "c45"], "Only CART"),
        (["--test", "20"], "--test is a share"),
        (["--validation", "-1"], "--validation is a share"),
        (["--validation", "0.8"], "no rows for training"),
        (["--validation", "0.2", "--no-prune"], "--validation picks the size"),
        (["--test-file", "absent.csv"], "no test file absent.csv"),
        (["--test-file", __file__, "--test", "0.1"], "not both"),
        (["--positive", "maybe"], "the classes are 'no', 'yes'"),
        (["--class-names", "yes=no"], "one name"),
        (["--seed", "-1"], "--seed"),
        (["--max-leaves", "0"], "--max-leaves"),
        (["--criterion", "best"], "--criterion"),
        (["--ccp-alpha", "much"], "--ccp-alpha"),
        (["--ccp-alpha", "0.1", "--algorithm", "c45"], "--ccp-alpha"),
        (["--ccp-alpha", "0.1", "--no-prune"], "not both"),
        (["--class-names", "maybe=x"], "no class 'maybe'"),
        (["--class-names", "no=x,yes"], "--class-names"),
        (["--drop", "cancelled"], "is the target"),
        (["--drop", "agee,brnch"], "mean 'age'? There is no column 'brnch'. Did you mean 'branch'"),
        (["--keep", "brnch"], "Did you mean 'branch'"),
        (["--categorical", "brnch"], "Did you mean 'branch'"),
        (["--order", "brnch=a,b"], "Did you mean 'branch'"),
        (["--order", "plan"], "Write --order like"),
        (["--order", "plan=a,b,a"], "'a' twice"),
        (["--order", "cancelled=no,yes"], "is the target"),
        (["--keep", "age", "--drop", "Age"], "asks to use"),
        (["--skip-rows", "x"], "--skip-rows"),
        (["--out", __file__], "is a file"),
    ],
)
def test_bad_input_gets_one_message_and_no_files(run, gym, options, message):
    result = run("fit", gym, "--target", "cancelled", "--out", "out", *options, code=2)
    assert message in result.err
    assert (result.out, result.err.count("\n")) == ("", 1)
    assert not list(Path().iterdir())


def test_the_hr_table(run, shared):
    options = ["--target", "left", "--out", "out", "--json"]
    summary = json.loads(run("fit", shared / "data/hr.xlsx", *options).out)
    assert summary["scores"]["test"]["accuracy"] >= 0.96
    assert summary["repeats_kept_together"] == 3008

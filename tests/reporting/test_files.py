"""`ct.report`, and the files of `fit --out`."""

import pkgutil
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hand_built import fish

import cleartree as ct
import cleartree.workflow.fit
from cleartree.cli import main

FILES = {"model.json", "report.html", "report.pdf", "summary.json", "tree.png"}


@pytest.fixture
def people():
    rng = np.random.default_rng(0)
    age = rng.integers(20, 60, 300)
    return pd.DataFrame(
        {
            "name": [f"Secret{at:03}" for at in range(300)],
            "friend": [f"Secret{at % 60:03}" for at in range(300)],
            "code": rng.choice(["00731", "00732"], 300),
            "age": age,
            "left": np.where((age < 30) ^ (rng.random(300) < 0.1), "yes", "no"),
        }
    )


def fit(people, folder, *options):
    people.to_csv(folder / "people.csv", index=False)
    arguments = ["fit", folder / "people.csv", "--target", "left", "--max-depth", "1", *options]
    with pytest.raises(SystemExit) as stopped:
        main([*map(str, arguments), "--out", str(folder / "out")])
    return stopped.value.code


def test_no_package_hides_a_public_name():
    assert not {module.name for module in pkgutil.iter_modules(ct.__path__)} & set(ct.__all__)


def test_the_suffix_decides_the_kind_of_report(people, tmp_path):
    X, y = people.drop(columns="left"), people["left"]
    model = ct.CARTClassifier(max_depth=1).fit(X[["age"]], y)
    assert ct.report(model, X, y, tmp_path / "r.PDF").read_bytes().startswith(b"%PDF")
    with pytest.raises(ct.InputError, match=r"must end in \.html or \.pdf"):
        ct.report(model, X, y, tmp_path / "r.docx")
    with pytest.raises(ct.InputError, match="Can't write"):
        ct.report(model, X, y, tmp_path / "absent" / "r.pdf")


def test_the_page_holds_no_value_of_an_untested_column(people, tmp_path):
    assert fit(people, tmp_path, "--keep", "name", "--algorithm", "c45") == 0
    assert {path.name for path in (tmp_path / "out").iterdir()} == FILES
    page = re.sub('base64,[^"]*', "", (tmp_path / "out" / "report.html").read_text("utf-8"))
    assert "60 rows that the tree never learned from" in page
    assert not re.search("Secret|0073|https?:", page)


def test_a_long_list_offers_only_the_categories_that_are_tested(people, tmp_path):
    X, y = people[["name"]], people.index < 2
    model = ct.CARTClassifier(ccp_alpha=0).fit(X, y)
    page = ct.report(model, X, y, tmp_path / "r.html").read_text("utf-8")
    assert set(re.findall(r"Secret\d+", page)) == {"Secret000", "Secret001"}


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
def test_the_pdf_is_one_a4_page_with_the_headline_of_the_html(people, tmp_path):
    assert fit(people, tmp_path, "--lang", "zh") == 0
    pdf = tmp_path / "out" / "report.pdf"
    assert re.search(r"Pages: +1\n.*\(A4\)", subprocess.getoutput(f"pdfinfo '{pdf}'"), re.S)
    text = "".join(subprocess.check_output(["pdftotext", pdf, "-"]).decode().split())
    headline = re.search("<h1>(.*)</h1>", pdf.with_suffix(".html").read_text("utf-8"))[1]
    assert "分群" in headline
    assert headline.replace(" ", "") in text


@pytest.mark.parametrize("blocked", ["model.json", "report.html", "summary.json"])
def test_all_files_or_none(people, tmp_path, blocked, capsys):
    (tmp_path / "out" / blocked).mkdir(parents=True)
    (tmp_path / "out" / "report.pdf").write_text("earlier")
    assert fit(people, tmp_path) == 2
    assert blocked in capsys.readouterr().err
    assert {path.name for path in (tmp_path / "out").iterdir()} == {blocked, "report.pdf"}
    assert (tmp_path / "out" / "report.pdf").read_text() == "earlier"


def test_a_process_of_its_own_writes_the_same_files_without_the_compiler(people, tmp_path):
    assert fit(people, tmp_path) == 0
    command = [sys.executable, "-X", "importtime", "-m", "cleartree", "fit", "people.csv"]
    command += ["--target", "left", "--max-depth", "1", "--out", "own"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    for name in FILES:
        assert (tmp_path / "own" / name).read_bytes() == (tmp_path / "out" / name).read_bytes()
    assert b"numba" in done.stderr
    assert b"scipy.linalg" not in done.stderr


def test_a_tree_without_counts_has_a_report(tmp_path):
    model = replace(fish(), tree=replace(fish().tree, counted=False))
    X = pd.DataFrame({"no surfacing": [1, 1, 0], "flippers": [1, 0, 1]})
    for name in ("r.pdf", "r.html"):
        written = ct.report(model, X, ["yes", "no", "no"], tmp_path / name)
    assert "learned from" not in written.read_text("utf-8")

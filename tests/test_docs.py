"""Every page of the manual, run from top to bottom. docs/architecture.md has the conventions."""

import ast
import re
import shlex
import shutil
from pathlib import Path

import matplotlib
import pytest
from matplotlib import pyplot
from typer.main import get_command

import cleartree as ct
from cleartree.cli import app

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^(<!-- not run.*?-->\n+)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)
OPTIONS = {
    name: {flag for option in command.params for flag in option.opts if flag.startswith("-")}
    for name, command in get_command(app).commands.items()
}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(*pages):
    return "\n".join((ROOT / page).read_text(encoding="utf-8") for page in pages)


def commands_in(block):
    """The arguments of each `cleartree` command. Installers and other programs are left out."""
    for command in re.split(r"\n|&&", block.replace("\\\n", " ")):
        if re.match(r"\s*(\S*/)?cleartree \w", command):
            yield shlex.split(command, comments=True)[1:]


def squeezed(text):
    return " ".join(text.split())


@each_page
def test_the_examples_run_and_print_what_is_shown(page, run, capsys):
    matplotlib.use("agg")
    shutil.copytree(ROOT / "examples", "examples")
    scope, printed = {"__name__": "__main__"}, None
    for marked, language, block in BLOCK.findall(text_of(page)):
        runs = not marked and "://" not in block  # An address is of the reader's own server.
        if language == "python":
            program, printed = ast.parse(block), None
            if runs:
                exec(compile(program, page.name, "exec"), scope)
                printed = capsys.readouterr().out
        elif language in ("sh", "bash"):
            if commands := list(commands_in(block)):
                printed = "".join(run(*command).out for command in commands) if runs else None
        elif language == "text" and not marked and printed is not None:
            for excerpt in re.split(r"^\.\.\.$", block, flags=re.MULTILINE):
                assert squeezed(excerpt) in squeezed(printed), printed
        elif language == "json":
            Path("shown.json").write_text(block, encoding="utf-8")
            if "cleartree-model" in block:
                ct.load("shown.json")
    pyplot.close("all")


@each_page
def test_commands_have_the_options_that_are_shown(page):
    for _, _, block in BLOCK.findall(text_of(page)):
        for name, rest in re.findall(r"^cleartree ([a-z]+) (.*)", block, re.MULTILINE):
            assert set(re.findall(r"--[a-z-]+", rest)) <= OPTIONS[name]


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_public_name_parameter_and_option_is_in_the_manual():
    estimators = [ct.CARTClassifier(), ct.CARTRegressor(), ct.C45Classifier(), ct.ID3Classifier()]
    parameters = [name for estimator in estimators for name in estimator.get_params()]
    words = set(re.findall(r"[\w-]+", text_of(*PAGES)))
    assert not set(ct.__all__).union(parameters, *OPTIONS.values()) - words

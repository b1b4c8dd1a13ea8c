"""`cleartree draw`, and the files that it writes."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import cleartree as ct
from cleartree.cli import main
from cleartree.plot.paint import scene_bytes
from cleartree.plot.scene import Scene


@pytest.fixture
def draw(awkward, tmp_path, capsys):
    ct.save(awkward, tmp_path / "model.json")

    def draw(name, *options, code=0):
        with pytest.raises(SystemExit) as stopped:
            main(["draw", str(tmp_path / "model.json"), "-o", str(tmp_path / name), *options])
        error = capsys.readouterr().err
        assert stopped.value.code == code, error
        return error if code else (tmp_path / name).read_bytes()

    return draw


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_a_file_is_of_its_kind_and_the_same_each_time(draw, name, start):
    content = draw(name, "--lang", "zh")
    assert content.startswith(start)
    assert content == draw(name, "--lang", "zh")


def test_an_svg_is_well_formed_and_needs_no_font(draw):
    picture = ElementTree.fromstring(draw("a.svg", "--layout", "tree"))
    tags = {element.tag.rpartition("}")[2] for element in picture.iter()}
    assert "path" in tags
    assert not tags & {"text", "script", "b"}


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_a_pdf_is_small_and_can_be_searched(draw):
    content = draw("a.pdf", "--title", "满意度 ≤ 0.11 in the office")
    read = subprocess.run(["pdftotext", "-", "-"], input=content, capture_output=True, check=True)
    words = "".join(read.stdout.decode().split())
    assert "满意度≤0.11intheoffice" in words
    assert "Łódź" in words
    assert len(content) < 100_000


def test_a_png_too_large_to_read_is_refused():
    with pytest.raises(ct.InputError, match="use SVG or PDF"):
        scene_bytes(Scene(14_000, 14_000), "png")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.jpg"], ".png, .svg or .pdf"),
        (["nowhere/a.png"], "Can't write"),
        (["a.png", "--positive", "maybe"], "positive class"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(draw, tmp_path, arguments, cause):
    assert cause in draw(*arguments, code=2)
    assert [path.name for path in tmp_path.iterdir()] == ["model.json"]

"""The report's files."""

import os
from pathlib import Path
from typing import Any

from cleartree.atomic import replacing
from cleartree.draw.compose import whole_scene
from cleartree.draw.paint import figure_bytes, new_figure, paint_in
from cleartree.errors import InputError
from cleartree.explain.wording import Names, check_language
from cleartree.report.findings import findings_of
from cleartree.report.page.content import Content, content_of
from cleartree.report.page.html import Picture, html_bytes
from cleartree.report.page.pdf import pdf_bytes
from cleartree.tree.model import Fitted, Model


def report(
    model: Model | Fitted,
    X: Any,
    y: Any,
    path: str | os.PathLike[str],
    *,
    positive: Any = None,
    class_names: Names = None,
    lang: str = "en",
) -> Path:
    """Write a report on a fitted model, scored on these rows, and return its path.

    A name that ends in .pdf gives one A4 page. One that ends in .html adds the whole tree, all
    rules and a form. Give rows that the model did not learn from: the report can't be sure of
    that, and says so. `positive` is the class of interest, by default the rarer of two.
    """
    check_language(lang)
    kind = Path(path).suffix.lower()
    if kind not in (".html", ".htm", ".pdf"):
        raise InputError(f"Can't write a report to {path}: the name must end in .html or .pdf.")
    findings = findings_of(model, X, y, positive=positive, class_names=class_names)
    content = content_of(findings, lang)
    data = pdf_bytes(content) if kind == ".pdf" else html_bytes(content, _picture(content))
    with replacing(path) as draft:
        draft.write_bytes(data)
    return Path(path)


def report_files(content: Content) -> dict[str, bytes]:
    """Both forms of the report and the picture, by file name."""
    picture = _picture(content)
    return {
        "report.html": html_bytes(content, picture),
        "report.pdf": pdf_bytes(content),
        "tree.png": picture.png,
    }


def _picture(content: Content) -> Picture:
    scene = whole_scene(
        content.subject, "table", title=content.tree_title, held_out=content.held_out
    )
    figure = new_figure(scene.width, scene.height)
    paint_in(figure, scene)
    return Picture(figure_bytes(figure, "png"), scene.width)

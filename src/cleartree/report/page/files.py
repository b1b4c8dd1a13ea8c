"""The report's files."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from cleartree.atomic import replacing
from cleartree.draw.compose import whole_scene
from cleartree.errors import InputError
from cleartree.explain.wording import Names, check_language
from cleartree.report.findings import findings_of
from cleartree.report.page.content import Content, content_of
from cleartree.report.page.html import Picture, html_bytes
from cleartree.report.page.painting import Painter, paint_here, scene_bytes
from cleartree.report.page.pdf import page_scene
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
    if kind == ".pdf":
        data = scene_bytes(page_scene(content), "pdf")
    else:
        data = html_bytes(content, _picture(content, paint_here))
    with replacing(path) as draft:
        draft.write_bytes(data)
    return Path(path)


def report_files(content: Content, painter: Painter = paint_here) -> dict[str, bytes]:
    """Both forms of the report and the picture, by file name."""
    picture, pdf = _picture(content, painter), painter(page_scene(content), "pdf")
    html = html_bytes(content, picture)
    return {"report.html": html, "report.pdf": pdf(), "tree.png": picture.png()}


def _picture(content: Content, painter: Painter) -> Picture:
    subject, title = content.subject, content.tree_title
    scene = whole_scene(
        subject, "table", title=title, held_out=content.held_out, keep=content.listed
    )
    return Picture(cache(painter(scene, "png")), scene.width)

"""The report's files."""

from functools import cache

from cleartree.reporting.content import Content, content_of
from cleartree.reporting.findings import Findings
from cleartree.reporting.html import Picture, html_bytes
from cleartree.reporting.painting import Painter, paint_here, scene_bytes
from cleartree.reporting.pdf import page_scene


def report_file(findings: Findings, suffix: str, lang: str) -> bytes:
    """The report as a PDF if `suffix` is ".pdf", or else as HTML."""
    content = content_of(findings, lang)
    if suffix == ".pdf":
        return scene_bytes(page_scene(content), "pdf")
    return html_bytes(content, _picture(content, paint_here))


def report_files(findings: Findings, lang: str, painter: Painter | None) -> dict[str, bytes]:
    """Both forms of the report and the picture, by file name."""
    content, painter = content_of(findings, lang), painter or paint_here
    picture, pdf = _picture(content, painter), painter(page_scene(content), "pdf")
    html = html_bytes(content, picture)
    return {"report.html": html, "report.pdf": pdf(), "tree.png": picture.png()}


def _picture(content: Content, painter: Painter) -> Picture:
    scene = content.drawing.whole(content.tree_title)
    return Picture(cache(painter(scene, "png")), scene.width)

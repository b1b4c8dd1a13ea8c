"""The report's files."""

from functools import cache

from cleartree.reporting.content import content_of
from cleartree.reporting.findings import Findings
from cleartree.reporting.html import html_bytes
from cleartree.reporting.painting import Painter, paint_here, scene_bytes
from cleartree.reporting.pdf import page_scene


def report_file(findings: Findings, suffix: str, lang: str) -> bytes:
    """The report as a PDF if `suffix` is ".pdf", or else as HTML."""
    content = content_of(findings, lang)
    if suffix == ".pdf":
        return scene_bytes(page_scene(content), "pdf")
    picture = content.drawing.whole(content.tree_title)
    return html_bytes(content, picture, paint_here(picture, "png"))


def report_files(findings: Findings, lang: str, painter: Painter | None) -> dict[str, bytes]:
    """Both forms of the report and the picture, by file name."""
    content, painter = content_of(findings, lang), painter or paint_here
    picture = content.drawing.whole(content.tree_title)
    png, pdf = cache(painter(picture, "png")), painter(page_scene(content), "pdf")
    html = html_bytes(content, picture, png)
    return {"report.html": html, "report.pdf": pdf(), "tree.png": png()}

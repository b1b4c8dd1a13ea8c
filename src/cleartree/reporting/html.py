"""The report as one HTML file, which needs nothing else and can ask for nothing else."""

import json
from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256
from html import escape
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from cleartree.plot import colours
from cleartree.plot.display import TreeDisplay, widest
from cleartree.plot.scene import Scene
from cleartree.reporting.content import Content, capital, score_name
from cleartree.reporting.details import all_rules, confusion_of, curve_of, importances_of
from cleartree.reporting.headline import brief
from cleartree.reporting.score_tables import meaning_lines, score_table
from cleartree.reporting.tree_data import bar_length, fields_and_nodes, first_open
from cleartree.reporting.web_font import with_chinese_font
from cleartree.text import say
from cleartree.tree.tree import CLASS_TIE

FIRST_RULES = 25
_SCRIPTS = ("walk.js", "outline.js", "form.js", "rules.js", "start.js")


def html_bytes(content: Content, picture: Scene, png: Callable[[], bytes]) -> bytes:
    """`png` waits until `picture` is painted."""
    display, findings, lang = content.display, content.findings, content.display.lang
    fields, nodes = fields_and_nodes(content)
    script = "\n".join(['"use strict";', *map(_asset, _SCRIPTS)])
    tree, curve_score = display.tree, score_name("accuracy" if display.classes else "r2", lang)
    if display.has_weights:
        curve_score = say("weighted score", lang, score=curve_score)
    remarks = display.weight_notes()
    if len(nodes) < len(tree.nodes):
        remarks.append(say("nodes left out", lang, shown=len(nodes), count=len(tree.nodes)))
    parts = {say(part, lang): scored for part, scored in findings.scores.items()}
    by_class = display.classes and display.positive is None
    page = rendered(
        "report.html.jinja",
        lang,
        content=content,
        part=say(findings.part, lang),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        picture=b64encode(png()).decode(),
        picture_width=round(picture.width),
        fields=fields,
        nodes=nodes,
        data=_script_data(display, nodes),
        rate_heading=say("share right", lang) if by_class else display.figure_heading(brief),
        remarks=remarks,
        answer_width=round(min(max(widest(display.classes, 1.0) * 1.15, 4.5), 14), 1),
        base=None if display.palette.measure is None else bar_length(display, display.palette.base),
        rules=all_rules(display, nodes),
        first_rules=FIRST_RULES,
        routes=display.route_notes(),
        scores=score_table(parts, lang, intervals=findings.part != "train"),
        score_meaning=meaning_lines(findings.scored, lang),
        confusion=confusion_of(findings.scored, lang),
        importances=importances_of(display),
        curve=curve_of(display),
        curve_score=curve_score,
    )
    return page.encode("utf-8", "backslashreplace")


def rendered(template: str, lang: str, **values: Any) -> str:
    """A page from a template in `assets`, with the style sheet and any font that it needs."""
    jinja = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    jinja.filters["capital"] = capital
    page = jinja.from_string(_asset(template)).render(
        lang=lang,
        say=lambda key, **gaps: say(key, lang, **gaps),
        colours=colours,
        style=_asset("report.css"),
        **values,
    )
    return with_chinese_font(page)


def framed(page: str) -> str:
    """A page for a notebook. In a frame, its styles and scripts can't reach the notebook's."""
    looks = 'title="cleartree" style="width: 100%; height: 900px; border: 0"'
    return f'<iframe {looks} sandbox="allow-scripts" srcdoc="{escape(page)}"></iframe>'


def _asset(name: str) -> str:
    return files("cleartree.reporting").joinpath("assets", name).read_text("utf-8")


def _script_data(display: TreeDisplay, nodes: dict[int, dict[str, Any]]) -> str:
    """JSON with no `<`, so that no text in it can end its element."""
    keys = ("blank", "other", "stopped", "unread", "spread", "beyond", "segment", "predicts")
    words = {key: say(key, display.lang) for key in keys}
    data = {
        "nodes": list(nodes.values()),
        "open": first_open(display, nodes),
        "classes": display.classes,
        "counted": display.tree.counted,
        "tie": CLASS_TIE,
        "firstRules": FIRST_RULES,
        "words": words | {"share": display.rate_text("{}")},
    }
    text = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.replace("<", "\\u003c")

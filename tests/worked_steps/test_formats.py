"""The steps as text, Markdown and HTML, and the tutorial that uses them."""

import re
from html.parser import HTMLParser

import pandas as pd
import pytest
from markdown_it import MarkdownIt
from random_tables import random_table

import cleartree as ct

NAMES = ['it\'s "x"', r"a\b", "R&D", "<5", "</script>", "cost_$_in_$", "a|b", "*x*", "```", "1. a"]
OUR_TAGS = "div style h1 h2 h3 p ul li table thead tbody tr th td span sub pre code strong br"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, _):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_text_stays_text(lang):
    X, y = pd.DataFrame({"<b>[x](y)\x1b": NAMES}), ["<i>", "_no_"] * 5
    lesson = ct.steps(ct.ID3Classifier().fit(X, y), X, y, lang=lang)
    assert "\x1b" not in str(lesson)
    for html in (lesson._repr_html_(), MarkdownIt().enable("table").render(lesson.to_markdown())):
        page = Page(html)
        assert {"table"} < page.tags <= set(OUR_TAGS.split())
        assert {rf"<b>[x](y)\x1b = {name}" for name in NAMES} | set(y) <= set(page.texts)


@pytest.mark.parametrize("model", [ct.C45Classifier(), ct.CARTClassifier(), ct.CARTRegressor()])
def test_chinese_has_no_english_sentence(model):
    X, y, _ = random_table(1, blanks=0.1, classes=None if "Regressor" in str(model) else 2)
    text = str(ct.steps(model.fit(X, y), X, y, lang="zh"))
    assert not re.search(r"[a-z]{2,} [a-z]{2,} [a-z]{2,}", text)
    assert "节点 0" in text


def test_names_and_stacked_fractions():
    X, y = [[1], [1], [0]], [1, 1, 0]
    model = ct.ID3Classifier().fit(X, y)
    lesson = ct.steps(model, X, y, class_names=["stays", "leaves"], feature_names=["late"])
    assert "3 rows: 1 of class stays, 2 of class leaves." in str(lesson)
    assert "Gain(late) = 0.918 - (1/3 × 0.000 + 2/3 × 0.000) = 0.918" in str(lesson)
    assert lesson.to_html().startswith("<!doctype html>")
    assert '<span class="fraction"><span>1</span>' in lesson.to_html()

import re
from string import Formatter

from cleartree.io.notes import NoteKind
from cleartree.text.phrases import PHRASES


def test_both_languages_have_the_same_gaps():
    for key, pair in PHRASES.items():
        english, chinese = ({gap for _, gap, _, _ in Formatter().parse(t) if gap} for t in pair)
        assert english == chinese, key
        assert all(pair) or key == "space"


def test_the_chinese_has_no_english_but_names():
    names = r"{.*?}|`.*?`|--[\w-]+( \w+)?|JavaScript|Parquet|alpha|max_features"
    for key, (_, chinese) in PHRASES.items():
        assert not re.search("[a-z]{4}", re.sub(names, "", chinese)), key


def test_every_kind_of_note_on_a_file_has_a_phrase():
    keys = {key for key in PHRASES if key.startswith("file: ")}
    assert keys == {f"file: {kind.name.lower()}" for kind in NoteKind}

"""A note from the reader or the writer, as a sentence."""

from cleartree.data.names import quoted
from cleartree.io.notes import Note
from cleartree.text import counted, say

_MOST_SHOWN = 6


def note_text(note: Note, lang: str = "en") -> str:
    """One sentence, in English ("en") or Chinese ("zh")."""
    comma = say("comma", lang)

    def series(words: list[str]) -> str:
        return comma.join(words[:_MOST_SHOWN] + ["…"] * (len(words) > _MOST_SHOWN))

    values = [quoted(value) for value in note.values[: _MOST_SHOWN + 2]]
    numbers = series([str(line) for line in note.lines[: _MOST_SHOWN + 1]])
    lines = say("line" if note.count == 1 else "lines", lang, lines=numbers)
    if note.file is not None:
        lines = f"{note.file}{comma}{lines}" + "; …" * (note.count > len(note.lines))
    return say(
        f"file: {note.kind.name.lower()}",
        lang,
        column=quoted(note.column),
        values=series(values),
        first=series(values[:1]),
        bare="".join(note.values[:1]),
        rest=series(values[1:]),
        rows=counted(note.count, "row", lang),
        cells=counted(note.count, "cell", lang),
        lines=lines,
        line=numbers,
    )

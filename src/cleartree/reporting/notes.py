"""What a reader of the scores should know about the data, ready to word in either language."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from cleartree.io.notes import Note
from cleartree.text import counted, plain, say
from cleartree.text.file_notes import note_text
from cleartree.text.phrases import PHRASES

_WARNINGS = ("gives away", "seen in training")


@dataclass(frozen=True)
class DataNote:
    kind: str
    """A key of `PHRASES`; or "file", for the reader's `note`."""
    facts: dict[str, Any] = field(default_factory=dict)

    @property
    def is_warning(self) -> bool:
        """Whether it puts the scores in doubt, and so belongs at the top."""
        return self.kind in _WARNINGS

    @property
    def is_on_reading(self) -> bool:
        """Whether it tells how the table was read, or what was left out of it."""
        return self.kind in ("file", "blank target", "left out", "identifier")

    def text(self, lang: str = "en", *, advice: bool = False) -> str:
        """One line of plain text. `advice` adds the command-line option that applies, if any."""
        if self.kind == "file":
            return plain(note_text(self.facts["note"], lang))
        parts = {
            name: fact.text(lang) if isinstance(fact, DataNote) else fact
            for name, fact in self.facts.items()
        }
        if "rows" in parts:
            parts["rows"] = counted(self.facts["rows"], "row", lang)
        text = plain(say(self.kind, lang, **parts))
        option = f"{self.kind}: advice"
        return text + say(option, lang) if advice and option in PHRASES else text


def file_notes(notes: Iterable[Note]) -> list[DataNote]:
    return [DataNote("file", {"note": note}) for note in notes]

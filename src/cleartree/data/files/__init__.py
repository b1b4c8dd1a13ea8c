"""Reading tables from files, and writing them back with predictions."""

from cleartree.data.files.notes import Note, NoteKind
from cleartree.data.files.options import ReadOptions
from cleartree.data.files.read import read_source, read_table
from cleartree.data.files.source import Source
from cleartree.data.files.write import write_predictions

__all__ = [
    "Note",
    "NoteKind",
    "ReadOptions",
    "Source",
    "read_source",
    "read_table",
    "write_predictions",
]

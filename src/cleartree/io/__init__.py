"""Reading tables from files, and writing them back with predictions."""

from cleartree.io.notes import Note, NoteKind
from cleartree.io.options import ReadOptions
from cleartree.io.read import read_source, read_table
from cleartree.io.source import Source

__all__ = ["Note", "NoteKind", "ReadOptions", "Source", "read_source", "read_table"]

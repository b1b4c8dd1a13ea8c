"""The sizes at which the work changes method. None of them depends on the machine."""

from dataclasses import dataclass


@dataclass(slots=True)
class Tuning:
    """Tests lower these, so that a small table takes the paths of a large one."""

    large_cells: int = 50_000_000
    """A table of more rows x columns may be in partitions, so it gets only the methods that work
    there. Of all these sizes, only this one changes a tree or a score."""
    large_bytes: int = 512 * 2**20
    """Files that unpack to more are read in pieces, if Dask is there to run them."""
    text_piece_bytes: int = 32 * 2**20
    parquet_piece_bytes: int = 48 * 2**20
    most_spellings: int = 50_000
    """In a text column with more distinct texts, spellings are merged only within a piece."""


TUNING = Tuning()

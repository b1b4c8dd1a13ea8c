"""One file or many as a table in partitions, each of which is a `Source`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from cleartree.data.partitions import Partitions, batches
from cleartree.errors import InputError, NoRowsError
from cleartree.io.cells import Wanted
from cleartree.io.errors import reading
from cleartree.io.formats import read_file
from cleartree.io.grids import from_grid
from cleartree.io.many.listing import Listing
from cleartree.io.many.parquet import parquet_pieces, read_parquet_pieces
from cleartree.io.many.sampling import typed_pieces
from cleartree.io.many.text import read_text, text_pieces
from cleartree.io.notes import Note, NoteKind
from cleartree.io.options import ReadOptions
from cleartree.io.source import Source
from cleartree.tree.schema import Column
from cleartree.tuning import TUNING


@contextmanager
def open_files(
    listing: Listing,
    options: ReadOptions,
    model: Sequence[Column] = (),
    runner: type[Partitions] = Partitions,
) -> Iterator[Partitions]:
    """The files' rows in order: each piece is a `Source` with some rows, or None.

    There is one piece, unless the files are large and the `runner` is lazy. `model` is as the
    `columns` of `read_source`.
    """
    wanted = Wanted(options, model)
    if not (runner.lazy and listing.is_big_on_disk):
        yield runner.from_values([listing]).map(_read_whole, wanted)
        return
    size = TUNING.parquet_piece_bytes if listing.is_parquet else TUNING.text_piece_bytes
    with runner.scratch_folder() as folder:
        # Small files go together, since every pass has a cost for each partition.
        groups = batches(_pieces(listing, wanted, size, runner, folder), lambda one: one.size, size)
        if listing.is_parquet:
            sources = runner.from_values(groups).map(read_parquet_pieces, wanted, listing.name)
        else:
            grids = runner.from_values(groups).map(read_text, wanted)
            sources = typed_pieces(grids, wanted, listing.name)
        sources = sources.map(_noting_skipped, each=[listing.skipped] + [[]] * (len(groups) - 1))
        ends = [dict.fromkeys([own[0].member.name, own[-1].member.name]) for own in groups]
        yield replace(sources, names=[" … ".join(names) for names in ends])


def _read_whole(listing: Listing, wanted: Wanted) -> Source | None:
    first, *others = listing.members
    if listing.is_one_file:
        return read_file(first.path, str(listing.paths[0]), wanted)
    if not others and first.format == "other":
        return _noting_skipped(read_file(first.path, first.name, wanted), listing.skipped)
    pieces, source = _pieces(listing, wanted, sys.maxsize, Partitions, None), None
    if listing.is_parquet:
        source = read_parquet_pieces(pieces, wanted, listing.name, whole=True)
    elif grid := read_text(pieces, wanted):
        with reading(listing.name):
            source = replace(from_grid(grid, wanted), name=listing.name)
    if source is None:
        raise NoRowsError(f"There are no rows in {listing.name}.")
    return _noting_skipped(source, listing.skipped)


def _pieces(
    listing: Listing, wanted: Wanted, size: int, runner: type[Partitions], folder: Path | None
) -> list[Any]:
    members = [member for member in listing.members if member.path.stat().st_size]
    formats = {member.format: member.name for member in members[::-1]}
    if "other" in formats:
        raise InputError(
            f"Only CSV and Parquet files can be joined; {formats['other']} is neither."
        )
    if len(formats) > 1:
        raise InputError(
            f"{formats['parquet']} is a Parquet file, but {formats['text']} is not. Give files of "
            "one kind, as with a pattern such as '*.parquet'."
        )
    cut = parquet_pieces if listing.is_parquet else text_pieces
    if not (pieces := cut(members, wanted, size, runner, folder)):
        raise NoRowsError(f"There are no rows in {listing.name}.")
    return pieces


def _noting_skipped(source: Source | None, files: list[str]) -> Source | None:
    if source is None or not files:
        return source
    return replace(source, notes=[Note(NoteKind.OTHER_FILES, values=tuple(files)), *source.notes])

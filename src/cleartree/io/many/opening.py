"""Files as partitions, each of which gives a `Source` that is typed like all the others."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from cleartree.data.partitions import Partitions, batches
from cleartree.distributed.partitions import DaskPartitions
from cleartree.distributed.scheduler import has_cluster, scratch_folder
from cleartree.errors import InputError
from cleartree.io import Note, NoteKind, ReadOptions, Source, read_source
from cleartree.io.cells import Wanted
from cleartree.io.columns import with_roles
from cleartree.io.many import parquet
from cleartree.io.many.agreement import shared_names
from cleartree.io.many.cells import join_cells, parse_plain
from cleartree.io.many.joint_types import Contents, joint_types, typed_source
from cleartree.io.many.listing import PACKING, Listing, Member, format_of, is_packed
from cleartree.io.many.text import (
    TextPiece,
    read_cells,
    shared_encoding,
    text_pieces,
    unpacked,
)
from cleartree.io.options import option
from cleartree.io.placeholders import placeholder_notes
from cleartree.io.spellings import Untyped
from cleartree.tree.schema import Column, Kind

TEXT_PIECE = 32 * 2**20
PARQUET_PIECE = 48 * 2**20
_SEARCHED_CELLS = 1_000_000
_OVERSIZE = 3
"""A row group of so many pieces' bytes is cut up first."""


@dataclass(frozen=True)
class OpenFiles:
    name: str
    sources: Partitions
    sizes: list[int]
    """The rows of each."""
    columns: list[str]
    notes: list[Note]
    stored_types: list[Any] | None = None
    """Arrow's types for the files' own cells, where they are written as Parquet."""

    def head(self, rows: int) -> pd.DataFrame:
        wanted = []
        for size in self.sizes:
            if rows > 0:
                wanted.append(min(size, rows))
            rows -= size
        first = self.sources.pick(range(len(wanted)))
        return pd.concat(first.map(_first_rows, each=wanted).compute(), ignore_index=True)


@contextmanager
def open_files(
    listing: Listing,
    options: ReadOptions,
    model: Sequence[Column] = (),
    runner: type[Partitions] = Partitions,
) -> Iterator[Partitions]:
    """The files' rows in order, each piece a `Source` or None. `model` is as for `read_source`."""
    if not (runner.lazy and listing.is_large):
        yield runner.from_values([listing]).map(_read_whole, options, model)
        return
    with open_pieces(listing, options, model) as files:
        notes = [files.notes] + [[]] * (len(files.sizes) - 1)
        yield files.sources.map(_with_notes, each=notes)


def _with_notes(source: Source, notes: list[Note]) -> Source:
    return replace(source, notes=notes)


def _read_whole(listing: Listing, options: ReadOptions, model: Sequence[Column]) -> Source:
    if [member.name for member in listing.members] == [listing.name]:
        return read_source(listing.members[0].path, options, columns=model)
    with open_pieces(listing, options, model) as files:
        parts = files.sources.compute()
    rows = [(part, row) for part in parts for row in range(len(part.table))]
    return Source(
        pd.concat([part.table for part in parts], ignore_index=True),
        listing.name,
        None,
        lambda row: rows[row][0].line(rows[row][1]),
        list,
        files.notes,
        file=lambda row: rows[row][0].file(rows[row][1]),
    )


@contextmanager
def open_pieces(
    listing: Listing, options: ReadOptions, model: Sequence[Column] = (), *, to_write: bool = False
) -> Iterator[OpenFiles]:
    """`model` is as for `read_source`. Files opened `to_write` have their own cells too."""
    members = [member for member in listing.members if member.path.stat().st_size]
    if not members:
        raise _no_rows(listing)
    formats = {format_of(member.path): member.name for member in members[::-1]}
    if "other" in formats and (len(members) > 1 or to_write):
        raise InputError(f"Only CSV and Parquet are read in pieces; {formats['other']} is neither.")
    if len(formats) > 1:
        raise InputError(
            f"{formats['parquet']} is a Parquet file, but {formats['text']} is not. Give files of "
            "one kind, as with a pattern such as '*.parquet'."
        )
    listing = replace(listing, members=members)
    with ExitStack() as stack:
        if "other" in formats:
            files = _whole(read_source(members[0].path, options, columns=model))
        else:
            opener = _open_parquet if "parquet" in formats else _open_text
            files = opener(listing, options, model, to_write, stack)
            if "text" in formats and not (model or to_write):
                files = _with_placeholders(files)
        skipped = [Note(NoteKind.OTHER_FILES, values=tuple(listing.skipped))]
        yield replace(files, notes=skipped * bool(listing.skipped) + files.notes)


def _whole(source: Source) -> OpenFiles:
    piece = replace(source, cells=list)
    sources = DaskPartitions.from_values([piece], [source.name])
    return OpenFiles(source.name, sources, [len(source.table)], list(source.table), source.notes)


def _open_parquet(
    listing: Listing,
    options: ReadOptions,
    model: Sequence[Column],
    to_write: bool,
    stack: ExitStack,
) -> OpenFiles:
    found = _each(listing.members).map(parquet.parquet_file, PARQUET_PIECE).compute()
    if not (files := [file for file in found if file.pieces]):
        raise _no_rows(listing)
    schema, placings = parquet.joint_schema(files, options)
    roles = with_roles([Untyped(name, None) for name in schema.names], options, model)
    jobs: list[tuple[parquet.ParquetPiece, parquet.Placing, int]] = []
    folder = None
    for file, placing in zip(files, placings, strict=True):
        for piece in file.pieces:
            pieces = [piece]
            if piece.size > _OVERSIZE * PARQUET_PIECE and not has_cluster():
                folder = folder or stack.enter_context(scratch_folder())
                alone = DaskPartitions.from_values(pieces, [file.member.name])
                [pieces] = alone.map(parquet.in_smaller_pieces, PARQUET_PIECE, folder).compute()
            jobs += [(one, placing, number) for number, one in enumerate(pieces, len(jobs))]
    stored = DaskPartitions.from_values(jobs, [placing.file for _, placing, _ in jobs])
    stored = stored.map(parquet.read_stored, schema, options)
    groups = batches(range(len(jobs)), lambda at: jobs[at][0].size, PARQUET_PIECE)
    sources = _grouped(stored, parquet.join_stored, groups)
    sources = sources.map(parquet.stored_source, options, model, to_write)
    rows = [
        piece.rows - sum(0 < row - piece.rows_before <= piece.rows for row in {*options.skip_rows})
        for piece, _, _ in jobs
    ]
    sizes = [sum(rows[at] for at in group) for group in groups]
    return OpenFiles(listing.name, sources, sizes, [role.name for role in roles], [], schema.types)


def _open_text(
    listing: Listing,
    options: ReadOptions,
    model: Sequence[Column],
    to_write: bool,
    stack: ExitStack,
) -> OpenFiles:
    wanted = Wanted(options, tuple(column.name for column in model))
    shared = None if options.encoding else shared_encoding(listing.members)
    pieces = _text_pieces(listing, wanted, shared, stack)
    groups = batches(range(len(pieces)), lambda at: pieces[at].size, TEXT_PIECE)
    names, alone = [piece.member.name for piece in pieces], {g[0] for g in groups if len(g) == 1}

    as_text = [column.name for column in model if column.kind is not Kind.NUMBER]
    as_text += options.categorical
    while True:
        with ExitStack() as parsed:
            jobs = [(piece, at, at in alone and not to_write) for at, piece in enumerate(pieces)]
            raw = DaskPartitions.from_values(jobs, names)
            cells = _grouped(raw.map(read_cells, wanted, shared, as_text), join_cells, groups)
            cells = cells.map(parse_plain, options.decimal or ".,", as_text, to_write)
            if not to_write:  # Text that stays text is as quickly parsed again as it is stored.
                cells = parsed.enter_context(cells.kept())
            contents = cells.map(Contents.of_cells).fold(Contents.merged)
            if not contents.columns:
                raise _no_rows(listing)
            types = joint_types(contents, options, model, pieces[0].delimiter)
            # Rarely, what was parsed as numbers in one piece proves to be text in another.
            mistaken = [
                name
                for name, column in types.columns.items()
                if contents.columns[name].parsed and column.role.categorical
            ]
            if mistaken:
                as_text, alone = as_text + mistaken, set()
                continue
            filled = [place for place, size in enumerate(contents.sizes) if size]
            sources = cells.pick(filled).map(typed_source, types)
            return OpenFiles(
                listing.name,
                sources if to_write else stack.enter_context(sources.kept()),
                [contents.sizes[place] for place in filled],
                [column.role.name for column in types.columns.values()],
                merged_notes(contents.notes) + types.notes,
                [column.stored_type for column in types.columns.values()] if to_write else None,
            )


def _text_pieces(
    listing: Listing, wanted: Wanted, shared: str | None, stack: ExitStack
) -> list[TextPiece]:
    members = listing.members
    large = [one for one in members if one.path.stat().st_size * PACKING > 2 * TEXT_PIECE]
    if not has_cluster() and (packed := [one for one in large if is_packed(one.path)]):
        copies = _each(packed).map(unpacked, stack.enter_context(scratch_folder())).compute()
        by_name = {copy.name: copy for copy in copies}
        members = [by_name.get(member.name, member) for member in members]
    [first] = _each(members[:1]).map(text_pieces, wanted, shared, TEXT_PIECE, None).compute()
    like = first[0] if first else None
    others = _each(members[1:]).map(text_pieces, wanted, shared, TEXT_PIECE, like).compute()
    if not (files := [own for own in (first, *others) if own]):
        raise _no_rows(listing)
    spellings = shared_names({own[0].member.name: own[0].names for own in files})
    return [piece.spelled(spellings[piece.member.name]) for own in files for piece in own]


def _with_placeholders(files: OpenFiles) -> OpenFiles:
    head = files.head(_SEARCHED_CELLS // len(files.columns))
    numbers = {name: cells.to_numpy() for name, cells in head.select_dtypes("number").items()}
    return replace(files, notes=files.notes + placeholder_notes(numbers))


def _grouped(
    pieces: Partitions, merge: Callable[[list[Any]], Any], groups: list[list[int]]
) -> Partitions:
    """Small files go together, since every pass has a cost for each partition."""
    ends = [(pieces.names[group[0]], pieces.names[group[-1]]) for group in groups]
    names = [first if first == last else f"{first} … {last}" for first, last in ends]
    return replace(pieces.join(merge, groups), names=names)


def merged_notes(notes: list[Note]) -> list[Note]:
    """One note for each thing that was done, however many pieces it was done in."""
    found: dict[tuple[NoteKind, str | None, tuple[str, ...]], Note] = {}
    for note in notes:
        first = found.setdefault((note.kind, note.column, note.values), note)
        if first is not note:
            lines = first.lines + note.lines * (note.file == first.file)
            found[note.kind, note.column, note.values] = replace(
                first, count=first.count + note.count, lines=lines
            )
    encodings = [note for note in found.values() if note.kind is NoteKind.ENCODING]
    if len(encodings) > 1:
        one, other = (f"{note.file} reads as {note.values[0]}" for note in encodings[:2])
        raise InputError(
            f"Some of {one}, but some of {other}. Settle it with {option('encoding')}."
        )
    return list(found.values())


def _each(members: Sequence[Member]) -> Partitions:
    return DaskPartitions.from_values(members, [member.name for member in members])


def _first_rows(source: Source, rows: int) -> pd.DataFrame:
    return source.table.iloc[:rows].copy()


def _no_rows(listing: Listing) -> InputError:
    return InputError(f"There are no rows in {listing.name}.")

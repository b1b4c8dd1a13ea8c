"""Handing a node's rows to its children while every column stays sorted."""

from typing import NamedTuple

from cleartree.kernels.cells import FIRST_BLANK, ROW, ROW_BITS, differ
from cleartree.kernels.compile import Array, Record, inlined, signed, step, unsigned


class Sample(NamedTuple):
    """The rows that one subtree grows from. Every array has a place per row, plus spare room
    for the copies that spread rows need."""

    cells: Array
    """A row of sorted cells per column, and a last one that just lists the rows."""
    targets: Array
    origins: Array
    """The row of the table that each one is."""
    marks: Array
    """A note per row: its branch while partitioning, its new number while merging."""
    spare: Array


@inlined
def mark_branches(
    cells: Array, marks: Array, node: Record, cut: int, entries: Array, nominal: bool
) -> None:
    """Note each row's branch from the tested column's cells. Spread rows get one past the last.

    A multiway test's table is written here too.
    """
    multiway = nominal and node.missing < 0
    entry = code = -1
    for cell in cells:
        if cell >= FIRST_BLANK:
            branch = node.missing if node.missing >= 0 else entry + 1 if nominal else 2
        elif not nominal:
            branch = signed(differ(cut, cell))
        else:
            if cell >> ROW_BITS != code:
                entry, code = entry + 1, cell >> ROW_BITS
                if multiway:
                    entries[entry].category, entries[entry].branch = code, entry
            branch = entries[entry].branch
        marks[cell & ROW] = branch
    node.n_children = 2
    if multiway:
        node.n_children = node.table_size = entry + 1


@inlined
def _copy(source: Array, destination: Array) -> None:
    for at in range(len(source)):
        destination[at] = source[at]


@step
def part_in_two(cells: Array, marks: Array, spare: Array) -> int:
    """Move the cells marked 0 to the front, keeping the order; return how many they are."""
    n_left = n_right = unsigned(0)
    for at in range(len(cells)):
        # Writing to both sides and advancing one is faster than a branch that can't be predicted.
        cells[n_left] = spare[n_right] = cell = cells[at]
        n_right += unsigned(marks[cell & ROW])
        n_left = unsigned(at + 1) - n_right
    for at in range(signed(n_right)):
        cells[n_left + unsigned(at)] = spare[at]
    return signed(n_left)


@step
def part_in_many(cells: Array, marks: Array, spare: Array, starts: Array, ends: Array) -> None:
    """Group the cells by mark, keeping the order. Group g begins at `starts[g]`."""
    _copy(starts, ends)
    for cell in cells:
        group = unsigned(marks[cell & ROW])
        spare[unsigned(ends[group])] = cell
        ends[group] += 1
    _copy(spare[: len(cells)], cells)


@step
def adopt_rows(sample: Sample, state: Record) -> None:
    """Give a child its own rows and its share of the parent's spread ones, at `state.home`.

    The last child takes over the parent's place and rows; the others work on copies.
    """
    listing, targets = sample.cells[-1], sample.targets
    in_place = state.home <= state.start
    n_known = state.stop - state.start
    for at in range(n_known + state.blank_stop - state.blank_start):
        row = listing[state.start + at if at < n_known else state.blank_start + at - n_known]
        copy = row if in_place else state.home + at
        sample.marks[row] = listing[state.home + at] = copy
        sample.origins[copy], targets[copy] = sample.origins[row], targets[row]
        if at >= n_known:
            targets[copy].weight *= state.share
            targets[copy].rows = 0


@step
def merge_columns(sample: Sample, state: Record) -> None:
    """After `adopt_rows`, merge the child's own and spread cells of each column likewise."""
    for column in range(len(sample.cells) - 1):
        cells = sample.cells[column]
        own, blank = state.start, state.blank_start
        merged = sample.spare[: state.stop - own + state.blank_stop - blank]
        for at in range(len(merged)):
            if blank == state.blank_stop or (own < state.stop and cells[own] < cells[blank]):
                cell, own = cells[own], own + 1
            else:
                cell, blank = cells[blank], blank + 1
            merged[at] = cell & ~ROW | sample.marks[cell & ROW]
        _copy(merged, cells[state.home :])

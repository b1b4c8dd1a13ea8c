"""Partitioning a node's rows among its children, while every column stays sorted."""

from typing import NamedTuple

from cleartree.kernels.cells import FIRST_BLANK, ROW, ROW_BITS, differ
from cleartree.kernels.compile import Array, Record, inlined, signed, subroutine, unsigned


class SortedSamples(NamedTuple):
    """The rows that one subtree grows from, sorted by every column.

    `room` is their number, plus space for the copies that spread rows need.
    """

    cells: Array
    """int64 (columns + 1, room): each column's sorted cells, and last the bare row numbers. A node
    has the same range in each.
    """
    targets: Array
    """TARGET (room,)."""
    origins: Array
    """int32 (room,): each row's number in the table."""
    marks: Array
    """int32 (room,): each row's branch while partitioning, or its new number while merging."""
    spare: Array
    """int64 (room,): scratch."""


@inlined
def mark_branches(
    cells: Array, marks: Array, node: Record, cut: int, entries: Array, nominal: bool
) -> None:
    """Fill `marks` with each row's branch, from the tested column's cells.

    `cut` is the last cell of a threshold's first branch. A spread row is marked one past the last
    branch. The node gets `n_children`, and a multiway test its table in `entries`.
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
def copy_items(source: Array, destination: Array) -> None:
    """The two may overlap if `destination` starts first."""
    for at in range(len(source)):
        destination[at] = source[at]


@subroutine
def partition_in_two(cells: Array, marks: Array, spare: Array) -> int:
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


@subroutine
def partition_in_many(cells: Array, marks: Array, spare: Array, starts: Array, ends: Array) -> None:
    """Group the cells by mark, keeping the order. Group g begins at `starts[g]`."""
    copy_items(starts, ends)
    for cell in cells:
        group = unsigned(marks[cell & ROW])
        spare[unsigned(ends[group])] = cell
        ends[group] += 1
    copy_items(spare[: len(cells)], cells)


@subroutine
def take_spread_rows(samples: SortedSamples, state: Record) -> None:
    """List a child's own rows and its share of the parent's spread ones, at `state.merged_start`.

    The child that is opened last reuses the parent's range and rows; the others work on copies.
    """
    members, targets = samples.cells[-1], samples.targets
    in_place = state.merged_start <= state.start
    n_known = state.stop - state.start
    for at in range(n_known + state.blank_stop - state.blank_start):
        row = members[state.start + at if at < n_known else state.blank_start + at - n_known]
        copy = row if in_place else state.merged_start + at
        samples.marks[row] = members[state.merged_start + at] = copy
        samples.origins[copy], targets[copy] = samples.origins[row], targets[row]
        if at >= n_known:
            targets[copy].weight *= state.share
            targets[copy].rows = 0


@subroutine
def merge_columns(samples: SortedSamples, state: Record) -> None:
    """After `take_spread_rows`, merge each column's own and spread cells into the same range."""
    for column in range(len(samples.cells) - 1):
        cells = samples.cells[column]
        own, blank = state.start, state.blank_start
        merged = samples.spare[: state.stop - own + state.blank_stop - blank]
        for at in range(len(merged)):
            if blank == state.blank_stop or (own < state.stop and cells[own] < cells[blank]):
                cell, own = cells[own], own + 1
            else:
                cell, blank = cells[blank], blank + 1
            merged[at] = cell & ~ROW | samples.marks[cell & ROW]
        copy_items(merged, cells[state.merged_start :])

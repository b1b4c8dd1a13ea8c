"""Partitioning a node's rows among its children, while every column stays sorted."""

from typing import NamedTuple

from cleartree.kernels.cells import FIRST_BLANK, ROW, ROW_BITS, differ
from cleartree.kernels.compile import Array, Record, inlined, kernel, signed, subroutine, unsigned

_LAST_CELL = FIRST_BLANK | ROW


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
def take_spread_rows(samples: SortedSamples, state: Record, new: SortedSamples, first: int) -> None:
    """List a child's own rows and its share of the parent's spread ones, in `new` from `first` on.

    The child that is opened last reuses the parent's range and rows; the others work on copies.
    """
    members, n_known = samples.cells[-1], state.stop - state.start
    in_place = first <= state.start and len(new.targets) == len(samples.targets)
    for at in range(n_known + state.blank_stop - state.blank_start):
        row = members[state.start + at if at < n_known else state.blank_start + at - n_known]
        copy = row if in_place else first + at
        samples.marks[row] = new.cells[-1, first + at] = copy
        new.origins[copy], new.targets[copy] = samples.origins[row], samples.targets[row]
        if at >= n_known:
            new.targets[copy].weight *= state.share
            new.targets[copy].rows = 0


@inlined
def _renumbered(cell: int, marks: Array) -> int:
    """A constant column is not partitioned, so its cells may name rows that are long gone."""
    return cell & ~ROW | signed(marks[unsigned(min(cell & ROW, len(marks) - 1))])


@subroutine
def merge_columns(samples: SortedSamples, state: Record, new: SortedSamples, first: int) -> None:
    """After `take_spread_rows`, merge each column's own and spread cells into the same range."""
    size = state.stop - state.start + state.blank_stop - state.blank_start
    for column in range(len(samples.cells) - 1):
        own = samples.cells[column, state.start : state.stop]
        spread = samples.cells[column, state.blank_start : state.blank_stop]
        merged, at, place = samples.spare[:size], unsigned(0), unsigned(0)
        for turn in range(len(spread) + 1):
            blank = spread[turn] if turn < len(spread) else _LAST_CELL
            while at < len(own) and own[at] < blank:
                merged[place] = _renumbered(own[at], samples.marks)
                at, place = at + unsigned(1), place + unsigned(1)
            if turn < len(spread):
                merged[place] = _renumbered(blank, samples.marks)
                place += unsigned(1)
        copy_items(merged, new.cells[column, first:])


@kernel
def copy_node(samples: SortedSamples, state: Record, new: SortedSamples) -> None:
    """Fill `new` with the rows of a node that is waiting to be opened, numbered afresh."""
    take_spread_rows(samples, state, new, signed(0))
    merge_columns(samples, state, new, signed(0))

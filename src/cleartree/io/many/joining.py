"""The cells of several text files, or pieces of them, as one grid."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from cleartree.data.names import find_name
from cleartree.io.cells import Grid, Places, tidy_name
from cleartree.io.many.agreement import check_same_columns
from cleartree.io.notes import merged_notes


def join_grids(parts: Sequence[Grid | None]) -> Grid | None:
    """The rows of all, under the first one's headings; None if there are no rows.

    Columns are matched by name. One with no heading may be absent where it would be empty.
    """
    if not (grids := [grid for grid in parts if grid]):
        return None
    check_same_columns({grid.file: _names(grid) for grid in grids})
    keyed = [_positions(grid, _names(grids[0])) for grid in grids]
    headings, columns = [], []
    for key in dict.fromkeys(key for positions in keyed for key in positions):
        chunks = []
        for grid, positions in zip(grids, keyed, strict=True):
            cells = (
                grid.columns[positions[key]] if key in positions else pa.repeat("", len(grid.lines))
            )
            chunks += pa.chunked_array(cells.cast(pa.string())).chunks
        headings.append(grids[0].headings[keyed[0][key]] if key in keyed[0] else "")
        columns.append(pa.chunked_array(chunks, pa.string()))
    places = Places.joined([grid.places for grid in grids])
    notes = merged_notes([note for grid in grids for note in grid.notes])
    return replace(
        grids[0], headings=headings, columns=columns, places=places, notes=notes, widths=None
    )


def _names(grid: Grid) -> list[str]:
    """The names that all files must share."""
    names = [tidy_name(heading) for heading in grid.headings]
    unnamed_first = grid.header_line and not names[0]  # as pandas saves an index
    return [*filter(None, names), *["(no heading)"] * bool(unnamed_first)]


def _positions(grid: Grid, usual: list[str]) -> dict[tuple[str, int], int]:
    """Each column's position, by its `usual` name and how many before it have that name."""
    known, seen, positions = {"", *usual}, Counter[str](), {}
    for j, name in enumerate(map(tidy_name, grid.headings)):
        spelled = name if name in known else find_name(name, usual) or name
        positions[spelled, seen[spelled]] = j
        seen[spelled] += 1
    return positions

"""A small sort for use inside kernels, where NumPy's is slow to compile."""

from cleartree.kernels.compile import Array, subroutine


@subroutine
def sort_by(keys: Array, items: Array) -> None:
    """Put `items` and `keys` in the order of the keys, then of the items (Shell sort)."""
    gap = 1
    while gap < len(items) // 3:
        gap = gap * 9 // 4 + 2
    while gap > 0:
        for start in range(gap, len(items)):
            key, item, hole = keys[start], items[start], start
            while hole >= gap and (keys[hole - gap], items[hole - gap]) > (key, item):
                keys[hole], items[hole] = keys[hole - gap], items[hole - gap]
                hole -= gap
            keys[hole], items[hole] = key, item
        gap = 1 if 1 < gap < 5 else gap * 4 // 9


@subroutine
def sort_with_ties(keys: Array, items: Array, tolerance: float) -> None:
    """`sort_by`, where a key within `tolerance` of the one before it counts as equal to it."""
    sort_by(keys, items)
    previous, changed = keys[0], False
    for place in range(1, len(keys)):
        key = keys[place]
        if key - previous <= tolerance:
            keys[place] = keys[place - 1]
            changed |= key != previous
        previous = key
    if changed:
        sort_by(keys, items)

"""A small sort for use inside kernels, where NumPy's is slow to compile."""

from cleartree.kernels.compile import Array, step


@step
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

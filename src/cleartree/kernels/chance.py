"""How much of a many-valued column's gain is real.

The k categories of a meaningless column explain about (k - 1) / (n - 1) of the variance of n rows,
and all of it if each row has its own. Only what they explain beyond that will hold for new rows.
"""

import math

from cleartree.kernels.cells import ROW, ROW_BITS
from cleartree.kernels.compile import Array, Record, subroutine
from cleartree.kernels.criteria import ROWS, SLOTS, TIE, WEIGHT, add_row, clear, purity_of
from cleartree.kernels.records import SQUARED, SplitWorkspace

_STANDARD_DEVIATIONS = 3.0
_LEAST_REAL_SHARE = 0.25
"""A split that mostly memorises leaves its branches nothing to learn, and misleads pruning."""


@subroutine
def real_share(
    cells: Array, targets: Array, width: int, node: Record, workspace: SplitWorkspace
) -> float:
    """The share of what the categories explain that chance doesn't; 0 if it is too little.

    `cells` are the known ones: that blanks differ from the rest says nothing for the categories.
    """
    classes = width > SLOTS + 1
    sums = workspace.sums
    category, scale, whole = sums[0, :width], sums[1, :width], sums[2, :width]
    # Each class is scaled to weigh its number of rows, since class weights are no evidence.
    clear(scale)
    clear(whole)
    for cell in cells:
        add_row(whole, targets[cell & ROW])
        scale[SLOTS + targets[cell & ROW].slot] += targets[cell & ROW].rows
    rows = whole[ROWS]
    for slot in range(SLOTS, width):
        scale[slot] = scale[slot] / whole[slot] if classes and whole[slot] > 0 else 1.0

    clear(category)
    clear(whole)
    explained = chance = squares = all_squares = count = inverse_sizes = 0.0
    for at in range(len(cells)):
        target = targets[cells[at] & ROW]
        weight = target.weight * scale[SLOTS + target.slot]
        category[WEIGHT] += weight
        category[SLOTS + target.slot] += weight if classes else target.amount
        squares += target.y * scale[SLOTS + target.slot] ** 2 if target.rows > 1 else weight**2
        if at + 1 == len(cells) or cells[at + 1] >> ROW_BITS != cells[at] >> ROW_BITS:
            explained += purity_of(category, SQUARED)
            if squares:
                chance += squares / category[WEIGHT]
                inverse_sizes += squares / category[WEIGHT] ** 2
            all_squares, squares, count = all_squares + squares, 0.0, count + 1
            for slot in range(width):
                whole[slot] += category[slot]
                category[slot] = 0.0

    weight, unsplit = whole[WEIGHT], purity_of(whole, SQUARED)
    variance = 1 - unsplit / weight if classes else node.impurity
    if count < 2 or variance < TIE * classes:
        return 0.0
    explained = (explained - unsplit) / (weight * variance)
    chance = (chance - all_squares / weight) / (weight - all_squares / weight)
    scatter = chance**2 * 2 * (rows - count) / ((count - 1) * (rows + 1))
    if classes:  # a row of a rare class can explain much by falling in a small category
        kurtosis = max(2 / variance - 6, 0.0)
        scatter += kurtosis * max(inverse_sizes - count**2 / rows, 0.0) / rows**2
    share = 1 - chance / explained
    beyond_luck = explained > chance + _STANDARD_DEVIATIONS * math.sqrt(scatter)
    return share if beyond_luck and share >= _LEAST_REAL_SHARE else 0.0

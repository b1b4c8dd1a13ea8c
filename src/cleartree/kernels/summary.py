"""A node's weight, value and impurity, and whether it may be split."""

from cleartree.kernels.compile import Array, Record, inlined, kernel, subroutine
from cleartree.kernels.criteria import ROWS, SLOTS, WEIGHT, clear, n_log_n
from cleartree.kernels.histograms import REGRESSION_LANES
from cleartree.kernels.records import ENTROPY
from cleartree.kernels.search import C45_SLACK
from cleartree.tree.nodes import LEAF

_FEW_ROWS = 8


@subroutine
def describe(
    total: Array, squares: float, node: Record, state: Record, value: Array, params: Record
) -> None:
    """Make `node` a leaf with these sums.

    For classes, `value` comes in holding their weights. For regression, `squares` is the weighted
    sum of squares around `state.centre`.
    """
    weight = total[WEIGHT]
    node.rows, node.weight, node.threshold = total[ROWS], weight, float("nan")
    node.feature = LEAF
    node.first_child = node.n_children = node.table_start = node.table_size = 0
    node.missing = node.unlisted = 0
    impurity = 0.0
    if params.n_classes == 0:
        offset = total[SLOTS] / weight
        value[0], impurity = state.centre + offset, squares / weight - offset * offset
    for label in range(params.n_classes):
        if value[label] > 0.0:
            value[label] = share = value[label] / weight
            impurity += -n_log_n(share) if params.criterion == ENTROPY else share * (1.0 - share)
    node.impurity = max(impurity, 0.0)
    state.ceiling = weight * node.impurity
    allowed = min(max(value[-1], state.lower), state.upper)
    if allowed != value[-1]:
        value[0] = 1.0 - allowed  # monotonic constraints allow two classes at most
        value[-1] = allowed


@inlined
def _gain_of_target(members: Array, targets: Array, total: Array) -> float:
    """The best gain of a cut in y itself, which no column can beat.

    Among few rows some column often reaches it, and the search then stops early.
    """
    most = 0.0
    for pivot in members:
        weight = amount = rest = 0.0
        for row in members:
            below = targets[row].y <= targets[pivot].y
            weight += targets[row].weight * below
            rest += targets[row].weight * (not below)
            amount += targets[row].amount * below
        if rest:
            most = max(most, amount**2 / weight + (total[SLOTS] - amount) ** 2 / rest)
    return most


@kernel
def summarise(
    members: Array,
    targets: Array,
    total: Array,
    node: Record,
    state: Record,
    value: Array,
    params: Record,
) -> int:
    """Make `node` the leaf of some rows. Returns how many sums `total` then holds.

    - members: int64 (rows,), their places in `targets`.
    - targets: TARGET (any,). Those rows get the `slot` and `amount` that a search adds up.
    - total: float64 (2 + classes or 3,). Filled with the sums, of the classes present only.
    - node, state: a NODE and a NODE_STATE, which gets `centre` and `ceiling`.
    - value: float64 (classes or 1,). Filled with the class shares or the mean.
    """
    clear(value)
    rows, weight, amount, squares = 0, 0.0, 0.0, 0.0
    first = targets[members[0]].y  # measuring from a real value keeps a constant mean exact
    for row in members:
        target = targets[row]
        rows += target.rows
        if params.n_classes:
            value[int(target.y)] += target.weight
        else:
            weight += target.weight
            amount += target.weight * (target.y - first)
    width = SLOTS + 1
    if params.n_classes:
        width = SLOTS
        for label in range(params.n_classes):
            if value[label] > 0.0:
                weight += value[label]
                total[width], value[label] = value[label], width  # for now, its place in total
                width += 1
        for row in members:
            target = targets[row]
            target.slot = max(value[int(target.y)] - SLOTS, 0)
            target.amount = target.weight * target.slot
        for label in range(params.n_classes):
            if value[label] > 0.0:
                value[label] = total[int(value[label])]
    else:
        state.centre, amount = first + amount / weight, 0.0
        for row in members:
            target = targets[row]
            target.slot, target.amount = 0, target.weight * (target.y - state.centre)
            amount += target.amount
            squares += target.amount * (target.y - state.centre)
        total[SLOTS] = amount
    total[ROWS], total[WEIGHT] = rows, weight
    describe(total, squares, node, state, value, params)
    if params.n_classes == 0 and 2 < len(members) <= _FEW_ROWS:
        state.ceiling = _gain_of_target(members, targets, total)
    return width


@inlined
def may_split(node: Record, state: Record, params: Record) -> bool:
    """Whether a node is impure, and within the limits on depth and size."""
    slack = C45_SLACK if params.gain_ratio else 0.0
    return bool(
        (node.impurity > 0.0)
        & (node.impurity * node.weight >= params.least_impurity)
        & (state.depth < params.max_depth)
        & (node.rows >= params.min_split_rows)
        & (node.weight + slack >= 2 * params.min_weight)
    )


@subroutine
def describe_histogram(
    bins: Array,
    total: Array,
    classes: Array,
    node: Record,
    state: Record,
    value: Array,
    params: Record,
) -> tuple[int, float, bool]:
    """Make `node` a leaf from `bins`, float64 (PADDED_BINS, classes, lanes), of any one column.

    `total` and `value` are filled as in `summarise`, and `classes`, int64 (classes,), with those
    present. Returns their number, the sum of squares for regression, and `may_split`.
    """
    clear(total)
    count, squares, n_lanes = 0, 0.0, bins.shape[2]
    for label in range(bins.shape[1]):
        rows = weight = amount = 0.0
        for lanes in bins[:, label]:
            if lanes[0]:
                rows, weight = rows + lanes[0], weight + lanes[min(n_lanes - 1, 1)]
                if n_lanes == REGRESSION_LANES:
                    amount, squares = amount + lanes[2], squares + lanes[3]
        value[label] = weight
        if rows:
            total[ROWS] += rows
            total[WEIGHT] += weight
            total[SLOTS + count], classes[count] = weight if params.n_classes else amount, label
            count += 1
    describe(total, squares, node, state, value, params)
    return count, squares, may_split(node, state, params)

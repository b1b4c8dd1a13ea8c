"""SQL for a row that blanks spread over several leaves: sums of share x subtree."""

from cleartree.export.branching import Forks
from cleartree.export.sql_conditions import Predicates
from cleartree.tree.condition import Condition
from cleartree.tree.segments import can_stop, stop_condition
from cleartree.tree.tree import CLASS_TIE, Floats, Tree

_TALLEST = 7
"""The most levels of brackets in one piece of the tree."""
_WIDEST = 32
"""The most terms between one pair of brackets. Databases count each as a level of depth."""
_FEW_CLASSES = 3


class Blend:
    """A deep tree is cut into low pieces, each multiplied by the share of a row that reaches it."""

    def __init__(self, tree: Tree, forks: Forks, predicates: Predicates) -> None:
        self._tree, self._predicates = tree, predicates
        self._children = [[branch.node for branch in found] for found in forks.branches]
        conditions = {b.node: b.condition for found in forks.branches for b in found}
        self._shares = {node: self._share(condition) for node, condition in conditions.items()}
        self._stops = {
            node: self._share(stop_condition(tree, node))
            for node in can_stop(tree).nonzero()[0].tolist()
        }
        self._reach = {
            root: _grouped([self._share(condition) for condition in merged.values()], " * ")
            for root, merged in _paths(tree, conditions, _piece_roots(self._children)).items()
        }

    def total(self, values: Floats) -> str:
        """The blend of `values`, which has a number for each node."""
        numbers, real = values.tolist(), self._predicates.dialect.real
        sums: dict[int, str] = {}  # only those that are not 0, until their parent takes them
        pieces = []
        for node in reversed(range(len(numbers))):
            children = self._children[node]
            if not children:
                continue
            terms = []
            for child in children:
                if child in sums:
                    terms.append(f"({sums.pop(child)})\n* {self._shares[child]}")
                elif numbers[child] and not self._children[child]:
                    terms.append(f"{real(numbers[child])} * {self._shares[child]}")
            if node in self._stops and numbers[node]:
                terms.append(f"{real(numbers[node])} * {self._stops[node]}")
            if terms:
                sums[node] = _grouped(terms, "\n+ ")
                if node in self._reach:
                    reach, piece = self._reach[node], sums.pop(node)
                    pieces.append(f"({piece})\n* {reach}" if reach else piece)
        return _grouped(pieces[::-1], "\n+ ") or "0"

    def top_class(self, labels: list[str]) -> str:
        """The label of the first class whose blend is within `CLASS_TIE` of the largest."""
        dialect = self._predicates.dialect
        totals = [self.total(values) for values in self._tree.value.T]
        tie = dialect.real(CLASS_TIE)
        if len(labels) == 1:
            return labels[0]
        if len(labels) <= _FEW_CLASSES:  # Writing a sum again is then cheap, and needs no subquery.
            whens = [
                f"WHEN {totals[at]}\n>= {self._greatest(totals[at + 1 :])}\n- {tie} THEN {label}"
                for at, label in enumerate(labels[:-1])
            ]
            return "\n".join(["CASE", *whens, f"ELSE {labels[-1]} END"])

        if dialect.name == "spark":
            # Spark copies a subquery's columns into every place that names them, but not a
            # lambda's argument.
            whens = [
                f"WHEN shares[{at}] >= array_max(shares) - {tie} THEN {label}"
                for at, label in enumerate(labels)
            ]
            shares = ",\n".join(totals)
            return "\n".join(
                [f"transform(array(array({shares})), shares -> CASE", *whens, "END)[0]"]
            )

        stem = "share_"
        while any(name.lower().startswith(stem) for name in self._predicates.names):
            stem += "_"  # or the alias would hide a column
        names = [f"{stem}{at}" for at in range(len(labels))]
        named = ",\n".join(f"{total} AS {name}" for total, name in zip(totals, names, strict=True))
        # PostgreSQL would otherwise copy each sum into every place that names it.
        fence = " OFFSET 0" if dialect.name == "postgres" else ""
        whens = [f"WHEN {n} >= cutoff THEN {label}" for n, label in zip(names, labels, strict=True)]
        return "\n".join(
            [
                "(SELECT CASE",
                *whens,
                f"END FROM (SELECT blend.*, {self._greatest(names)} - {tie} AS cutoff FROM (SELECT",
                f"{named}{fence}) AS blend{fence}) AS ranked)",
            ]
        )

    def _greatest(self, items: list[str]) -> str:
        function = self._predicates.dialect.greatest
        while len(items) > 1:
            groups = [items[at : at + _WIDEST] for at in range(0, len(items), _WIDEST)]
            items = [f"{function}({', '.join(g)})" if len(g) > 1 else g[0] for g in groups]
        return items[0]

    def _share(self, condition: Condition) -> str:
        """`Condition.share`, in SQL."""
        predicates = self._predicates
        if condition.blank in (0, 1):
            return f"CASE WHEN {predicates.takes(condition)} THEN 1 ELSE 0 END"
        return (
            f"CASE WHEN {predicates.known(condition)} THEN 1 WHEN {predicates.blank(condition)} "
            f"THEN {predicates.dialect.real(condition.blank)} ELSE 0 END"
        )


def _piece_roots(children: list[list[int]]) -> list[int]:
    """Cutting from the leaves up gives at most one piece for every `_TALLEST` nodes."""
    heights, roots = [0] * len(children), []
    for node in reversed(range(1, len(children))):
        if below := children[node]:
            heights[node] = max(heights[child] for child in below) + 1 + (len(below) >= _WIDEST)
            if heights[node] >= _TALLEST:
                heights[node] = 0
                roots.append(node)
    return roots[::-1]


def _paths(
    tree: Tree, conditions: dict[int, Condition], roots: list[int]
) -> dict[int, dict[int, Condition]]:
    """The merged conditions of the tree's root and of `roots`, each built on the one above."""
    parents = tree.parent.tolist()
    paths: dict[int, dict[int, Condition]] = {0: {}}
    for root in roots:
        node, steps = root, []
        while node not in paths:
            steps.append(conditions[node])
            node = parents[node]
        merged = paths[root] = paths[node].copy()
        for step in steps:
            merged[step.feature] = merged[step.feature] & step if step.feature in merged else step
    return paths


def _grouped(terms: list[str], operator: str) -> str:
    while len(terms) > _WIDEST:
        starts = range(0, len(terms), _WIDEST)
        terms = [f"({operator.join(terms[at : at + _WIDEST])})" for at in starts]
    return operator.join(terms)

"""SQL for a row that blanks spread over several leaves: sums of share x subtree."""

from functools import reduce

from cleartree.errors import InputError
from cleartree.export.branching import Branching
from cleartree.export.sql_conditions import Predicates
from cleartree.tree.condition import Branch, Condition
from cleartree.tree.segments import Merged, narrowed
from cleartree.tree.tree import CLASS_TIE, Tree

_TALLEST = 7
"""The most levels of brackets in one piece of the tree."""
_WIDEST = 32
"""The most terms between one pair of brackets. Databases count each as a level of depth."""
_FEW_CLASSES = 3
_MOST_CLASSES = 1600
"""A blend takes a column for each class, and PostgreSQL allows 1,664."""


class BlendSql:
    """Writes the blend as SQL. Databases limit the depth of an expression, so a deep tree is cut
    into shallow pieces, each multiplied by the share of a row that reaches it.
    """

    def __init__(self, tree: Tree, branching: Branching, predicates: Predicates) -> None:
        self._tree, self._predicates = tree, predicates
        self._shares = {
            node: [(one.node, branching.ends(one), self._share(one.condition)) for one in found]
            for node, found in enumerate(branching.branches)
            if found
        }
        """For each branch of each test: its node, whether that answers, and its share in SQL."""
        self._reach = {
            root: _grouped([self._share(condition) for condition in merged.values()], " * ")
            for root, merged in _pieces(tree, branching.branches).items()
        }

    def total(self, values: list[float]) -> str:
        """The blend of `values`, which has a number for each node."""
        real = self._predicates.dialect.real
        sums: dict[int, str] = {}  # only those that are not 0, until their parent takes them
        pieces = []
        for node, shares in reversed(self._shares.items()):
            terms = []
            for child, ends, share in shares:
                if child in sums:
                    terms.append(f"({sums.pop(child)})\n* {share}")
                elif ends and values[child]:
                    terms.append(f"{real(values[child])} * {share}")
            if terms:
                sums[node] = _grouped(terms, "\n+ ")
                if node in self._reach:
                    reach, piece = self._reach[node], sums.pop(node)
                    pieces.append(f"({piece})\n* {reach}" if reach else piece)
        return _grouped(pieces[::-1], "\n+ ") or "0"

    def top_class(self, labels: list[str]) -> str:
        """`Tree.blended_class` in SQL: the first label that is within a tie of the largest."""
        if len(labels) > _MOST_CLASSES:
            raise InputError(
                f"SQL can blend at most {_MOST_CLASSES:,} classes, and this tree has "
                f"{len(labels):,}. A CART tree blends none."
            )
        dialect = self._predicates.dialect
        totals = [self.total(values.tolist()) for values in self._tree.value.T]
        tie = dialect.real(CLASS_TIE)

        def first_that(tests: list[str]) -> str:
            return "".join(f"WHEN {t} THEN {c}\n" for t, c in zip(tests, labels, strict=False))

        if len(labels) == 1:
            return labels[0]
        if len(labels) <= _FEW_CLASSES:  # Writing a sum again is then cheap, and needs no subquery.
            tests = [
                f"{total}\n>= {self._greatest(totals[at + 1 :])}\n- {tie}"
                for at, total in enumerate(totals[:-1])
            ]
            return f"CASE\n{first_that(tests)}ELSE {labels[-1]} END"

        if dialect.name == "spark":
            # Spark copies a subquery's columns into every place that names them, but not a
            # lambda's argument.
            tests = [f"shares[{at}] >= array_max(shares) - {tie}" for at in range(len(labels))]
            shares = ",\n".join(totals)
            return f"transform(array(array({shares})), shares -> CASE\n{first_that(tests)}END)[0]"

        stem = "share_"
        while any(name.lower().startswith(stem) for name in self._predicates.names):
            stem += "_"  # or the alias would hide a column
        names = [f"{stem}{at}" for at in range(len(labels))]
        named = ",\n".join(f"{total} AS {name}" for total, name in zip(totals, names, strict=True))
        # PostgreSQL would otherwise copy each sum into every place that names it.
        fence = " OFFSET 0" if dialect.name == "postgres" else ""
        return (
            f"(SELECT CASE\n{first_that([f'{name} >= cutoff' for name in names])}"
            f"END FROM (SELECT blend.*, {self._greatest(names)} - {tie} AS cutoff FROM (SELECT\n"
            f"{named}{fence}) AS blend{fence}) AS ranked)"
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


def _pieces(tree: Tree, branches: list[list[Branch]]) -> dict[int, Merged]:
    """The top node of each piece, and the merged conditions that lead to it.

    Cutting from the leaves up gives at most one piece for every `_TALLEST` nodes.
    """
    heights, roots = [0] * len(branches), []
    for node in reversed(range(1, len(branches))):
        if below := [heights[one.node] for one in branches[node] if not one.empty]:
            heights[node] = max(below) + 1 + (len(below) >= _WIDEST)
            if heights[node] >= _TALLEST:
                heights[node] = 0
                roots.append(node)
    conditions = {one.node: one.condition for found in branches for one in found if not one.empty}
    paths: dict[int, Merged] = {0: {}}
    for root in reversed(roots):
        node, steps = root, []
        while node not in paths:
            steps.append(conditions[node])
            node = tree.parent.item(node)
        paths[root] = reduce(narrowed, steps, paths[node])
    return paths


def _grouped(terms: list[str], operator: str) -> str:
    while len(terms) > _WIDEST:
        starts = range(0, len(terms), _WIDEST)
        terms = [f"({operator.join(terms[at : at + _WIDEST])})" for at in starts]
    return operator.join(terms)

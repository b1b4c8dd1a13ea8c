"""A tree while it grows: the fragments that threads or tasks have made of it so far."""

from collections.abc import Callable
from threading import Lock

from cleartree.kernels.arrange import Fragment
from cleartree.learn.grow.best_first import LeafBudget
from cleartree.learn.subtrees import joined_tree
from cleartree.learn.training_data import TrainingData
from cleartree.tree.tree import Tree


class GrowingTree:
    def __init__(self, training: TrainingData, on_rows_done: Callable[[float], object]) -> None:
        self.training, self.budget = training, LeafBudget(training.max_leaves)
        self.on_rows_done = on_rows_done
        """Told of progress, as a number of rows that have reached their leaves."""
        self._fragments: list[Fragment] = []
        self._next_id, self._lock = 1, Lock()

    def new_ids(self, count: int) -> int:
        """The first of so many consecutive ids, for nodes that later fragments will hold."""
        with self._lock:
            self._next_id += count
            return self._next_id - count

    def add(self, fragment: Fragment) -> None:
        self._fragments.append(fragment)

    def finished(self) -> Tree:
        """The whole tree, in the units of `training`."""
        tree, ids = joined_tree(
            self.training.schema, self._fragments, workers=self.training.workers
        )
        return tree if len(self._fragments) == 1 else self.budget.spent_on(tree, ids)

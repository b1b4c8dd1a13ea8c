"""The CART estimators."""

from typing import Any, Self

from sklearn.base import RegressorMixin, is_regressor
from sklearn.utils import Bunch

from cleartree.errors import InputError
from cleartree.estimators.base import TreeClassifier, TreeEstimator
from cleartree.learn.parameters import fixed_alpha
from cleartree.learn.prune.cost_complexity import node_alphas, pruning_path
from cleartree.learn.train import train
from cleartree.metrics.scores import number_scores
from cleartree.tree.model import SizeCurve


class _CART(TreeEstimator):
    algorithm = "cart"

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        X_val: Any = None,
        y_val: Any = None,
        sample_weight_val: Any = None,
    ) -> Self:
        """Learn a tree. `X` is a pandas, Polars or Arrow table, an array or a list of rows.

        Rows with the same `groups` value stay in one fold. With `X_val` and `y_val`, those rows
        choose the size in place of cross-validation.
        """
        if (X_val is None) != (y_val is None):
            raise InputError("Pass both X_val and y_val, or neither.")
        if X_val is None and sample_weight_val is not None:
            raise InputError("sample_weight_val needs X_val and y_val.")
        validation = None if X_val is None else (X_val, y_val, sample_weight_val)
        return self._fit(X, y, sample_weight=sample_weight, groups=groups, validation=validation)

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Any:
        """`ccp_alphas` and `impurities` of the pruned trees, from the full one to the root."""
        unpruned: dict[str, Any] = self._parameters() | {"ccp_alpha": 0, "cv": None}
        tree = train(
            X, y, regression=is_regressor(self), sample_weight=sample_weight, **unpruned
        ).tree
        alphas, _, impurities = pruning_path(tree, node_alphas(tree))
        return Bunch(ccp_alphas=alphas, impurities=impurities)

    @property
    def size_curve_(self) -> SizeCurve | None:
        """The held-out score of each size, if the size was chosen that way."""
        return self._fitted().curve

    @property
    def searched_(self) -> bool:
        """Whether lookahead's tree beat the greedy one, and so is the one kept."""
        return self._fitted().searched

    @property
    def ccp_alpha_(self) -> float:
        """The alpha that the tree was pruned at."""
        if curve := self.size_curve_:
            return curve.alpha[curve.chosen]
        return fixed_alpha(self._fitted().parameters)


class CARTClassifier(TreeClassifier, _CART):
    """A tree of exact two-way splits that takes text, dates and blanks, and finds its own size.

    The parameters of scikit-learn's `DecisionTreeClassifier` mean the same here. These differ:

    Parameters
    ----------
    ccp_alpha : "auto" prunes by cross-validation, unless `max_depth` or `max_leaf_nodes` sets the
        size or there are under 50 rows. "cv" always does. A number prunes at that alpha; 0 not
        at all.
    cv : A number of folds, a scikit-learn splitter, or (train, test) pairs. Giving one makes
        "auto" prune at any size. With a number for `ccp_alpha`, only `lookahead` uses the folds.
        The default is stratified folds, more on small tables, that keep repeats together.
    categorical_features : Columns of numbers to take as categories: names, positions or a mask.
        Text, booleans and category types always are.
    many_categories : A column with more categories than this competes with the others on its gain
        less what chance would give it. None turns that off.
    lookahead : Search for a better tree of the allowed size, and keep it if it beats the greedy
        one in cross-validation. It gains most at 8 to 32 leaves.
    random_state : Seeds the folds and `max_features`. None is a fixed seed.
    n_jobs : Threads; -1 is every core that the process may use. The tree doesn't depend on it.
    """

    def __init__(
        self,
        *,
        criterion: str = "gini",
        splitter: str = "best",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = None,
        random_state: Any = None,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        class_weight: Any = None,
        ccp_alpha: float | str = "auto",
        cv: Any = None,
        monotonic_cst: Any = None,
        categorical_features: Any = "auto",
        many_categories: int | None = 32,
        lookahead: bool = False,
        n_jobs: int | None = -1,
    ) -> None:
        _keep_parameters(self, locals())


class CARTRegressor(RegressorMixin, _CART):  # type: ignore[misc]
    """`CARTClassifier` for a number: it lowers the squared error, and a leaf predicts its mean."""

    def __init__(
        self,
        *,
        criterion: str = "squared_error",
        splitter: str = "best",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = None,
        random_state: Any = None,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float | str = "auto",
        cv: Any = None,
        monotonic_cst: Any = None,
        categorical_features: Any = "auto",
        many_categories: int | None = 32,
        lookahead: bool = False,
        n_jobs: int | None = -1,
    ) -> None:
        _keep_parameters(self, locals())

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R². `y` may hold any numbers that `fit` takes."""
        return number_scores(self._tally(X, y, sample_weight))["r2"]


def _keep_parameters(estimator: _CART, arguments: dict[str, Any]) -> None:
    for name, value in arguments.items():
        if name != "self":
            setattr(estimator, name, value)

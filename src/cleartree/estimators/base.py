"""What the four estimators share."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Self, cast

import numpy as np
from scipy.sparse import csr_matrix
from sklearn import get_config
from sklearn.base import BaseEstimator, ClassifierMixin, is_regressor
from sklearn.exceptions import DataConversionWarning, NotFittedError

from cleartree.data.containers import is_dask
from cleartree.distributed.connecting import partitions_of
from cleartree.estimators.watching import watched
from cleartree.kernels.compile import Array
from cleartree.learn.parameters import DEFAULTS
from cleartree.learn.predict import apply, predict, predict_values
from cleartree.learn.recipes import count_features
from cleartree.learn.train import train
from cleartree.metrics.tally import tally_of
from cleartree.tree.model import Model
from cleartree.tree.tree import Tree


def _apply(model: Model, X: Any, n_jobs: int | None) -> Array:
    return apply(model.tree, X, n_jobs)


class TreeEstimator(BaseEstimator):  # type: ignore[misc]
    algorithm: ClassVar[str]
    n_jobs: int | None
    model_: Model

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn a tree. `X` is a pandas, Polars, Arrow or Dask table, an array or a list."""
        return self._fit(X, y, sample_weight=sample_weight)

    def predict(self, X: Any) -> Array:
        """Each row's class or number. A column grossly unlike training gives a `DriftWarning`."""
        return self._answer(partial(watched, predict), X, "prediction")

    def apply(self, X: Any) -> Array:
        """The node where each row ends. A row that blanks spread follows the heaviest branch."""
        return self._answer(_apply, X, "node")

    def decision_path(self, X: Any) -> Any:
        """A sparse matrix that marks, for each row, the nodes on its way to the one in `apply`."""
        nodes = apply(self.tree_, X, self.n_jobs)
        shape, rows = (len(nodes), self.tree_.node_count), np.arange(len(nodes))
        marked = [(rows, nodes)]
        while nodes.any():
            rows, nodes = rows[nodes > 0], self.tree_.parent[nodes[nodes > 0]]
            marked.append((rows, nodes))
        places = np.concatenate(marked, axis=1)
        return csr_matrix((np.ones(places.shape[1], np.intp), tuple(places)), shape)

    def get_n_leaves(self) -> int:
        return self.tree_.n_leaves

    def get_depth(self) -> int:
        return self.tree_.max_depth

    @property
    def tree_(self) -> Tree:
        return self._fitted().tree

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of all the impurity that the tree removes."""
        return self.tree_.importances()

    @property
    def n_features_in_(self) -> int:
        return len(self.tree_.schema.columns)

    @property
    def n_outputs_(self) -> int:
        self._fitted()
        return 1

    @property
    def max_features_(self) -> int:
        """How many columns were tried at each node."""
        return count_features(self._fitted().parameters.get("max_features"), self.n_features_in_)

    @property
    def feature_names_in_(self) -> Array:
        if not self.tree_.schema.named:
            raise AttributeError("The training table had no column names.")
        return np.array(self.tree_.schema.names, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """In a notebook a fitted model shows its tree, unless scikit-learn is set to show text."""
        if not hasattr(self, "model_") or get_config()["display"] != "diagram":
            return dict(super()._repr_mimebundle_(**options))
        return {"text/plain": repr(self), "text/html": self._repr_html_inner()}

    def _repr_html_inner(self) -> str:
        if not hasattr(self, "model_"):
            return str(super()._repr_html_inner())
        from cleartree.plot.figures import notebook_html

        return notebook_html(self.model_)

    def _fitted(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        return self.model_

    def _answer(self, answer: Callable[..., Array], X: Any, name: str) -> Array:
        if not is_dask(X):
            return answer(self._fitted(), X, self.n_jobs)
        from cleartree.distributed.predict import answer_lazily

        return cast(Array, answer_lazily(answer, self._fitted(), X, name))

    def _tally(self, X: Any, y: Any, sample_weight: Any) -> Any:
        """The results to score by. `y` and the weights are read as `fit` reads them."""
        return tally_of(self._fitted(), partitions_of(X, y, sample_weight), self.n_jobs).results

    def _parameters(self) -> dict[str, Any]:
        """Those that the algorithm knows; a subclass may have more."""
        return {
            name: value for name, value in vars(self).items() if name in DEFAULTS[self.algorithm]
        }

    def _fit(self, X: Any, y: Any, **data: Any) -> Self:
        learn: Callable[..., Model] = train
        if is_dask(X):
            from cleartree.distributed.train import train_on_dask as learn
        elif getattr(y, "shape", ())[1:] == (1,):
            warnings.warn(
                "A column-vector y was passed when a 1d array was expected.",
                DataConversionWarning,
                stacklevel=3,
            )
        parameters = self._parameters()
        self.model_ = learn(
            X, y, self.algorithm, regression=is_regressor(self), **data, **parameters
        )
        return self


class TreeClassifier(ClassifierMixin, TreeEstimator):  # type: ignore[misc]
    def predict_proba(self, X: Any) -> Array:
        """The share of each class in `classes_` for each row."""
        return self._answer(partial(watched, predict_values), X, "shares")

    def predict_log_proba(self, X: Any) -> Array:
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy. `y` may hold any labels that `fit` takes."""
        return float(self._tally(X, y, sample_weight).accuracy)

    @property
    def classes_(self) -> Any:
        return self.tree_.schema.class_array

    @property
    def n_classes_(self) -> int:
        return len(self.classes_)

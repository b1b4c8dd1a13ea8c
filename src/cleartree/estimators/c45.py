"""The C4.5 estimator."""

from typing import Any

from cleartree.estimators.base import TreeClassifier


class C45Classifier(TreeClassifier):
    """C4.5 Release 8, as Weka's J48 grows it: gain ratio, spread blanks, error-based pruning.

    Parameters
    ----------
    prune : Whether to prune by estimated errors.
    confidence : Lower values prune more.
    min_cases : The weight that at least two branches of a test must hold. A sample weight counts
        as that many rows; weights that add up to 1 or less are shares of the rows.
    subtree_raising : Whether pruning may put a node's largest branch in its place.
    max_depth, class_weight, categorical_features, n_jobs : As in `CARTClassifier`.
    """

    algorithm = "c45"

    def __init__(
        self,
        *,
        prune: bool = True,
        confidence: float = 0.25,
        min_cases: float = 2,
        subtree_raising: bool = True,
        max_depth: int | None = None,
        class_weight: Any = None,
        categorical_features: Any = "auto",
        n_jobs: int | None = -1,
    ) -> None:
        self.prune = prune
        self.confidence = confidence
        self.min_cases = min_cases
        self.subtree_raising = subtree_raising
        self.max_depth = max_depth
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.n_jobs = n_jobs

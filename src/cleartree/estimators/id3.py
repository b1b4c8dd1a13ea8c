"""The ID3 estimator."""

from typing import Any

from cleartree.estimators.base import TreeClassifier


class ID3Classifier(TreeClassifier):
    """The textbook tree: the highest information gain, a branch per value, no pruning.

    Text, booleans and whole-number columns with at most 10 values are nominal; other numbers get
    thresholds. A row with a blank goes down every branch in proportion. `categorical_features`
    replaces the rule for whole numbers with a list of columns. The other parameters are as in
    scikit-learn, except that `n_jobs=-1`, all allowed cores, is the default.
    """

    algorithm = "id3"

    def __init__(
        self,
        *,
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        class_weight: Any = None,
        categorical_features: Any = "auto",
        n_jobs: int | None = -1,
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.min_impurity_decrease = min_impurity_decrease
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.n_jobs = n_jobs

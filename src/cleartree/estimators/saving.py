"""Saving an estimator to a model file, and getting a fitted one back."""

import os

from cleartree.estimators.base import TreeEstimator
from cleartree.estimators.c45 import C45Classifier
from cleartree.estimators.cart import CARTClassifier, CARTRegressor
from cleartree.estimators.id3 import ID3Classifier
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.model_file import read_model, write_model

_CLASSIFIERS = {kind.algorithm: kind for kind in (CARTClassifier, C45Classifier, ID3Classifier)}


def save(model: Model | Fitted, path: str | os.PathLike[str]) -> None:
    """Write a fitted model as JSON. The file is replaced whole or not at all."""
    write_model(model_of(model), path)


def load(path: str | os.PathLike[str]) -> TreeEstimator:
    """Read a model file as a fitted estimator. Nothing in the file is run."""
    return as_estimator(read_model(path))


def as_estimator(model: Model) -> TreeEstimator:
    estimator = (_CLASSIFIERS[model.algorithm] if model.tree.schema.classes else CARTRegressor)()
    known = estimator.get_params()
    estimator.set_params(
        **{name: model.parameters[name] for name in known.keys() & model.parameters}
    )
    estimator.model_ = model
    return estimator

"""The four estimators by short names, set to grow their whole tree."""

import cleartree as ct

CLASSIFIERS = ["cart", "id3", "c45"]
LEARNERS = [*CLASSIFIERS, "regression"]


def unpruned(name, **parameters):
    if name == "id3":
        return ct.ID3Classifier(**parameters)
    if name == "c45":
        return ct.C45Classifier(prune=False, **parameters)
    estimator = {"cart": ct.CARTClassifier, "regression": ct.CARTRegressor}[name]
    return estimator(ccp_alpha=0, **parameters)

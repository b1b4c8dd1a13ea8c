"""Single decision trees that people can read, check and ship."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cleartree.errors import DriftWarning as DriftWarning
    from cleartree.errors import InputError as InputError
    from cleartree.estimators.c45 import C45Classifier as C45Classifier
    from cleartree.estimators.cart import CARTClassifier as CARTClassifier
    from cleartree.estimators.cart import CARTRegressor as CARTRegressor
    from cleartree.estimators.id3 import ID3Classifier as ID3Classifier
    from cleartree.estimators.saving import load as load
    from cleartree.estimators.saving import save as save
    from cleartree.estimators.written import from_dict as from_dict
    from cleartree.export.explanations import explain as explain
    from cleartree.export.graphviz import export_graphviz as export_graphviz
    from cleartree.export.nested import export_dict as export_dict
    from cleartree.export.python import export_python as export_python
    from cleartree.export.rules import export_rules as export_rules
    from cleartree.export.sql import export_sql as export_sql
    from cleartree.export.text import export_text as export_text
    from cleartree.io import read_table as read_table
    from cleartree.plot.figures import plot_tree as plot_tree
    from cleartree.reporting.check import Check as Check
    from cleartree.worked_steps.lesson import steps as steps
    from cleartree.worked_steps.textbook import entropy as entropy
    from cleartree.worked_steps.textbook import gini as gini
    from cleartree.worked_steps.textbook import split_scores as split_scores
    from cleartree.workflow.checking import check as check
    from cleartree.workflow.evaluating import evaluate as evaluate
    from cleartree.workflow.fit import Fit as Fit
    from cleartree.workflow.fitting import fit_table as fit_table
    from cleartree.workflow.report import report as report

# Each name is imported on first use, so that `import cleartree` loads nothing heavy.
_HOMES = {
    "C45Classifier": "estimators.c45",
    "CARTClassifier": "estimators.cart",
    "CARTRegressor": "estimators.cart",
    "ID3Classifier": "estimators.id3",
    "load": "estimators.saving",
    "save": "estimators.saving",
    "InputError": "errors",
    "DriftWarning": "errors",
    "check": "workflow.checking",
    "Check": "reporting.check",
    "evaluate": "workflow.evaluating",
    "explain": "export.explanations",
    "from_dict": "estimators.written",
    "export_dict": "export.nested",
    "export_graphviz": "export.graphviz",
    "export_python": "export.python",
    "export_rules": "export.rules",
    "export_sql": "export.sql",
    "export_text": "export.text",
    "entropy": "worked_steps.textbook",
    "gini": "worked_steps.textbook",
    "split_scores": "worked_steps.textbook",
    "steps": "worked_steps.lesson",
    "plot_tree": "plot.figures",
    "read_table": "io",
    "report": "workflow.report",
    "fit_table": "workflow.fitting",
    "Fit": "workflow.fit",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cleartree' has no attribute {name!r}")
    return getattr(import_module(f"cleartree.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

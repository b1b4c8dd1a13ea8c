"""The names that a caller gives to classes and columns, in place of the tree's own."""

from collections.abc import Iterable, Mapping
from typing import Any

from cleartree.data.labels import codes_among
from cleartree.data.names import listed, quoted
from cleartree.errors import InputError
from cleartree.text.values import label_text
from cleartree.tree.model import Fitted, Model, model_of
from cleartree.tree.schema import UNSEEN, Label, Schema

Names = Mapping[Any, str] | Iterable[str] | None
"""A name for each, in order; or a mapping for some of them."""
Classes = tuple[Label, ...] | None


def class_labels(model: Model, class_names: Names = None) -> list[Label]:
    """What to call each class: as given, else as the model does. Empty for regression."""
    if class_names is None and model.class_names:
        return list(model.class_names)
    return _class_labels(model.tree.schema.classes, class_names)


def class_choices(
    classes: Classes, names: tuple[str, ...] | None, positive: Any, class_names: Names
) -> dict[str, Any]:
    """The fields of a `Model` that store these choices. `names` are those that it has so far."""
    choices: dict[str, Any] = {}
    if class_names is not None:
        choices["class_names"] = names = tuple(map(str, _class_labels(classes, class_names)))
        if len(set(names)) < len(names):
            raise InputError(f"Two classes can't have one name: {listed(names)}.")
    if positive is not None:
        choices["positive"] = _class_called(positive, classes, names)
    return choices


def column_names(schema: Schema, feature_names: Names = None) -> list[str]:
    """What to call each column."""
    return [str(name) for name in _renamed([*schema.names], feature_names, "column", "columns")]


def positive_class(model: Model | Fitted, positive: Any = None) -> int | None:
    """The place in `classes` of the class with this label or name; by default, the model's."""
    model = model_of(model)
    if positive is None:
        return model.positive_class
    return _class_called(positive, model.tree.schema.classes, model.class_names)


def _class_labels(classes: Classes, class_names: Names) -> list[Label]:
    if classes is None and class_names is not None:
        raise InputError("Class names were given, but this tree predicts a number.")
    return _renamed(list(classes or ()), class_names, "class", "classes")


def _class_called(positive: Any, classes: Classes, names: tuple[str, ...] | None) -> int:
    if classes is None:
        raise InputError("A positive class was given, but this tree predicts a number.")
    for labels in (classes, names or ()):
        if (place := codes_among(labels, [positive])[0]) != UNSEEN:
            return place
    # The reader merges `Yes` and `yes`, so the user may know the class by another spelling.
    alike = [
        at for at, one in enumerate(classes) if str(one).casefold() == str(positive).casefold()
    ]
    if len(alike) != 1:
        raise InputError(
            f"The positive class can't be {quoted(positive)}: the classes are {listed(classes)}."
        )
    return alike[0]


def _renamed(labels: list[Label], names: Names, one: str, several: str) -> list[Label]:
    if names is None:
        return labels
    if not isinstance(names, Mapping):
        if isinstance(names, str) or not isinstance(names, Iterable):
            raise InputError(f"Give the {one} names as a list or a dict, not {names!r}.")
        given: list[Label] = [str(name) for name in names]
        if len(given) != len(labels):
            raise InputError(
                f"Give one name for each of the {len(labels)} {several} ({_some(labels)}), "
                f"not {len(given)}."
            )
        return given
    # The command line has only text for keys, so "1" names the class 1.
    places: dict[Any, int] = {label_text(label): at for at, label in enumerate(labels)}
    places |= {str(label): at for at, label in enumerate(labels)}
    places |= {label: at for at, label in enumerate(labels)}
    renamed = labels.copy()
    for key, name in names.items():
        if key not in places:
            raise InputError(
                f"There is no {one} {key!r} to name: the {several} are {_some(labels)}."
            )
        renamed[places[key]] = str(name)
    return renamed


def _some(labels: list[Label]) -> str:
    return ", ".join(map(label_text, labels[:10])) + (", ..." if len(labels) > 10 else "")

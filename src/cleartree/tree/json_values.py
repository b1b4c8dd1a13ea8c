"""Arrays and parameters as strict JSON values, and back. Nothing read here is trusted."""

import math
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from cleartree.tree.tree import Floats

T = TypeVar("T")

# JSON has no tokens for these.
_SPELLINGS: dict[str, str | None] = {"nan": None, "inf": "inf", "-inf": "-inf"}
_MEANINGS = {spelling: float(name) for name, spelling in _SPELLINGS.items()}
_TYPE_NAMES = {dict: "an object", list: "a list", str: "text", bool: "true or false"}


class DamageError(Exception):
    """A part of a model is not what it must be."""


class _NotPlainError(Exception):
    """A parameter holds an object that JSON can't."""


def require(holds: Any, fault: str) -> None:
    """Raise unless `holds`, a flag or an array of them, is true throughout."""
    if not np.all(holds):
        raise DamageError(fault)


def part(holder: Any, name: str, kind: type[T]) -> T:
    """The member of a JSON object that has this name, which must be of this type."""
    if not isinstance(holder, dict) or name not in holder:
        raise DamageError(f'"{name}" is missing')
    found = holder[name]
    if type(found) is not kind:
        raise DamageError(f'"{name}" is not {_TYPE_NAMES.get(kind, "a whole number")}')
    return found


def floats_to_json(numbers: Any) -> list[Any]:
    array = np.asarray(numbers, np.float64)
    values: list[Any] = array.tolist()
    for at in np.flatnonzero(~np.isfinite(array)).tolist():
        values[at] = _SPELLINGS[repr(values[at])]
    return values


def floats_from_json(values: Any, name: str) -> Floats:
    fault = f'"{name}" is not a list of numbers'
    require(isinstance(values, list), fault)
    types = set(map(type, values))
    require(types <= {int, float, str, type(None)}, fault)
    try:
        if not types <= {int, float}:
            values = [v if isinstance(v, int | float) else _MEANINGS[v] for v in values]
        return np.array(values, np.float64)
    except (KeyError, OverflowError):
        raise DamageError(fault) from None


def ints_from_json(values: list[Any], name: str, dtype: DTypeLike) -> NDArray[Any]:
    require(set(map(type, values)) <= {int}, f'"{name}" is not a list of whole numbers')
    try:
        return np.array(values, dtype)
    except OverflowError:
        raise DamageError(f'"{name}" holds a number that is out of range') from None


def parameters_to_json(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that are plain data; others, such as a splitter object, are left out."""
    kept = {}
    for name, value in parameters.items():
        try:
            kept[name] = _tagged(value)
        except _NotPlainError:
            continue
    return kept


def parameters_from_json(members: dict[str, Any]) -> dict[str, Any]:
    try:
        return {name: _untagged(value) for name, value in members.items()}
    except (TypeError, ValueError, RecursionError):
        raise DamageError('"parameters" holds a value of no known form') from None


def _tagged(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": repr(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | range):
        return [_tagged(item) for item in value]
    if isinstance(value, set | frozenset):
        return [_tagged(item) for item in sorted(value, key=repr)]
    if isinstance(value, tuple):
        return {"tuple": [_tagged(item) for item in value]}
    if isinstance(value, Mapping):
        return {"dict": [[_tagged(key), _tagged(item)] for key, item in value.items()]}
    raise _NotPlainError


def _untagged(value: Any) -> Any:
    match value:
        case list():
            return [_untagged(item) for item in value]
        case {"float": "inf" | "-inf" | "nan" as name}:
            return float(name)
        case {"tuple": list(items)}:
            return tuple(_untagged(items))
        case {"dict": list(pairs)}:
            return dict(_untagged(pairs))
        case dict():
            raise ValueError(value)
    return value

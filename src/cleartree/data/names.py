"""Matching a name that someone typed against the names that exist."""

import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from difflib import get_close_matches

from cleartree.errors import InputError

_LONGEST_NAME = 1000
"""Survey questions are long, and may differ only at the end."""


def name_key(name: str) -> str:
    """A name without what people can't be expected to match: case, spaces, full-width forms."""
    with suppress(UnicodeError):  # Under an ASCII locale, arguments arrive as escaped bytes.
        name = name.encode(errors="surrogateescape").decode()
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def find_name(name: str, names: Sequence[str]) -> str | None:
    """`name` itself, else the only one of `names` that differs just in case, spaces or width.

    A name that a message has cut short with … is the one that starts so.
    """
    if name in names:
        return name
    key = name_key(name)
    alike = [other for other in names if name_key(other) == key]
    if not alike and name.endswith("…") and key != "...":
        alike = [other for other in names if name_key(other).startswith(key.removesuffix("..."))]
    return alike[0] if len(alike) == 1 else None


def find_names(asked: Iterable[str], names: Sequence[str]) -> list[str]:
    """The columns meant, where `a,b` is two unless one is so named. The error has every miss."""
    parts = [
        part
        for name in asked
        for part in ([name] if find_name(name, names) else name.replace("，", ",").split(","))
    ]
    found = {part.strip(): find_name(part, names) for part in parts}
    if unknown := [part for part, name in found.items() if name is None]:
        raise InputError(" ".join(unknown_name(part, names) for part in unknown))
    return list(dict.fromkeys(filter(None, found.values())))


def nearest_names(name: str, names: Iterable[str], count: int = 3) -> list[str]:
    """The names most like `name`, best first; none if nothing is close."""
    key = name_key(name)
    keys = {other: name_key(other) for other in names}
    close = get_close_matches(key, set(keys.values()), count, cutoff=0.5)
    nearest = [other for match in close for other in keys if keys[other] == match]
    nearest += [other for other in keys if key and key in keys[other] and other not in nearest]
    return nearest[:count]


def quoted(text: object, longest: int = 60) -> str:
    """Users' text for a message: in quotes, cut short, with control characters escaped."""
    whole = str(text)
    return repr(whole if len(whole) <= longest else whole[:longest] + "…")


def listed(names: Sequence[object], most: int = 12) -> str:
    shown = ", ".join(quoted(name) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def unknown_name(name: str, names: Sequence[str], what: str = "column") -> str:
    """A sentence or two saying that `name` isn't there, and what is."""
    nearest = nearest_names(name, names)
    if nearest:
        advice = f"Did you mean {' or '.join(quoted(one, _LONGEST_NAME) for one in nearest)}?"
    else:
        advice = f"The {what}s are {listed(names)}."
    return f"There is no {what} {quoted(name)}. {advice}"

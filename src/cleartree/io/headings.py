"""The names of the columns, from a header of one row or several."""

import re
from collections import Counter
from collections.abc import Sequence

from cleartree.data.names import name_key
from cleartree.io.cells import tidy_name

Row = dict[int, str]
"""A row's filled cells, by position."""

IMPORT_ID = re.compile(r"""\{\s*["']ImportId""")
"""How the cells start in the last header row of Qualtrics."""
FILLER = re.compile(r"(Open-Ended )?Response|(开放式)?回[答复应]")
"""What SurveyMonkey writes under a question that has no parts."""
_QUESTION = re.compile(r"\w.*\w ?[?？]|^Q\d+(_\w+)?$")


def is_survey(rows: Sequence[Row]) -> bool:
    cells = (cell for row in rows for cell in row.values())
    return any(_QUESTION.search(c) or FILLER.fullmatch(c) or IMPORT_ID.match(c) for c in cells)


def count_names(rows: Sequence[Row]) -> int:
    """How many columns these header rows tell apart."""
    return len(set(map(tuple, _stacks(rows).values())))


def joined_names(rows: Sequence[Row], wanted: Sequence[str]) -> list[str]:
    """A column's lowest heading. In a survey, or if that repeats, those above go in front.

    A column takes a `wanted` name that is any one of its headings, or all of them.
    """
    stacks, survey = _stacks(rows), is_survey(rows)
    repeats = Counter(stack[-1] for stack in stacks.values())
    names, known_as = [""] * (max(stacks) + 1), dict[str, set[int]]()
    for j, stack in stacks.items():
        told = [part for part in stack if not FILLER.fullmatch(part)] or stack
        names[j] = " ".join(told if survey or repeats[stack[-1]] > 1 else stack[-1:])
        for name in (*stack, " ".join(stack)):
            known_as.setdefault(name_key(name), set()).add(j)
    taken = set(map(name_key, names))
    for name in wanted:
        if name_key(name) not in taken and len(places := known_as.get(name_key(name), ())) == 1:
            names[min(places)] = name
    return names


def _stacks(rows: Sequence[Row]) -> dict[int, list[str]]:
    """Each column's headings from the top. One over a group stands only in its first column."""
    stacks, above = {}, list[str]()
    for j in sorted({j for row in rows for j in row}):
        own = [tidy_name(row.get(j, "")) for row in rows]
        first = next((level for level, part in enumerate(own) if part), 0)
        above = above[:first] + own[first:] if above else own
        parts = {name_key(part): part for part in above if part and not IMPORT_ID.match(part)}
        stacks[j] = [*parts.values()] or [""]
    return stacks

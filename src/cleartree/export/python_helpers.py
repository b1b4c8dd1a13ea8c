"""The source of the functions that an exported Python module may need."""

import ast
from functools import cache

_IMPORTS = {
    "datetime": ("datetime", "time", "timedelta"),
    "decimal": ("Decimal",),
    "math": ("isinf", "nan"),
    "numbers": ("Real",),
}
# Each starts with the function that it is known by. A module has them in this order.
_SOURCES = (
    '''
def read(row):
    """The columns that the tree tests. A blank becomes NaN, for which <=, > and == are false."""
    return {
        name: nan if is_blank(row[name]) else convert(row[name])
        for name, convert in COLUMNS.items()
    }
''',
    """
def is_blank(value):
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA
        return True
""",
    """
def number(value):
    value = value.total_seconds() if hasattr(value, "total_seconds") else float(value)
    if isinf(value):
        raise ValueError("The tree can't take an infinite value.")
    return value
""",
    '''
def moment(value):
    """Microseconds since 1970, in UTC if the value has a time zone."""
    when = datetime.fromisoformat(str(getattr(value, "start_time", value)))
    since = when.replace(tzinfo=None) - datetime(1970, 1, 1) - (when.utcoffset() or timedelta())
    return float(since // timedelta(microseconds=1))
''',
    '''
def day(value):
    """Days since 1970; a time of day is dropped."""
    return moment(value) // 86_400_000_000
''',
    '''
def text(value):
    """A category as text, so that 1, 1.0 and "1" are the same one."""
    if isinstance(value, (Real, Decimal)) and not isinstance(value, (bool, int)):
        whole = float(value).is_integer() and int(value) == value
        return str(int(value) if whole else float(value))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)
''',
    '''
def one_of(*categories, otherwise="unseen"):
    """A converter to these categories. Text matches a number or a boolean by what it says."""
    by_text = {text(label): label for label in categories}
    booleans = {"true": True, "false": False}
    by_meaning = {booleans[w.lower()]: by_text[w] for w in by_text if w.lower() in booleans}
    by_meaning.update({label: label for label in categories if not isinstance(label, str)})
    other = nan if otherwise == "blank" else object()

    def meaning(words):
        if words.lower() in booleans:
            return booleans[words.lower()]
        try:
            exact = Decimal(words)
            return exact if exact == exact.to_integral_value() else float(exact)
        except ArithmeticError:
            return None

    def convert(value):
        words = text(value)
        if words in by_text:
            return by_text[words]
        is_flag = type(value).__name__ in ("bool", "bool_")  # NumPy's too
        digit = by_text.get(str(int(value)), other) if is_flag else other
        return by_meaning.get(meaning(words), digit)

    return convert
''',
    '''
def blend(row):
    """The mix of the leaves that a row reaches when a blank sends a share down every branch."""
    totals = {}
    waiting = [(0, 1.0)]
    while waiting:
        node, share = waiting.pop()
        name, branches = TESTS.get(node, (None, []))
        taken = [
            (child, share * part if is_blank(row[name]) else share)
            for test, operand, part, child in branches
            if (part if is_blank(row[name]) else COMPARE[test](row[name], operand))
        ]
        waiting += reversed(taken)
        if not taken:
            for key, value in VALUES[node].items():
                totals[key] = totals.get(key, 0.0) + share * value
    return totals


COMPARE = {
    "<=": lambda value, threshold: value <= threshold,
    ">": lambda value, threshold: value > threshold,
    "in": lambda value, categories: value in categories,
    "not in": lambda value, categories: value not in categories,
}
''',
    '''
def likeliest(shares):
    """The class with the largest share; the first one wins a tie."""
    least = max(shares.values()) - TIE
    return CLASSES[min(place for place, share in shares.items() if share >= least)]
''',
)
_HELPERS = {source.partition("(")[0].split()[1]: source.strip() for source in _SOURCES}


def helper_sources(called: set[str]) -> tuple[str, list[str]]:
    """The import lines and the sources for these helpers, and for those that they call."""
    needed = called.union(*map(_names_used, called))
    imports = [
        f"from {module} import {', '.join(used)}"
        for module, names in _IMPORTS.items()
        if (used := [name for name in names if name in needed])
    ]
    return "\n".join(imports), [source for name, source in _HELPERS.items() if name in needed]


@cache
def _names_used(helper: str) -> set[str]:
    """The names in a helper's source, and in those of the helpers that it calls."""
    names = {one.id for one in ast.walk(ast.parse(_HELPERS[helper])) if isinstance(one, ast.Name)}
    return names.union(*map(_names_used, names & _HELPERS.keys()))

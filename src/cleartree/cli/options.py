"""Arguments and options that several commands share."""

import csv
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from cleartree.errors import InputError, Keyword

ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A model.json saved by `fit --out`.")]
_FORMATS = "A CSV, Excel, ods, Parquet, JSON, SPSS, Stata, SAS or ARFF file; - for stdin."
TableFile = Annotated[Path, Argument(metavar="FILE", help=_FORMATS)]
TableFiles = Annotated[
    list[Path],
    Argument(
        metavar="FILE...",
        help=f"{_FORMATS} Or CSV or Parquet files "
        "that form one table: several, a folder, or a pattern such as 'data/*.csv'.",
    ),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster, as tcp://HOST:8786.")
]
ClassNames = Annotated[
    str | None, Option(metavar="0=stays,1=leaves", help="Names to show for the classes.")
]
Positive = Annotated[
    str | None, Option(metavar="CLASS", help="The class of interest; by default the rarer of two.")
]
Language = Annotated[Literal["en", "zh"], Option(help="English or Chinese.")]

Target = Annotated[str, Option(metavar="COLUMN", help="The column to predict.")]
Algorithm = Annotated[Literal["cart", "c45", "id3"], Option(case_sensitive=False)]
Criterion = Annotated[
    str | None, Option(metavar="NAME", help="For CART: gini, entropy or squared_error.")
]
MaxDepth = Annotated[int | None, Option(metavar="N", help="At most N tests on the way to a leaf.")]
MaxLeaves = Annotated[int | None, Option(metavar="N", help="At most N leaves.")]
MinLeaf = Annotated[int | None, Option(metavar="N", help="At least N rows in a leaf.")]
CcpAlpha = Annotated[
    str | None, Option(metavar="ALPHA", help="CART's pruning strength: a number, auto or cv.")
]
NoPrune = Annotated[bool, Option("--no-prune", help="Keep the tree as grown.")]
NoLookahead = Annotated[
    bool, Option("--no-lookahead", help="Grow greedily, even with --max-depth or --max-leaves.")
]
Task = Annotated[
    Literal["classification", "regression"] | None,
    Option(help="By default the target's values decide."),
]
Drop = Annotated[
    list[str] | None, Option(metavar="COLUMN", help="A column not to use. Can be repeated.")
]
Keep = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="Use a column that looks like an ID. Can be repeated."),
]
Categorical = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="A column whose numbers are categories. Can be repeated."),
]
Order = Annotated[
    list[str] | None,
    Option(metavar="COLUMN=A,B,C", help="A column's categories, low to high. Can be repeated."),
]

Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook to read.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="A text file's encoding, as gbk.")]
Delimiter = Annotated[
    str | None, Option(metavar="MARK", help="What separates cells: a character, tab or space.")
]
Decimal = Annotated[Literal[".", ","] | None, Option(help="The decimal mark.")]
DateOrder = Annotated[
    Literal["dmy", "mdy", "ymd"] | None, Option(help="How to read a date like 03/04/2024.")
]
Missing = Annotated[
    list[str] | None, Option(metavar="WORD", help="A word that means blank. Can be repeated.")
]
HeaderRow = Annotated[
    int | None, Option(metavar="N", help="The line that names the columns; 0 if none does.")
]
SkipRows = Annotated[str | None, Option(metavar="N,N", help="Lines to leave out.")]


def as_option(keyword: Keyword) -> str:
    """How an error names a keyword here: as the option that works when pasted."""
    from cleartree.data.names import quoted

    flag, text = "--" + keyword.name.replace("_", "-"), str(keyword.value)
    if any(keyword.value is bare for bare in (None, ..., True)):
        return flag
    bare = text.isalnum() and len(text) <= 60
    return f"{flag}{'=' if text.startswith('-') else ' '}{text if bare else quoted(text)}"


def keywords(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A command's arguments by name, with those that are typed as text parsed."""
    parsers: dict[str, Callable[[Any], Any]] = {
        "class_names": parse_class_names,
        "order": parse_orders,
        "skip_rows": parse_lines,
        "ccp_alpha": _parse_alpha,
    }
    return {
        name: parsers[name](value) if name in parsers and value is not None else value
        for name, value in arguments.items()
    }


def parse_class_names(text: str | None) -> dict[str, str] | list[str] | None:
    """`0=stays,1=leaves`, or just `stays,leaves` in the order of the classes."""
    if text is None:
        return None
    items = _items(text)
    pairs = [item.rpartition("=") for item in items]
    if not any(sign for _, sign, _ in pairs) and all(items):
        return items
    if not all(sign and name for _, sign, name in pairs):
        raise InputError(f"Write --class-names like 0=stays,1=leaves, not {text!r}.")
    return {label.strip(): name.strip() for label, _, name in pairs}


def parse_orders(texts: list[str]) -> dict[str, list[str]]:
    """Each is like `salary=low,medium,high`. A value that holds a comma goes in double quotes."""
    orders = {}
    for text in texts:
        name, _, listing = text.replace("＝", "=").partition("=")
        mark = "," if "," in listing else "，"
        cells = csv.reader([" ".join(listing.split())], delimiter=mark, skipinitialspace=True)
        name, values = name.strip(), [value.strip() for value in next(cells)]
        if not name or len(values) < 2 or not all(values):
            raise InputError(f"Write --order like salary=low,medium,high, not {text!r}.")
        if name in orders:
            raise InputError(f"--order is given twice for {name!r}.")
        orders[name] = values
    return orders


def parse_lines(text: str | None) -> list[int]:
    try:
        return [int(item) for item in _items(text)] if text else []
    except ValueError:
        raise InputError(f"--skip-rows takes line numbers, such as 2,15, not {text!r}.") from None


def _parse_alpha(text: str) -> float | str:
    try:
        return text if text in ("auto", "cv") else float(text)
    except ValueError:
        raise InputError(f"--ccp-alpha must be a number, auto or cv, not {text!r}.") from None


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.replace("，", ",").split(",")]

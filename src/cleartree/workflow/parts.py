"""The rows of a file that have a target, and their division into training and scoring parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cleartree.data.encode import encode_table
from cleartree.data.names import quoted
from cleartree.data.repeats import repeat_groups
from cleartree.errors import InputError, RowError
from cleartree.io import Source
from cleartree.tree.tree import Flags, Ints
from cleartree.workflow.holdout import FEWEST_ROWS, hold_out, number_strata


@dataclass(frozen=True, eq=False)
class Part:
    source: Source
    positions: Ints
    """Where the rows are in `source.table`."""
    X: pd.DataFrame
    y: pd.Series
    groups: Ints | None = None
    """A number a row, which identical rows share, if those are kept together."""

    def __len__(self) -> int:
        return len(self.positions)

    def take(self, rows: Flags) -> "Part":
        groups = None if self.groups is None else self.groups[rows]
        return Part(self.source, self.positions[rows], self.X.loc[rows], self.y.loc[rows], groups)

    @property
    def repeats(self) -> int:
        """The rows that repeat an earlier one's features, if those are kept together."""
        return 0 if self.groups is None else len(self) - len(pd.unique(self.groups))

    def as_classes(self) -> "Part":
        """The learner takes fractions for classes only when they are declared so."""
        return replace(self, y=self.y.astype("category")) if self.y.dtype.kind == "f" else self


def labelled_rows(source: Source, features: list[str], target: str) -> Part:
    table = source.table
    rows = np.flatnonzero(table[target].notna())
    if not len(rows):
        raise InputError(f"No row of {source.name} has a value for {quoted(target)}.")
    X = table[features] if len(rows) == len(table) else table[features].iloc[rows]
    return Part(source, rows, X, _whole_as_integers(table[target].iloc[rows]))


def divide(whole: Part, shares: dict[str, float], regression: bool, seed: int) -> dict[str, Part]:
    """A part for each share of the rows, in that order, and last "train", with the rest."""
    if len(whole) < FEWEST_ROWS or not any(shares.values()):
        return {"train": whole}
    rest = replace(whole, groups=repeat_groups(encode_table(whole.X)[1].values))
    parts, left = {}, 1.0
    for name, share in shares.items():
        if not share:
            continue
        y = rest.y
        strata = number_strata(y.to_numpy(np.float64)) if regression else pd.factorize(y)[0]
        held = hold_out(strata, rest.groups, share / left, seed)
        if held.any():
            parts[name], rest, left = rest.take(held), rest.take(~held), left - share
    return parts | {"train": rest}


@contextmanager
def naming_lines(source: Source, positions: Ints | None = None) -> Iterator[None]:
    """Reword an error about one of the rows at `positions` with its line in the file."""
    try:
        yield
    except RowError as error:
        row = error.row if positions is None else int(positions[error.row])
        file = source.name if source.file is None else source.file(row)
        raise error.at(f"line {source.line(row)} of {file}") from None


def _whole_as_integers(y: pd.Series) -> pd.Series:
    """A blank makes a column of 0 and 1 one of 0.0 and 1.0; that must not rename the classes."""
    whole = y.dtype.kind == "f" and ((y == np.floor(y)) & (y.abs() < 2**53)).all()
    return y.astype(np.int64) if whole else y

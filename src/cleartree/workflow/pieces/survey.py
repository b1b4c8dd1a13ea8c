"""What a fit must know of all its pieces before it holds rows out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cleartree.data.target import encode_target
from cleartree.io import Source
from cleartree.tree.schema import Column, Kind
from cleartree.tree.tree import Ints
from cleartree.workflow.parts import labelled_rows, naming_lines
from cleartree.workflow.pieces.copies import Copies, content_hashes
from cleartree.workflow.pieces.lots import Draw, lots_by_content, lots_by_place

_MOST_NUMBERS = 10_000
"""So many different values settle that a numeric target does not hold classes."""


@dataclass(frozen=True, eq=False)
class Survey:
    """Of the rows that have a target."""

    columns: tuple[Column, ...]
    blanks: Ints
    copies: Copies
    highest_lots: pd.DataFrame
    """A row for each value of the target; a column for lots by place, and one for by content."""
    sizes: Ints
    """For each of those two ways to draw, the rows in each part."""

    @property
    def targets(self) -> pd.Series:
        return self.highest_lots.index.to_series().reset_index(drop=True)

    def drawing(self, draw: Draw, regression: bool) -> Draw:
        """The draw that suits these rows, less any part that would get none of them."""
        way = int(self.copies.mostly_distinct)
        lots = self.highest_lots[way].to_numpy()[: 0 if regression else None]
        spared = lots[draw.sides(lots) < len(draw.shares)]
        sizes = self.sizes[way] - np.bincount(draw.sides(spared), minlength=len(draw.parts))
        shares = dict(pair for pair, size in zip(draw.shares.items(), sizes, strict=False) if size)
        return Draw(shares, draw.seed, bool(way), spared)


def survey_piece(
    source: Source, features: list[str], target: str, draw: Draw, piece: int
) -> Survey | None:
    if not source.table[target].notna().any():
        return None
    rows = labelled_rows(source, features, target)
    with naming_lines(source, rows.positions):
        hashes, columns, values = content_hashes(rows.X)
        if rows.y.dtype.kind == "f":
            encode_target(rows.y, len(rows), regression=True)  # refuses infinities
    blanks = [
        np.isnan(cells).sum() if column.has_blanks else 0
        for column, cells in zip(columns, values.T, strict=True)
    ]
    codes, distinct = pd.factorize(rows.y)
    ways = lots_by_place(len(rows), piece, draw.seed), lots_by_content(hashes, draw.seed)
    highest = np.zeros((2, len(distinct)))
    for own, lots in zip(highest, ways, strict=True):
        np.maximum.at(own, codes, lots)
    if isinstance(distinct, pd.CategoricalIndex):
        distinct = distinct.astype(object)
    sizes = [np.bincount(draw.sides(lots), minlength=len(draw.parts)) for lots in ways]
    highest_lots = _bounded(pd.DataFrame(highest.T, distinct.rename(target)))
    return Survey(columns, np.array(blanks), Copies.of_rows(hashes), highest_lots, np.array(sizes))


def merge_surveys(surveys: Sequence[Survey | None]) -> Survey | None:
    if not (parts := [survey for survey in surveys if survey is not None]):
        return None
    lots = pd.concat([part.highest_lots for part in parts]).groupby(level=0, sort=False).max()
    return Survey(
        tuple(map(_one_column, zip(*(part.columns for part in parts), strict=True))),
        np.sum([part.blanks for part in parts], axis=0),
        Copies.merged([part.copies for part in parts]),
        _bounded(lots),
        np.sum([part.sizes for part in parts], axis=0),
    )


def _bounded(lots: pd.DataFrame) -> pd.DataFrame:
    """Fractions come first, since one is enough to tell."""
    if lots.index.dtype.kind not in "iuf" or len(lots) <= _MOST_NUMBERS:
        return lots
    numbers = lots.index.to_numpy(np.float64)
    return lots.iloc[np.argsort(numbers == np.floor(numbers), kind="stable")[:_MOST_NUMBERS]]


def _one_column(columns: Sequence[Column]) -> Column:
    """A piece in which a column is blank takes it for numbers."""
    telling = max(columns, key=lambda one: (one.kind is not Kind.NUMBER, one.kind is Kind.DATETIME))
    categories = dict.fromkeys(label for column in columns for label in column.categories)
    return replace(telling, categories=tuple(categories))

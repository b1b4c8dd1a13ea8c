"""The same steps as in `report.fitting`, each a pass over the pieces."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd

from cleartree.data.names import quoted
from cleartree.data.partitions import Partitions, Rows
from cleartree.distributed.train import train_on_partitions
from cleartree.errors import InputError
from cleartree.io import Source
from cleartree.io.many.listing import Listing, list_files
from cleartree.io.many.opening import OpenFiles, open_pieces
from cleartree.metrics.tally import tally_rows
from cleartree.reporting.notes import DataNote
from cleartree.tree.model import Model
from cleartree.tree.tree import Ints
from cleartree.workflow.evaluating import evaluation_of, with_choices
from cleartree.workflow.findings import Seen, merge_seen
from cleartree.workflow.fit_result import Census, FitResult, fit_findings, reading_notes
from cleartree.workflow.fitting import check_choices, one_leaf, with_orders
from cleartree.workflow.holdout import FEWEST_ROWS
from cleartree.workflow.leakage import giveaways_in, sample_rows
from cleartree.workflow.pieces.copies import content_hashes
from cleartree.workflow.pieces.lots import Draw, lots_by_content, lots_by_place
from cleartree.workflow.pieces.survey import Survey, merge_surveys, survey_piece
from cleartree.workflow.roles import choose_features, column_named, is_regression
from cleartree.workflow.second_file import as_in_training, check_test_columns, notes_on_test_file
from cleartree.workflow.settings import FitSettings

HEAD_CELLS = 4_000_000
"""Identifiers are told from the first rows: about so many cells, but at least `_FEWEST_HEAD`."""
_FEWEST_HEAD = 5_000


@dataclass(frozen=True)
class _Division:
    """How any piece becomes the rows of each part."""

    features: list[str]
    target: str
    target_types: tuple[str, ...]
    """What the target is turned into, one after the other."""
    draw: Draw
    has_copies: bool = False

    def typed(self, y: pd.Series) -> pd.Series:
        return reduce(pd.Series.astype, self.target_types, y)

    def divide(
        self, source: Source, piece: int, parts: Sequence[str]
    ) -> Iterator[tuple[Rows, Ints | None]]:
        """Each part's rows, and a number for each row that its copies in this piece share."""
        X, y, draw = source.table[self.features], source.table[self.target], self.draw
        if y.hasnans:
            X, y = X[y.notna()], y.dropna()
        y = self.typed(y)
        if not draw.shares or not len(y):
            yield from [(Rows(X, y), None)] * len(parts)
            return
        hashes = content_hashes(X)[0] if draw.by_content else None
        if hashes is None:
            sides = draw.sides(lots_by_place(len(y), piece, draw.seed))
        else:
            sides = draw.sides(lots_by_content(hashes, draw.seed))
        for part in parts:
            rows = np.flatnonzero(sides == draw.parts.index(part))
            groups = (
                pd.factorize(hashes[rows])[0] if self.has_copies and hashes is not None else None
            )
            yield Rows(X.take(rows), y.take(rows)), groups


def fit_files(
    listing: Listing, settings: FitSettings, progress: Callable[[float], None] | None = None
) -> FitResult:
    """Hold rows out, learn a tree from the others, and score it on each part."""
    with ExitStack() as stack:
        files = stack.enter_context(open_pieces(listing, settings.reading))
        target = column_named(settings.target, pd.DataFrame(columns=files.columns))
        if settings.orders:
            files = replace(files, sources=files.sources.map(with_orders, target, settings))
        features, left_out = _choose_features(files, target, settings)
        shares = {part: share for part, share in settings.shares.items() if share}
        survey = _survey(files, features, target, Draw(shares, settings.seed))
        regression = is_regression(survey.targets, settings, survey.copies.rows)
        division = _division(survey, Draw(shares, settings.seed), target, regression)

        # Mistakes in the options and the test file are found before the long part.
        y = division.typed(survey.targets)
        check_choices(y, regression, settings)
        test, on_test = None, list[DataNote]()
        if settings.test_file is not None:
            opening = _test_files(settings.test_file, settings, survey, y, regression)
            test, on_test = stack.enter_context(opening)

        parts = {part: _rows_of(files, division, part) for part in division.draw.parts}
        model = train_on_partitions(
            parts["train"],
            settings.algorithm,
            regression=regression,
            validation=parts.get("validation"),
            progress=progress,
            **settings.parameters,
        )
        model = with_choices(model, settings.positive, settings.class_names)
        seen = _score(files, division, model)
        if test is not None:
            whole = _Division(features, target, () if regression else ("category",), Draw({}, 0))
            seen = {"test": _score(test, whole, model)["train"], **seen}

    census = _census(files, survey, division, model)
    notes = giveaways_in(model.tree.schema, seen["train"].sample)
    notes += [*reading_notes(files.notes, census, left_out), *on_test]
    scores = {}
    for part, (tally, _) in seen.items():
        if tally is not None and division.has_copies and part in division.draw.parts:
            # Copies that lie in different pieces are known only from the survey.
            draw, copies = division.draw, survey.copies
            own = draw.sides(lots_by_content(copies.hashes, draw.seed)) == draw.parts.index(part)
            tally = replace(tally, evidence=tally.evidence.at_most(tally.rows * copies.worth(own)))
        if tally is not None:
            scores[part] = evaluation_of(model, tally)
    findings = fit_findings(model, scores, notes, census, settings)
    return FitResult(settings, target, census, findings, left_out)


def _choose_features(
    files: OpenFiles, target: str, settings: FitSettings
) -> tuple[list[str], dict[str, DataNote]]:
    head = files.head(max(HEAD_CELLS // len(files.columns), _FEWEST_HEAD))
    y = head[target].dropna()
    if y.dtype.kind not in "iuf" and len(y) >= _FEWEST_HEAD:
        is_regression(y, settings)  # refuses free text before all of it is collected as classes
    return choose_features(head, target, settings)


def _survey(files: OpenFiles, features: list[str], target: str, draw: Draw) -> Survey:
    pieces = files.sources.map(survey_piece, features, target, draw, each=range(len(files.sizes)))
    survey: Survey | None = pieces.fold(merge_surveys)
    if survey is None:
        raise InputError(f"No row of {files.name} has a value for {quoted(target)}.")
    return survey


def _division(survey: Survey, asked: Draw, target: str, regression: bool) -> _Division:
    draw = survey.drawing(asked, regression)
    if survey.copies.rows < FEWEST_ROWS:
        draw = Draw({}, asked.seed)
    # Pieces may differ in whether they hold 1 or 1.0, and that must not rename a class.
    numbers = {"i": ("int64",), "f": ("float64", "category")}.get(survey.targets.dtype.kind, ())
    has_copies = bool(draw.shares and draw.by_content and survey.copies.repeats)
    features = [column.name for column in survey.columns]
    return _Division(features, target, () if regression else numbers, draw, has_copies)


@contextmanager
def _test_files(
    path: Path, settings: FitSettings, training: Survey, y: pd.Series, regression: bool
) -> Iterator[tuple[OpenFiles, list[DataNote]]]:
    target, classes = str(y.name), one_leaf(y, regression).tree.schema.classes
    reading, columns = as_in_training(settings.reading, training.columns, target, classes)
    listing = list_files([path], [column.name for column in columns])
    with open_pieces(listing, reading, columns) as files:
        check_test_columns(files.name, files.columns, columns)
        features = [column.name for column in training.columns]
        copies = _survey(files, features, target, Draw({}, 0)).copies
        seen = copies.also_in(training.copies) if training.copies.mostly_distinct else 0
        blank = sum(files.sizes) - copies.rows
        yield files, notes_on_test_file(files.name, files.notes, copies.rows, blank, seen)


def _rows_of(files: OpenFiles, division: _Division, part: str) -> Partitions:
    return files.sources.map(_part_of_piece, division, part, each=range(len(files.sizes)))


def _part_of_piece(source: Source, division: _Division, part: str, piece: int) -> Rows:
    return next(division.divide(source, piece, [part]))[0]


def _score(files: OpenFiles, division: _Division, model: Model) -> dict[str, Seen]:
    pieces = files.sources.map(_score_piece, division, model, each=range(len(files.sizes)))
    return dict(zip(division.draw.parts, pieces.fold(_merge_parts), strict=True))


def _score_piece(source: Source, division: _Division, model: Model, piece: int) -> list[Seen]:
    parts, seen = division.draw.parts, []
    for part, (rows, groups) in zip(parts, division.divide(source, piece, parts), strict=True):
        sample = sample_rows(model.tree.schema, rows.X, rows.y) if part == "train" else None
        seen.append(Seen(tally_rows(model, rows.X, rows.y, groups=groups, n_jobs=1), sample))
    return seen


def _merge_parts(pieces: Sequence[list[Seen]]) -> list[Seen]:
    return [merge_seen(part) for part in zip(*pieces, strict=True)]


def _census(files: OpenFiles, survey: Survey, division: _Division, model: Model) -> Census:
    # ID3 makes categories of numbers, which the survey did not collect.
    pairs = zip(survey.columns, model.tree.schema.columns, strict=True)
    categories = {one.name: len(one.categories or other.categories) for one, other in pairs}
    return Census(
        files.name,
        (sum(files.sizes), len(files.columns)),
        survey.copies.rows,
        dict(zip(division.features, survey.blanks.tolist(), strict=True)),
        categories.__getitem__,
        survey.targets.dtype.kind in "iuf",
        survey.copies.repeats * division.has_copies,
        not survey.copies.is_exact,
    )

"""The main job: from a table to a tree and its honest scores."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import reduce
from typing import Any, Literal

import pandas as pd

from cleartree.data.division import FEWEST_ROWS
from cleartree.data.partitions import Partitions
from cleartree.data.target import encode_target
from cleartree.errors import InputError
from cleartree.io.many.listing import Listing, is_many
from cleartree.reporting.findings import Findings
from cleartree.text import Names
from cleartree.text.names import class_choices
from cleartree.tree.schema import Column, Kind
from cleartree.workflow import notes
from cleartree.workflow.checking import with_scores
from cleartree.workflow.dataset import Dataset, encoded
from cleartree.workflow.drift import learn_minding_drift
from cleartree.workflow.evaluating import scored
from cleartree.workflow.fit import Fit
from cleartree.workflow.holdout import Division, as_one_part, target_casts
from cleartree.workflow.keys import grouping_by, with_key
from cleartree.workflow.leakage import leakage_notes
from cleartree.workflow.learning import Learner
from cleartree.workflow.output_folder import checked_folder
from cleartree.workflow.roles import Roles, assign_roles, is_regression
from cleartree.workflow.running import running
from cleartree.workflow.settings import KEYWORDS, FitSettings
from cleartree.workflow.sources import check_frame_options, listing_of, opened, paths_of
from cleartree.workflow.timeline import time_called

Columns = str | Sequence[str] | None
Progress = Callable[[float], None] | None


def fit_table(
    source: Any,
    target: str,
    *,
    algorithm: Literal["cart", "c45", "id3"] = "cart",
    criterion: str | None = None,
    max_depth: int | None = None,
    max_leaves: int | None = None,
    min_leaf: int | None = None,
    ccp_alpha: float | str | None = None,
    no_prune: bool = False,
    no_lookahead: bool = False,
    task: Literal["classification", "regression"] | None = None,
    drop: Columns = None,
    keep: Columns = None,
    categorical: Columns = None,
    order: Mapping[str, Sequence[Any]] | None = None,
    group: str | None = None,
    time: str | None = None,
    weight: str | None = None,
    test: float | None = None,
    test_from: Any = None,
    test_file: Any = None,
    validation: float = 0.0,
    seed: int = 0,
    positive: Any = None,
    class_names: Names = None,
    lang: str = "en",
    out: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    missing: str | Sequence[str] | None = None,
    header_row: int | None = None,
    skip_rows: Sequence[int] | None = None,
    progress: Progress = None,
) -> Fit:
    """Hold rows out, learn a tree from the others, and score it: all that `cleartree fit` does.

    The same rows give the same tree and scores, whatever holds them and wherever the work runs.

    Args:
        source: A file, a folder, a pattern or a list of those; or a pandas, Polars, Arrow or Dask
            data frame.
        target: The column to predict. Rows where it is blank are left out.
        algorithm: Only "cart" predicts numbers.
        criterion: CART's "gini", "entropy" or "squared_error".
        max_depth, max_leaves: Limits on the size. Either makes CART look ahead for a better tree
            of that size, unless `no_lookahead` is set.
        min_leaf: The fewest rows in a leaf.
        ccp_alpha: CART's pruning strength: a number, "auto" or "cv".
        no_prune: Keep the tree as grown.
        task: By default the target's values decide.
        drop: Columns not to use. Those that look like identifiers are left out too, unless
            `keep` names them.
        categorical: Columns whose numbers are categories.
        order: For some columns, all their categories from lowest to highest.
        group: A column, such as a customer's ID, whose equal values stay on one side of every
            division. By default such a key is looked for.
        time: A column of dates or numbers, by which the latest rows are held out.
        weight: A column with each row's weight. None of these three is a feature.
        test: The share of the rows held out for scoring; by default 0.2.
        test_from: In place of a share, the first `time` to hold out.
        test_file: Another source to score on, in place of held-out rows.
        validation: The share of the rows on which to pick the tree's size.
        seed: Picks the held-out rows.
        positive: The class of interest; by default the rarer of two.
        class_names: What outputs call the classes: a list, or a dict from class to name.
        lang: "en" or "zh", for the page and the pictures.
        out: A folder to `write` to.
        scheduler: The address of a Dask cluster to run on.
        sheet, encoding, delimiter, decimal, date_order, missing, header_row, skip_rows: As for
            `read_table`. Only `missing` applies to a data frame.
        progress: Called, from any thread, with the share of the growing that is done.
    """
    given = dict(locals())
    try:
        settings = FitSettings.of(given)
        if out is not None:
            checked_folder(out, paths_of(source) + paths_of(test_file))
        with ExitStack() as stack:
            choices = positive, class_names
            fit = _fit(stack, source, test_file, settings, choices, scheduler, progress)
    except InputError as error:
        raise error.renamed(KEYWORDS) from None
    if out is not None:
        fit.write(out)
    return fit


def _fit(
    stack: ExitStack,
    source: Any,
    test_source: Any,
    settings: FitSettings,
    choices: tuple[Any, Names],
    scheduler: str | None,
    progress: Progress,
) -> Fit:
    for path in paths_of(test_source):
        if str(path) != "-" and not path.expanduser().exists() and not is_many(path):
            raise InputError(f"There is no test file {path}.")
    listing = listing_of(source)
    if listing is None and not paths_of(test_source):
        check_frame_options(settings.reading)
    runner = stack.enter_context(running(listing, scheduler, whole=settings.algorithm == "c45"))
    with ExitStack() as reading:
        sources = reading.enter_context(opened(listing or source, settings.reading, runner))
        if len(sources) == 1:  # Its first rows are looked at before it is encoded.
            sources = reading.enter_context(sources.persisted())
        file, roles = assign_roles(sources, listing, settings)
        prepared = _prepared(sources, file or "the table", roles, settings)
        dataset, roles, division = stack.enter_context(prepared)
    del sources, prepared

    # Mistakes in the options and the test file are found before the long part.
    targets, regression = dataset.summary.targets, division.regression
    y = reduce(pd.Series.astype, target_casts(targets, regression), targets)
    classes = encode_target(y, len(y), regression=regression).classes
    learner = Learner(settings, classes, **class_choices(classes, None, *choices))
    noted, tests = notes.on_reading(dataset.summary, roles), {}
    if test_source is not None:
        on_cluster = runner if scheduler else None
        test_rows = _test_rows(test_source, listing, dataset, roles, learner, on_cluster)
        test_file, test = stack.enter_context(test_rows)
        tests["test"] = as_one_part(test, regression)
        noted += notes.on_test_file(test_file, test, dataset)

    learned, drift = learn_minding_drift(learner, dataset, division, roles.idle_time, progress)
    others = drift.scores if drift else {}
    if learned.wants_cross_validation:
        others = {"cross_validated": learner.cross_validated(dataset, learned), **others}
    model, parts = learned.model, tests | learned.divided.parts
    scores, sample = scored(model, parts)
    model = with_scores(model, scores)
    noted += notes.on_division(learned, scores, dataset, roles, others, drift)
    # What a key or a time seems to give away is no help on the held-out rows.
    leaks = leakage_notes(model, sample, but=learned.dividing_columns)
    noted = sorted(leaks + noted, key=lambda note: not note.is_warning)
    blanks = dict(zip(roles.features, dataset.summary.blanks / dataset.summary.rows, strict=True))
    findings = Findings(model, scores, noted, file, blanks, others)
    rows = None if parts["train"].rows.lazy else parts["train"].rows.compute()[0]
    inputs = paths_of(source) + paths_of(test_source)
    copies, how = learned.copies_kept_together, learned.description(roles.weight)
    return Fit(findings, settings, dataset.summary, roles.left_out, copies, how, inputs, rows)


@contextmanager
def _prepared(
    sources: Partitions, name: str, roles: Roles, settings: FitSettings
) -> Iterator[tuple[Dataset, Roles, Division]]:
    """The encoded table and how to divide it. A key among its features changes their roles."""
    test_from = settings.test_from
    if roles.time is not None and test_from is not None:
        test_from = time_called(roles.time, test_from)
    with ExitStack() as stack:
        dataset = stack.enter_context(encoded(sources, name, roles))
        regression = is_regression(dataset.summary.targets, settings, dataset.summary.rows)
        key, first = roles.group, roles
        if key is None and dataset.summary.rows >= FEWEST_ROWS:
            key, roles = with_key(dataset, roles, regression)
        if roles != first:
            stack.close()
            dataset = stack.enter_context(encoded(sources, name, roles))
        del sources
        grouping = grouping_by(dataset, key, regression, asked=key == roles.group)
        division = Division(
            settings.shares, regression, settings.seed, key, *grouping, roles.time, test_from
        )
        yield dataset, roles, division


@contextmanager
def _test_rows(
    source: Any,
    training_files: Listing | None,
    training: Dataset,
    roles: Roles,
    learner: Learner,
    runner: type[Partitions] | None,
) -> Iterator[tuple[str, Dataset]]:
    """The test file's name and its rows, read with the types of the training columns."""
    roles = Roles(roles.target, roles.features, {}, {}, weight=roles.weight)
    listing, classes = listing_of(source, roles.needed), learner.classes
    if listing and training_files and len(training_files.members) > 1:
        known = {member.path.resolve() for member in training_files.members}
        if both := [member for member in listing.members if member.path.resolve() in known]:
            raise InputError(
                f"The test file {both[0].name} is also among those of {training_files.name}."
            )
    kind = Kind.NUMBER if classes is None else Kind.NOMINAL
    columns = [*training.summary.examples.columns, Column(roles.target, kind, classes or ())]
    columns += [Column(roles.weight)] if roles.weight else []
    # A sheet and line numbers describe the training file alone.
    options = replace(learner.settings.reading, sheet=None, skip_rows=())
    name = listing.name if listing else "test_file"
    with ExitStack() as stack:
        runner = runner or stack.enter_context(running(listing, None))
        sources = stack.enter_context(opened(listing or source, options, runner, columns))
        yield name, stack.enter_context(encoded(sources, name, roles))

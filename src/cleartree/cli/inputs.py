"""Whether a command's input is read whole, or in pieces through Dask."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cleartree.distributed.connecting import running_on
from cleartree.errors import InputError
from cleartree.io.many.listing import is_many, list_files

if TYPE_CHECKING:
    from cleartree.workflow.fit_result import FitResult
    from cleartree.workflow.settings import FitSettings


def in_pieces(
    files: Sequence[Path], scheduler: str | None, test: Path | None = None, *, by_size: bool = True
) -> bool:
    given = [*files, *filter(None, [test])]
    asked = scheduler is not None or len(files) > 1 or any(map(is_many, given))
    if any(str(path) == "-" for path in given):
        if asked:
            raise InputError("Standard input can't go with several files, or with --scheduler.")
        return False
    return asked or (by_size and any(list_files([path]).is_large for path in given))


def check_test_file(test: Path, files: Sequence[Path]) -> None:
    if str(test) != "-" and not test.expanduser().exists() and not is_many(test):
        raise InputError(f"There is no test file {test}.")
    if len(files) > 1:
        # A shell that expands `--test-file test/*.csv` makes training files of all but the first.
        raise InputError(
            "With --test-file, give the training files as one folder or pattern, and put each "
            "pattern in quotes, as in 'train/*.csv'."
        )
    if is_many(files[0]) and str(test) != "-":
        training = {member.path.resolve() for member in list_files(files).members}
        for member in list_files([test]).members:
            if member.path.resolve() in training:
                raise InputError(f"The test file {member.name} is also among those of {files[0]}.")


def fit_in_pieces(
    files: Sequence[Path], settings: "FitSettings", scheduler: str | None, lang: str
) -> "FitResult":
    from cleartree.cli.progress import showing_progress
    from cleartree.learn.parameters import checked_parameters

    listing = list_files(files)
    if settings.algorithm == "c45":
        raise InputError(
            "C4.5 needs all its rows in memory, so it takes one file and no --scheduler. Use "
            "--algorithm cart or id3, or join the files."
        )
    # Reading may take minutes, so a mistyped option is refused first.
    regression = settings.parameters.get("criterion") == "squared_error"
    checked_parameters(settings.algorithm, regression, settings.parameters)
    with running_on(scheduler), showing_progress(lang) as progress:
        from cleartree.workflow.pieces.fitting import fit_files

        return fit_files(listing, settings, progress)

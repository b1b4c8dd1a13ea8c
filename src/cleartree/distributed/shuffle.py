"""Handing what every chunk has for a node to the one task that needs it."""

import pickle
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from cleartree.data.partitions import Partitions, batches, writing
from cleartree.distributed.partitions import DaskPartitions, constant


def shuffle(
    sent: Partitions,
    function: Callable[[list[Any], Any], Any],
    jobs: Sequence[Any],
    sizes: Sequence[int],
    most: int,
) -> list[Any]:
    """`function(items, job)` for each job, in tasks whose `sizes` add up to no more than `most`.

    Every partition of `sent` has a list of items for each job.
    """
    limit = min(most, sum(sizes) / sent.thread_count())
    runs = batches(range(len(jobs)), sizes.__getitem__, limit)
    bundled, work = sent.map(_bundle, runs), constant(function)

    def run(received: Callable[[int], Any]) -> list[Any]:
        tasks = [
            DaskPartitions.submit(
                _do_jobs, work, constant([jobs[place] for place in places]), received(turn)
            )
            for turn, places in enumerate(runs)
        ]
        return [result for results in DaskPartitions(tasks, []).compute() for result in results]

    with sent.scratch_folder() as folder:
        if folder is None or sum(sizes) <= most:
            return run(lambda turn: [piece[turn] for piece in bundled.pieces])
        # The local scheduler would hold all of it in memory.
        paths = [folder / str(place) for place in range(len(sent.pieces))]
        files = list(zip(paths, bundled.map(_write, each=paths).compute(), strict=True))
        return run(lambda turn: DaskPartitions.submit(partial(_read, files, turn)))


def _bundle(items: list[Any], runs: list[list[int]]) -> list[list[Any]]:
    return [[items[place] for place in places] for places in runs]


def _do_jobs(function: Callable[..., Any], jobs: list[Any], bundles: Iterable[Any]) -> list[Any]:
    by_job = zip(*bundles, strict=True)
    return [
        function([item for items in lists for item in items], job)
        for job, lists in zip(jobs, by_job, strict=True)
    ]


def _write(bundles: list[Any], path: Path) -> list[int]:
    """Pickle the bundles into one file, and return where each starts."""
    starts = []
    with writing(path), path.open("wb") as file:
        for bundle in bundles:
            starts.append(file.tell())
            pickle.dump(bundle, file, pickle.HIGHEST_PROTOCOL)
    return starts


def _read(files: list[tuple[Path, list[int]]], turn: int) -> list[Any]:
    bundles = []
    for path, starts in files:
        with path.open("rb") as file:
            file.seek(starts[turn])
            bundles.append(pickle.load(file))
    return bundles

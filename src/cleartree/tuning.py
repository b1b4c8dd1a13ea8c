"""The sizes at which the work changes method. None of them depends on the machine."""

from dataclasses import dataclass


@dataclass(slots=True)
class Tuning:
    """Tests lower these, so that a small table takes the paths of a large one."""

    large_cells: int = 50_000_000
    """A table of more rows x columns may be in partitions, so it gets only the methods that work
    there. That changes its tree and scores, which most of these sizes never do."""
    held_out_rows: int = 60_000
    """Of a bigger table's five folds, only enough to hold out so many rows choose the size."""
    sampled_hashes: int = 2**17
    """The repeats of a large table are counted among so many of its distinct rows."""
    surveyed_rows: int = 30_000
    """The sample in which copies, keys and drift are looked for."""
    most_categories: int = 200_000
    """Of a column in partitions, since every task gets the list of them."""
    large_bytes: int = 512 * 2**20
    """Files that unpack to more are read in pieces, if Dask is there to run them."""
    text_piece_bytes: int = 32 * 2**20
    parquet_piece_bytes: int = 48 * 2**20
    most_spellings: int = 50_000
    """In a text column with more distinct texts, spellings are merged only within a piece."""

    searched_rows: tuple[int, int] = (1_000, 7_000)
    """The least and the most rows in the sample of a large table that lookahead searches."""
    refitted_cells: int = 1_000_000
    """The rows x columns of the sample on which lookahead then refits the tree that it found."""

    # The sizes above can change a tree or a score. Those below change only time and memory.

    binned_cells: int = 800_000
    """A table of fewer rows x columns is only sorted: histograms would not repay compiling them.
    A narrow table counts as 20 columns wide."""
    aligned_rows: int = 100_000
    """From so many rows it pays to move bin edges to where no value need be compared with them."""
    histogram_rows: int = 8_000
    """A node of fewer rows is sorted, and then its whole subtree needs no more sorting."""
    most_candidate_share: float = 0.2
    """A node is sorted after all if a larger share of its values lie in candidate bins."""
    block_rows: int = 1 << 17
    """The rows of a large node that one thread counts or routes at a time."""
    handed_rows: int = 16_000
    """A branch of a sorted node gets its own copy of the cells, and a thread, from so many rows."""
    task_cells: int = 10_000_000
    """On a cluster, the most rows x columns of a node whose whole subtree one task grows."""
    split_task_cells: int = 1_000_000
    """On a cluster, the most values from candidate bins that one task searches for splits."""
    most_sent_cells: int = 4_000_000
    """On a cluster, if a level has more values in candidate bins, those bins are counted again
    more finely before any value is sent."""


TUNING = Tuning()

"""The encoded table, in a form that compiles once for row and column order alike."""

from typing import NamedTuple

import numpy as np

from cleartree.kernels.compile import Array, inlined, kernel, unsigned
from cleartree.kernels.intrinsics import prefetch


class Matrix(NamedTuple):
    """A table of numbers. Categories and dates are encoded as numbers, and a blank is NaN."""

    flat: Array
    """float32 or float64, read-only. A value is at `row * row_step + column * column_step`."""
    n_rows: int
    n_columns: int
    row_step: int
    column_step: int

    @classmethod
    def of(cls, values: Array) -> "Matrix":
        """Wrap a 2-D float32 or float64 array. Only a strided one is copied."""
        n_rows, n_columns = values.shape
        by_column = values.flags.f_contiguous
        flat = values.ravel("F" if by_column else "C")
        flat = flat.view() if flat.flags.aligned else flat.copy()
        flat.flags.writeable = False
        steps = (1, n_rows) if by_column else (n_columns, 1)
        return cls(flat, n_rows, n_columns, *steps)

    @property
    def values(self) -> Array:
        order = "F" if self.row_step == 1 else "C"
        return self.flat.reshape((self.n_rows, self.n_columns), order=order)  # type: ignore[call-overload,no-any-return]


@inlined
def prefetch_value(matrix: Matrix, row: int, column: int) -> None:
    prefetch(matrix.flat, row * matrix.row_step + column * matrix.column_step)


@inlined
def value_at(matrix: Matrix, row: int, column: int) -> float:
    return np.float64(matrix.flat[unsigned(row * matrix.row_step + column * matrix.column_step)])


@kernel
def strike_fractional(matrix: Matrix, start: int, stop: int, whole: Array) -> None:
    """Clear `whole`, bool (columns,), for each column that has a fraction in these rows."""
    for first in range(start, stop, 256):  # tiles keep both layouts of the matrix in cache
        for column in range(matrix.n_columns):
            if whole[column]:
                for row in range(first, min(first + 256, stop)):
                    value = value_at(matrix, row, column)
                    if value > np.floor(value):
                        whole[column] = False
                        break


@kernel
def all_finite(values: Array) -> bool:
    """Whether `values`, float32 or float64 (any,), holds no NaN and no infinity."""
    finite = True
    for place in range(len(values)):  # with no early exit, this runs as vector instructions
        finite &= values[place] - values[place] == 0
    return finite


@inlined
def scramble(seed: int) -> int:
    """Mix the bits well (SplitMix64)."""
    seed += unsigned(0x9E3779B97F4A7C15)
    seed = (seed ^ seed >> unsigned(30)) * unsigned(0xBF58476D1CE4E5B9)
    seed = (seed ^ seed >> unsigned(27)) * unsigned(0x94D049BB133111EB)
    return seed ^ seed >> unsigned(31)


@kernel
def hash_rows(matrix: Matrix, hashes: Array) -> None:
    """Fill `hashes`, uint64 (rows,), so that rows of equal values have equal hashes."""
    for row in range(matrix.n_rows):
        mixed = unsigned(0)
        for column in range(matrix.n_columns):
            value = value_at(matrix, row, column)
            bits = np.float64(value + 0.0 if value == value else np.inf).view(np.uint64)
            mixed += scramble(unsigned(bits) ^ scramble(unsigned(column)))
        hashes[row] = mixed

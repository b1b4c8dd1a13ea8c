"""A Parquet file, with what pandas and Spark store in ways of their own."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cleartree.errors import InputError
from cleartree.io.cells import Places, Wanted
from cleartree.io.declared import check_shape, from_arrow, rows_to_read
from cleartree.io.source import Source


def read_parquet(data: bytes, wanted: Wanted) -> Source:
    with refusing_damage():
        file = open_parquet(pa.BufferReader(data))
        check_shape(file.schema_arrow.names, file.metadata.num_rows)
        stored, lines = rows_to_read(with_ranges(file.read(), named_ranges(file)), wanted.options)
        return from_arrow(stored, Places.in_file(lines), wanted)


def open_parquet(file: Any, **options: Any) -> Any:
    from pyarrow import parquet

    # Arrow knows pandas' periods and intervals only once pandas has converted one.
    pa.array(pd.PeriodIndex([], freq="D").array)
    # In nanoseconds, the default, Spark's timestamps overflow after the year 2262.
    return parquet.ParquetFile(file, coerce_int96_timestamp_unit="us", **options)


def named_ranges(file: Any) -> dict[str, range]:
    """An index such as 1001, 1002, ..., which pandas saves only as its start, stop and step."""
    schema = file.schema_arrow
    with suppress(LookupError, TypeError, ValueError):
        [index] = schema.pandas_metadata["index_columns"]
        values = range(index["start"], index["stop"], index["step"])
        # Programs that filter the rows leave pandas' description as it was.
        if len(values) == file.metadata.num_rows and index["name"] not in (None, *schema.names):
            return {str(index["name"]): values}
    return {}


def with_ranges(stored: Any, ranges: Mapping[str, range], rows_before: int = 0) -> Any:
    for name, values in ranges.items():
        own = values[rows_before : rows_before + len(stored)]
        stored = stored.append_column(name, pa.array(np.arange(own.start, own.stop, own.step)))
    return stored


def row_group_bytes(group: Any) -> int:
    """About how many bytes a row group takes once it is read."""
    return int(max(group.total_byte_size, 4 * group.num_rows * group.num_columns))


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError):
        raise InputError("It is a Parquet file that is damaged or cut short.") from None

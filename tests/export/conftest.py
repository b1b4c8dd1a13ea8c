"""Engines that run an export on a table, and give its answer for each row."""

import math
import os
import sqlite3
from contextlib import closing
from datetime import datetime

import duckdb
import pandas as pd
import psycopg
import pytest

import cleartree as ct

TYPES = {"f": "FLOAT8", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP"}


def cells(X):
    """Rows of Python values. A blank number is None and NaN by turns."""
    columns = []
    for _, column in X.items():
        blanks = (None, math.nan) if column.dtype.kind == "f" else (None, None)
        values = [v.to_pydatetime() if isinstance(v, pd.Timestamp) else v for v in column.tolist()]
        columns.append([blanks[at % 2] if pd.isna(v) else v for at, v in enumerate(values)])
    return list(zip(*columns, strict=True))


class Python:
    name = "python"

    def run(self, model, X, types=None, **options):
        module = {}
        exec(ct.export_python(model, **options), module)
        return [module["predict"](dict(zip(X, row, strict=True))) for row in cells(X)]


class Database:
    def __init__(self, name, connection):
        self.name, self.connection = name, connection

    def load(self, X, types=None):
        """Make the table `t`. `types` has the SQL type of columns that are not of the usual one."""
        kinds = {name: TYPES.get(X[name].dtype.kind, "TEXT") for name in X} | (types or {})
        columns = ", ".join('"{}" {}'.format(n.replace('"', '""'), k) for n, k in kinds.items())
        self.connection.execute("DROP TABLE IF EXISTS t")
        self.connection.execute(f"CREATE TEMPORARY TABLE t (place INTEGER, {columns})")
        rows = [(at, *row) for at, row in enumerate(cells(X))]
        if self.name == "postgres":
            with self.connection.cursor().copy("COPY t FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            return
        # As text, because DuckDB's client would turn NaN into NULL.
        as_text = (datetime, float) if self.name == "duckdb" else datetime
        flat = [str(cell) if isinstance(cell, as_text) else cell for row in rows for cell in row]
        marks = f"({', '.join('?' * len(rows[0]))})"
        self.connection.execute(f"INSERT INTO t VALUES {', '.join([marks] * len(rows))}", flat)

    def run(self, model, X, types=None, **options):
        self.load(X, types)
        sql = ct.export_sql(model, self.name, **options)
        rows = self.connection.execute(f"SELECT {sql} FROM t ORDER BY place").fetchall()
        return [answer for (answer,) in rows]


def connect(name):
    if name == "sqlite":
        return sqlite3.connect(":memory:")
    if name == "duckdb":
        return duckdb.connect(config={"threads": 1})
    if "CLEARTREE_POSTGRES" not in os.environ:
        pytest.skip("CLEARTREE_POSTGRES holds no address of a PostgreSQL server")
    options = "-c jit=off -c timezone=Asia/Shanghai"
    return psycopg.connect(os.environ["CLEARTREE_POSTGRES"], autocommit=True, options=options)


@pytest.fixture(scope="session", params=["sqlite", "duckdb", "postgres"])
def database(request):
    with closing(connect(request.param)) as connection:
        yield Database(request.param, connection)


@pytest.fixture(scope="session", params=["python", "sqlite", "duckdb", "postgres"])
def engine(request):
    if request.param == "python":
        yield Python()
        return
    with closing(connect(request.param)) as connection:
        yield Database(request.param, connection)

"""Engines that run an export on a table, and give its answer for each row."""

import math
import os
import shutil
import sqlite3
from datetime import datetime, timedelta
from urllib.parse import unquote, urlsplit

import duckdb
import pandas as pd
import psycopg
import pymysql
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

    def run_each(self, model, X, exports):
        return [self.run(model, X, **options) for options in exports]


class Database:
    quote = '"'
    own_types = ()
    """Pairs of a type as the tests write it, and this database's name for it."""

    def query(self, sql):
        return self.connection.execute(sql).fetchall()

    def quoted(self, name):
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote

    def load(self, X, types=None):
        """Make the table `t`. `types` has the SQL type of columns that are not of the usual one."""
        kinds = {name: TYPES.get(X[name].dtype.kind, "TEXT") for name in X} | (types or {})
        own = dict(self.own_types)
        columns = {"place": "INTEGER"} | {self.quoted(n): own.get(k, k) for n, k in kinds.items()}
        self.create(columns, [(at, *row) for at, row in enumerate(cells(X))])

    def create(self, columns, rows):
        self.execute("DROP TABLE IF EXISTS t")
        self.execute(f"CREATE TEMPORARY TABLE t ({', '.join(map(' '.join, columns.items()))})")
        self.insert(rows)

    def execute(self, sql):
        self.connection.execute(sql)

    def insert(self, rows):
        # As text, because DuckDB's client would turn NaN into NULL.
        as_text = (datetime, float) if self.name == "duckdb" else datetime
        flat = [str(cell) if isinstance(cell, as_text) else cell for row in rows for cell in row]
        marks = f"({', '.join('?' * len(rows[0]))})"
        self.connection.execute(f"INSERT INTO t VALUES {', '.join([marks] * len(rows))}", flat)

    def run(self, model, X, types=None, **options):
        return self.run_each(model, X, [options], types)[0]

    def run_each(self, model, X, exports, types=None):
        """The answers of several exports, given by their options, from one query."""
        self.load(X, types)
        expressions = ", ".join(ct.export_sql(model, self.name, **options) for options in exports)
        rows = sorted(self.query(f"SELECT place, {expressions} FROM t"))
        return [list(answers) for answers in zip(*rows, strict=True)][1:]


class SQLite(Database):
    name = "sqlite"

    def __init__(self):
        self.connection = sqlite3.connect(":memory:")


class DuckDB(Database):
    name = "duckdb"

    def __init__(self):
        self.connection = duckdb.connect(config={"threads": 1})


class Postgres(Database):
    name = "postgres"

    def __init__(self):
        options = "-c jit=off -c timezone=Asia/Shanghai"
        self.connection = psycopg.connect(address("POSTGRES"), autocommit=True, options=options)

    def insert(self, rows):
        with self.connection.cursor().copy("COPY t FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


class MySQL(Database):
    name, quote = "mysql", "`"
    own_types = (
        ("TEXT", "TEXT COLLATE utf8mb4_unicode_ci"),  # which ignores case and trailing spaces
        ("REAL", "FLOAT"),
        ("TIMESTAMP", "DATETIME(6)"),
        ("TIMESTAMPTZ", "DATETIME(6)"),
        ("INTERVAL", "TIME(6)"),
    )

    def __init__(self):
        url = urlsplit(address("MYSQL"))
        self.connection = pymysql.connect(
            host=url.hostname,
            port=url.port,
            user=url.username,
            password=unquote(url.password or ""),
            database=url.path[1:],
            collation="utf8mb4_general_ci",  # not the server's, as with many clients
            init_command="SET time_zone = '+00:00'",
        )

    def execute(self, sql, values=None):
        cursor = self.connection.cursor()
        cursor.execute(sql, values)
        return cursor

    def query(self, sql):
        cursor = self.execute(sql)
        # In an UPDATE or an INSERT, a warning about a value would be an error. An emoji in a
        # name is always warned of, as MySQL keeps names in utf8mb3.
        warnings = self.connection.show_warnings() if cursor.warning_count else ()
        assert not [text for _, _, text in warnings if not text.endswith("to utf8mb3")]
        return list(cursor.fetchall())

    def insert(self, rows):
        def stored(cell):
            if isinstance(cell, timedelta):
                sign, length = "-" * (cell < timedelta()), abs(cell)
                return f"{sign}{length.days} {(datetime.min + length).time()}"
            return None if cell != cell else cell  # MySQL has no NaN.

        rows = [[*map(stored, row)] for row in rows]
        self.execute(f"INSERT INTO t VALUES {', '.join(['%s'] * len(rows))}", rows)


class Spark(Database):
    name, quote = "spark", "`"
    own_types = (
        ("TEXT", "STRING"),
        ("FLOAT8", "DOUBLE"),
        ("TIMESTAMPTZ", "TIMESTAMP"),
        ("INTERVAL", "INTERVAL DAY TO SECOND"),
    )

    def __init__(self, folder):
        session = pytest.importorskip("pyspark.sql").SparkSession
        if not (shutil.which("java") or "JAVA_HOME" in os.environ):
            pytest.skip("Spark needs Java")
        settings = {
            "spark.master": "local[1]",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.sql.session.timeZone": "UTC",
            "spark.sql.warehouse.dir": str(folder),
        }
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
            self.connection = session.builder.config(map=settings).getOrCreate()

    def query(self, sql):
        return [tuple(row) for row in self.connection.sql(sql).collect()]

    def create(self, columns, rows):
        """A stored table: only that keeps CHAR(n), and has its queries compiled."""

        def literal(cell):
            if isinstance(cell, timedelta):
                return f"make_dt_interval(0, 0, 0, {cell.total_seconds():.6f})"
            return "NULL" if cell is None else f"CAST(X'{str(cell).encode().hex()}' AS STRING)"

        values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
        casts = [f"CAST(col{at} AS {kind})" for at, kind in enumerate(columns.values(), 1)]
        self.execute("DROP TABLE IF EXISTS t")
        self.execute(f"CREATE TABLE t ({', '.join(map(' '.join, columns.items()))}) USING parquet")
        self.execute(f"INSERT INTO t SELECT {', '.join(casts)} FROM VALUES {values}")

    def execute(self, sql):
        """Setting up fills in no ${variables}. A query does, as by default."""
        self.connection.conf.set("spark.sql.variable.substitute", "false")
        self.connection.sql(sql)
        self.connection.conf.unset("spark.sql.variable.substitute")


def address(server):
    if f"CLEARTREE_{server}" not in os.environ:
        pytest.skip(f"CLEARTREE_{server} holds no server's address")
    return os.environ[f"CLEARTREE_{server}"]


@pytest.fixture(scope="session")
def connect(tmp_path_factory):
    """Gives the engine of a name, started when it is first asked for."""
    kinds = {kind.name: kind for kind in (Python, SQLite, DuckDB, Postgres, MySQL)}
    kinds["spark"] = lambda: Spark(tmp_path_factory.mktemp("spark"))
    started = {}

    def connect(name):
        if name not in started:
            started[name] = kinds[name]()
        return started[name]

    yield connect
    for name, engine in started.items():
        if name != "python":
            engine.connection.stop() if name == "spark" else engine.connection.close()


@pytest.fixture(params=["sqlite", "duckdb", "postgres", "mysql", "spark"])
def database(request, connect):
    return connect(request.param)


@pytest.fixture(params=["python", "sqlite", "duckdb", "postgres", "mysql", "spark"])
def engine(request, connect):
    return connect(request.param)

"""What differs between databases: how names and values are written, and columns are read."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from cleartree.data.names import quoted
from cleartree.errors import InputError

_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f]"
# No backslashes, whose meaning depends on a server's settings; no exponent that could overflow.
_NUMERAL = "'^ *([-+]?([0-9]+([.][0-9]*)?|[.][0-9]+)([eE][-+]?[0-2]?[0-9]?[0-9])?) *$'"


@dataclass(frozen=True)
class Dialect:
    """The templates take a column or a literal in place of `{}`."""

    name: str
    as_number: str
    """A float64, and NULL for NaN."""
    try_number: str
    """The float64 that a value of any type is or spells; else NULL, with no error or warning."""
    is_number: str = ""
    """Whether the column's type is numeric or boolean. Empty if the database can't say."""
    as_string: str = "CAST({} AS STRING)"
    as_text: str = "CAST({} AS STRING)"
    """Text that compares exactly, whatever the column's type and collation."""
    as_day: str = "CAST({} AS DATE)"
    day: str = "DATE '{}'"
    """What `as_day` is at most, up to the end of this day."""
    as_moment: str = "CAST({} AS TIMESTAMP)"
    moment: str = "TIMESTAMP '{}'"
    as_seconds: str = ""
    """The length of a duration. Empty if the database has no such type."""
    character: str = "CHR({})"
    spelled_out: str = _CONTROLS
    """Characters that an editor, a client or a server's settings could change in a literal."""
    greatest: str = "GREATEST"
    deepest_case: int = 32
    longest: float = math.inf

    def identifier(self, *parts: str) -> str:
        """A quoted name, after those of its schema and catalogue if it has them."""
        from sqlglot import exp

        for name in parts:
            if re.search(r"[\x00\ud800-\udfff]", name) or not (name or self.name == "sqlite"):
                raise InputError(f"SQL can't name anything {quoted(name)}: give it another name.")
        # SQLite takes an unknown name in double quotes for a string; in backticks it is an error.
        style = "mysql" if self.name == "sqlite" else self.name
        sql = ".".join(exp.to_identifier(name, quoted=True).sql(style) for name in parts)
        # Spark fills in ${variables} before it parses, and only a string can spell one out.
        return f"IDENTIFIER({self.string(sql)})" if self.name == "spark" and "${" in sql else sql

    def string(self, text: str) -> str:
        from sqlglot import exp

        if re.search(r"[\ud800-\udfff]", text) or ("\0" in text and self.name == "postgres"):
            raise InputError(f"The database can't hold the text {quoted(text)}.")
        parts = [
            self.character.format(ord(part)) if at % 2 else exp.Literal.string(part).sql(self.name)
            for at, part in enumerate(re.split(f"({self.spelled_out})", text))
            if part or not text
        ]
        if len(parts) == 1:
            return parts[0]
        return f"({' || '.join(parts)})" if self.name == "sqlite" else f"CONCAT({', '.join(parts)})"

    def category(self, text: str) -> str:
        """A literal to compare with `as_text`."""
        literal = self.string(text)
        # MySQL's `as_text` is UTF-8 bytes, but a string comes in the connection's character set.
        if self.name == "mysql" and not text.isascii():
            return f"X'{text.encode().hex().upper()}'"
        return literal

    def real(self, number: float) -> str:
        """A literal that the database reads as this very float64."""
        text = repr(number)
        if self.name == "sqlite":
            return _sqlite_real(number)
        # Without an exponent, these three would read a DECIMAL and could round it twice.
        needs_exponent = self.name in ("duckdb", "mysql", "spark") and "e" not in text
        return f"{text}e0" if needs_exponent else text

    def number(self, number: float) -> str:
        """As `real`, for comparing with: a whole number needs no point."""
        return str(int(number)) if number % 1 == 0 and abs(number) < 1e15 else self.real(number)


def _sqlite_real(number: float) -> str:
    """SQLite's reader can be a bit off near the midpoint of two floats, and at far exponents."""
    if number == 0 or 1e-10 < abs(number) < 1e20:
        error = abs(Fraction(repr(number)) - Fraction(number))
        safe = not error or error < 0.495 * math.ulp(math.nextafter(number, 0))
        return repr(number) if safe else f"{number:#.17g}"
    fraction, exponent = math.frexp(number)
    steps, rest = divmod(abs(exponent - 53), 62)
    factors = [f"{int(fraction * 2**53)}.0", *[str(2**62)] * steps, str(2**rest)]
    return f"({(' * ' if exponent > 53 else ' / ').join(factors)})"


# SQLite keeps ISO text. Its own functions apply a time zone, but round to the millisecond.
_TO_THE_SECOND = "substr({0}, 1, 19) || ltrim(substr({0}, 20), '.0123456789')"
_FRACTION = "substr(printf('%.6f', '0' || substr({0}, 20, 7)), 2)"

_MYSQL_STRING = "CONVERT({0} USING utf8mb4)"
# MySQL has no typeof. Cast to a number, an ENUM gives its position; cast to text, a BIT its bytes.
_MYSQL_IS_NUMBER = (
    "JSON_TYPE(JSON_EXTRACT(JSON_ARRAY({0}), '$[0]')) "
    "IN ('BIT', 'INTEGER', 'UNSIGNED INTEGER', 'DECIMAL', 'DOUBLE')"
)

_DIALECTS = (
    Dialect(
        "sqlite",
        as_number="CAST(NULLIF({}, '') AS REAL)",  # `.import` leaves text, and '' for a blank
        try_number="CASE WHEN {0} = CAST({0} AS REAL) THEN CAST({0} AS REAL) END",
        is_number="typeof({}) IN ('integer', 'real')",
        as_string="{}",
        as_text="CAST({} AS TEXT) COLLATE BINARY",
        as_day=f"date({_TO_THE_SECOND})",
        day="'{}'",
        as_moment=f"datetime({_TO_THE_SECOND}) || {_FRACTION}",
        moment="'{}'",
        character="char({})",
        greatest="max",
        deepest_case=6,  # Before 3.46 its parser overflows at 16, the query around included.
    ),
    # Time since 1970 is the same whatever the session's time zone.
    Dialect(
        "duckdb",
        as_number="NULLIF(CAST({} AS DOUBLE), 'NaN')",
        try_number="NULLIF(TRY_CAST({} AS DOUBLE), 'NaN')",
        is_number="typeof({}) SIMILAR TO 'BOOLEAN|[A-Z]*INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*'",
        as_string="CAST({} AS TEXT)",
        as_text='CAST({} AS TEXT) COLLATE "binary"',
        as_day="epoch_us({})",
        day="epoch_us(TIMESTAMP '{} 23:59:59.999999')",
        as_moment="epoch_us({})",
        moment="epoch_us(TIMESTAMP '{}')",
        as_seconds="epoch_us(CAST(CAST({} AS TEXT) AS INTERVAL)) / 1e6",
    ),
    Dialect(
        "postgres",
        as_number="NULLIF(CAST({} AS FLOAT8), 'NaN')",
        try_number=f'CAST(SUBSTRING(CAST({{}} AS TEXT) COLLATE "C" FROM {_NUMERAL}) AS FLOAT8)',
        is_number="pg_typeof({}) IN ('bool', 'int2', 'int4', 'int8', 'numeric', 'real', 'float8')",
        as_string='CAST({} AS TEXT) COLLATE "C"',
        as_text='CAST({} AS TEXT) COLLATE "C"',
        as_day="EXTRACT(EPOCH FROM {})",
        day="EXTRACT(EPOCH FROM TIMESTAMP '{} 23:59:59.999999')",
        as_moment="EXTRACT(EPOCH FROM {})",
        moment="EXTRACT(EPOCH FROM TIMESTAMP '{}')",
        as_seconds="CAST(EXTRACT(EPOCH FROM CAST(CAST({} AS TEXT) AS INTERVAL)) AS FLOAT8)",
        spelled_out=rf"{_CONTROLS}|\\",
    ),
    Dialect(
        "mysql",
        as_number="CAST({} AS DOUBLE)",
        try_number=f"CASE WHEN {_MYSQL_IS_NUMBER} THEN CAST({{0}} AS DOUBLE) "
        f"ELSE CAST(REGEXP_SUBSTR({_MYSQL_STRING}, {_NUMERAL}) AS DOUBLE) END",
        is_number=_MYSQL_IS_NUMBER,
        as_string=_MYSQL_STRING,
        as_text=f"CAST({_MYSQL_STRING} AS BINARY)",
        as_moment="CAST({} AS DATETIME(6))",
        as_seconds="(TIME_TO_SEC({0}) * 1e6 + SIGN({0}) * MICROSECOND({0})) / 1e6",
        character="CHAR({} USING ascii)",  # which mixes with any connection's collation
        spelled_out=r"[\x00-\x1f\x7f\\]",
    ),
    Dialect(
        "spark",
        as_number="NANVL(CAST({} AS DOUBLE), NULL)",
        try_number=f"TRY_CAST(REGEXP_EXTRACT(CAST({{}} AS STRING), {_NUMERAL}) AS DOUBLE)",
        is_number="typeof({}) RLIKE '^(boolean|[a-z]*int|float|double|decimal.*)$'",
        as_seconds="CAST(CAST(CAST({} AS STRING) AS INTERVAL DAY TO SECOND) AS DECIMAL(19, 6))",
        spelled_out=rf"{_CONTROLS}|\$(?=\{{)",  # It fills in ${variables}, even inside strings.
    ),
    Dialect(
        "bigquery",
        as_number="IF(IS_NAN(CAST({0} AS FLOAT64)), NULL, CAST({0} AS FLOAT64))",
        try_number="SAFE_CAST(NULLIF(LOWER(CAST({} AS STRING)), 'nan') AS FLOAT64)",
        as_moment="CAST({} AS DATETIME)",
        moment="DATETIME '{}'",
        longest=1_024_000,
    ),
)
DIALECTS = {dialect.name: dialect for dialect in _DIALECTS}


def find_dialect(name: str) -> Dialect:
    key = str(name).lower().replace("postgresql", "postgres")
    if key not in DIALECTS:
        raise InputError(f"There is no dialect {quoted(name)}: use one of {', '.join(DIALECTS)}.")
    return DIALECTS[key]

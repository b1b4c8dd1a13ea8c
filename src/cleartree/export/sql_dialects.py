"""What differs between databases: how names and values are written, and columns are read."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from cleartree.data.names import quoted
from cleartree.errors import InputError

_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f]"


@dataclass(frozen=True)
class Dialect:
    """The templates take a column or a literal in place of `{}`."""

    name: str
    as_number: str
    """A float64, and NULL for NaN."""
    as_text: str
    """Text that compares exactly, whatever the column's type and collation."""
    as_day: str
    day: str
    """What `as_day` is at most, up to the end of this day."""
    as_moment: str
    moment: str
    character: str = "CHR({})"
    spelled_out: str = _CONTROLS
    """Characters that an editor, a client or a server's settings could change in a literal."""
    greatest: str = "GREATEST"
    deepest_case: int = 32
    longest: float = math.inf

    def identifier(self, name: str) -> str:
        from sqlglot import exp

        if re.search(r"[\x00\ud800-\udfff]", name) or not (name or self.name == "sqlite"):
            raise InputError(f"SQL can't name anything {quoted(name)}: give it another name.")
        # SQLite takes an unknown name in double quotes for a string; in backticks it is an error.
        style = "mysql" if self.name == "sqlite" else self.name
        return exp.to_identifier(name, quoted=True).sql(style)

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

_DIALECTS = (
    Dialect(
        "sqlite",
        as_number="CAST(NULLIF({}, '') AS REAL)",  # `.import` leaves text, and '' for a blank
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
        as_text='CAST({} AS TEXT) COLLATE "binary"',
        as_day="epoch_us({})",
        day="epoch_us(TIMESTAMP '{} 23:59:59.999999')",
        as_moment="epoch_us({})",
        moment="epoch_us(TIMESTAMP '{}')",
    ),
    Dialect(
        "postgres",
        as_number="NULLIF(CAST({} AS FLOAT8), 'NaN')",
        as_text='CAST({} AS TEXT) COLLATE "C"',
        as_day="EXTRACT(EPOCH FROM {})",
        day="EXTRACT(EPOCH FROM TIMESTAMP '{} 23:59:59.999999')",
        as_moment="EXTRACT(EPOCH FROM {})",
        moment="EXTRACT(EPOCH FROM TIMESTAMP '{}')",
        spelled_out=rf"{_CONTROLS}|\\",
    ),
    Dialect(
        "mysql",
        as_number="CAST({} AS DOUBLE)",
        as_text="CAST(CONVERT({} USING utf8mb4) AS BINARY)",
        as_day="CAST({} AS DATE)",
        day="DATE '{}'",
        as_moment="CAST({} AS DATETIME(6))",
        moment="TIMESTAMP '{}'",
        character="CHAR({} USING utf8mb4)",
        spelled_out=r"[\x00-\x1f\x7f\\]",
    ),
    Dialect(
        "spark",
        as_number="NULLIF(CAST({} AS DOUBLE), CAST('NaN' AS DOUBLE))",
        as_text="CAST({} AS STRING)",
        as_day="CAST({} AS DATE)",
        day="DATE '{}'",
        as_moment="CAST({} AS TIMESTAMP)",
        moment="TIMESTAMP '{}'",
        spelled_out=rf"{_CONTROLS}|\$(?=\{{)",  # It fills in ${variables}, even inside strings.
    ),
    Dialect(
        "bigquery",
        as_number="IF(IS_NAN(CAST({0} AS FLOAT64)), NULL, CAST({0} AS FLOAT64))",
        as_text="CAST({} AS STRING)",
        as_day="CAST({} AS DATE)",
        day="DATE '{}'",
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

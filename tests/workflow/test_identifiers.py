import numpy as np
import pandas as pd
import pytest

from cleartree.workflow.identifiers import identifier_reason

SCATTERED = np.random.default_rng(0).choice(np.arange(20_000, 90_000), 60, replace=False)
CODES = [f"C-{number}" for number in SCATTERED]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("编号", range(1, 18)),
        ("No.", range(1, 6)),
        ("passenger", range(892, 1310)),
        ("column 1", range(20)),
        ("customerID", SCATTERED),
        ("客户ID", SCATTERED),
        ("account number", SCATTERED),
        ("EmployeeNumber", [n for n in range(99) if n % 4]),
        ("序号", [*range(1, 31)] * 5),
        ("reference", CODES),
        ("姓名", CODES + CODES[:9]),
        ("name", CODES[:5]),
    ],
)
def test_identifiers(name, values):
    assert identifier_reason(pd.Series(values, name=name))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", SCATTERED),
        ("income", sorted(SCATTERED)),
        ("amount paid", SCATTERED),
        ("price index", SCATTERED),
        ("number of visitors", SCATTERED),
        ("NO", SCATTERED // 100),
        ("Mach number", SCATTERED / 7),
        ("season", range(1990, 2024)),
        ("when", range(20240101, 20240131)),
        ("age", range(1, 80)),
        ("hours studied", range(1, 13)),
        ("a", range(1, 7)),
        ("id", pd.date_range("2024-01-01", periods=60)),
        ("store_id", [*range(30)] * 5),
        ("colour", ["red", "green", "blue"]),
        ("complaint", CODES + [None] * 200),
    ],
)
def test_measurements_dates_and_categories(name, values):
    assert identifier_reason(pd.Series(values, name=name)) is None

import pytest

from cleartree import InputError, read_table


@pytest.mark.parametrize(
    ("name", "options", "shape", "blanks"),
    [
        ("messy/water_colour_gbk.csv", {}, (203, 11), 0),
        ("messy/air_quality_semicolon.csv", {"missing": ["-200"]}, (9357, 15), 16_701),
        ("messy/algerian_forest_fires.csv", {"skip_rows": [171]}, (243, 14), 0),
        ("messy/telco_churn.csv", {}, (7043, 21), 11),
        ("messy/beijing_air_quality.xlsx", {}, (2155, 9), 0),
        ("messy/user_knowledge.xls", {"sheet": "Test_Data", "target": "UNS"}, (145, 6), 0),
        ("messy/un_energy_indicators.xls", {}, (227, 5), 10),
        ("titanic.csv", {}, (891, 12), 866),
        ("adult.csv.gz", {}, (32_561, 15), 4262),
        ("arff/anneal.arff", {}, (898, 39), 0),
        ("arff/anneal-orig.arff", {}, (898, 39), 22_175),
    ],
)
def test_shape_and_blanks(shared, name, options, shape, blanks):
    table = read_table(shared / "data" / name, **options)
    assert (table.shape, table.isna().sum().sum()) == (shape, blanks)


@pytest.mark.parametrize(
    "names", [("hr.csv", "hr.xlsx"), ("watermelon3.csv", "messy/watermelon3_gbk.csv")]
)
def test_one_table_saved_two_ways(shared, names):
    first, second = (read_table(shared / "data" / name) for name in names)
    assert first.equals(second)


def test_two_values_in_one_cell_are_reported(shared):
    with pytest.raises(InputError, match=r"Line 171 has '14\.6 9' in column 'DC'"):
        read_table(shared / "data/messy/algerian_forest_fires.csv")

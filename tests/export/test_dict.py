import pytest
from hand_built import Split, build, chain, every_kind, fish

import cleartree as ct
from cleartree.tree.schema import Column, Kind


def test_the_fish_tree():
    expected = {"no surfacing": {0: "no", 1: {"flippers": {0: "no", 1: "yes"}}}}
    assert repr(ct.export_dict(fish())) == repr(expected)


def test_keys_say_where_every_value_and_blank_goes():
    order = "'mid' of ['low', 'mid', 'high']"
    pay = {"pay": {f"<= {order} or blank": 0, f"> {order}": 1}}
    seen = {"seen": {"<= 1970-01-01 09:30:00 or blank": 0, "> 1970-01-01 09:30:00": 1}}
    joined = {"joined": {"<= 2024-03-01": 1, "> 2024-03-01 or blank": seen}}
    assert ct.export_dict(every_kind()) == {
        "age": {
            "<= 0.30000000000000004": {"city": {"in ['Rome']": 1, "not in ['Rome'] or blank": pay}},
            "> 0.30000000000000004 or blank": {
                "age": {"is not missing": joined, "is missing": 1},
            },
        }
    }


@pytest.mark.parametrize(
    ("categories", "keys"),
    [
        (("<= 30", "31-40", "> 40"), ["<= 30", "31-40", "> 40"]),
        (("in town", "is away", "in bed"), ["in town", "is away", "in bed"]),
        (("<= 3", "> 3", "is missing"), ["in ['<= 3']", "in ['> 3']", "in ['is missing']"]),
        ((1, 2, True), ["in [1]", "in [2]", "in [True]"]),
    ],
)
def test_categories_are_keys_unless_they_could_be_misread(categories, keys):
    split = Split(0, [(1, 0), (0, 2)], table={0: 0, 2: 1})
    model = build([Column("x", Kind.NOMINAL, categories)], ("n", "y"), split)
    assert ct.export_dict(model) == {"x": dict(zip(keys, "nyy", strict=True))}


def test_one_leaf_is_its_prediction():
    assert ct.export_dict(build([Column("x")], None, (3, 1))) == 1 / 3


def test_a_long_chain():
    node = ct.export_dict(chain(5000), class_names={"a": "end"})
    for level in range(5000):
        node = node["x"][f"> {level} or blank"]
    assert node == "end"

import pytest
from hand_built import Split, build, chain, every_kind, fish

import cleartree as ct
from cleartree.tree.schema import Column, Kind


def tree_lines(model, **options):
    return ct.export_text(model, **options).split("\n\n")[0].splitlines()


def test_every_kind_of_test():
    assert tree_lines(every_kind(), class_names=["stays", "goes"]) == [
        "age <= 0.30000000000000004",
        "|   city = Rome -> goes (100% of 3 rows)",
        "|   city = Oslo",
        "|   |   pay <= mid -> stays (90% of 10 rows)",
        "|   |   pay = high -> goes (100% of 2 rows)",
        "age > 0.30000000000000004 or blank",
        "|   age is not missing",
        "|   |   joined <= 2024-03-01 -> goes (100% of 1 row)",
        "|   |   joined > 2024-03-01",
        "|   |   |   seen <= 1970-01-01 09:30:00 -> stays (100% of 4 rows)",
        "|   |   |   seen > 1970-01-01 09:30:00 -> goes (66.7% of 3 rows)",
        "|   age is missing -> goes (100% of 5 rows)",
    ]


def test_folding_in_chinese_with_other_names():
    assert tree_lines(fish(), max_depth=1, feature_names=["不浮出", "脚蹼"], lang="zh") == [
        "不浮出 = 0 -> no（2 行中占 100%）",
        "不浮出 = 1 -> yes（3 行中占 66.7%） ... 另有 2 个叶节点未显示",
    ]
    assert tree_lines(fish(), max_depth=0) == [
        "all rows -> no (60% of 5 rows) ... 3 leaves not shown"
    ]


def test_an_empty_branch_answers_as_its_parent_and_text_stays_on_its_line():
    column = Column("a\nb", Kind.NOMINAL, ("p", "q\r", "r"))
    model = build([column], ("n", "y\x1b"), Split(0, [(1, 0), (0, 2)], table={0: 0, 2: 1}))
    assert tree_lines(model) == [
        r"a\nb = p -> n (100% of 1 row)",
        r"a\nb = q\r -> y\x1b (no rows)",
        r"a\nb = r -> y\x1b (100% of 2 rows)",
    ]


def test_one_leaf_of_a_regression():
    assert ct.export_text(build([Column("x")], None, (4, 10))) == "all rows -> 2.5 (4 rows)\n"


def test_a_long_chain_takes_space_in_proportion():
    lines = tree_lines(chain(5000))
    assert len(lines) == 10_000
    assert lines[-1].endswith("[depth 5000] x > 4999 -> a (100% of 1 row)")
    assert max(map(len, lines)) < 250


@pytest.mark.parametrize("options", [{"lang": "fr"}, {"max_depth": -1}, {"max_categories": 0}])
def test_a_bad_option_is_named(options):
    with pytest.raises(ct.InputError, match=next(iter(options))):
        ct.export_text(fish(), **options)

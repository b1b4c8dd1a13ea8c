import json
from dataclasses import replace

import numpy as np
import pytest
from hand_built import Split, build, chain, every_kind, fish

import cleartree as ct
from cleartree.metrics.node_counts import NodeCounts
from cleartree.text import positive_class
from cleartree.text.conditions import condition_text
from cleartree.tree.model_file import read_model, write_model
from cleartree.tree.schema import UNSEEN, Column
from cleartree.tree.segments import merged_conditions, segment_conditions, segment_numbers


def three_leaves(classes, *leaves):
    inner = Split(0, list(leaves[1:]), threshold=2, missing=0)
    return build([Column("x")], classes, Split(0, [leaves[0], inner], threshold=1, missing=0))


def test_the_positive_class_is_the_named_then_the_stored_then_the_rarer():
    stored = replace(fish(), positive=0, class_names=("bird", "fish"))
    assert positive_class(fish()) == 1
    assert positive_class(stored) == 0
    assert [positive_class(stored, name) for name in ("yes", "YES", "fish")] == [1, 1, 1]
    assert [positive_class(every_kind(), label) for label in (0, "0", 1.0)] == [0, 0, 1]
    with pytest.raises(ct.InputError, match=r"maybe.*no.*yes"):
        positive_class(fish(), "maybe")


def test_leaves_rank_by_rate_then_weight_and_stops_come_last():
    assert segment_numbers(fish().tree, 1).tolist() == [5, 2, 4, 3, 1]
    assert segment_numbers(fish().tree, 0).tolist() == [4, 1, 5, 2, 3]


def test_numbers_rank_by_mean_and_many_classes_by_rows_got_right():
    numbers = three_leaves(None, (2, 2), (1, 9), (4, 20))
    many = three_leaves(("a", "b", "c"), (1, 0, 0), (0, 5, 4), (0, 0, 3))
    assert positive_class(numbers) is positive_class(many) is None
    assert segment_numbers(numbers.tree, None).tolist() == [0, 3, 0, 1, 2]
    assert segment_numbers(many.tree, None).tolist() == [0, 3, 0, 1, 2]
    assert segment_numbers(many.tree, 2).tolist() == [0, 3, 0, 2, 1]


def test_conditions_merge_for_each_column():
    tree = chain(5000).tree
    found = dict(segment_conditions(tree))
    assert len(found) == 5001
    assert [condition_text(one) for one in found[9999]] == ["4998 < x <= 4999"]
    tree = every_kind().tree
    assert dict(segment_conditions(tree)) == {
        leaf: merged_conditions(tree, leaf) for leaf in np.flatnonzero(tree.is_leaf)
    }


def test_each_row_meets_the_conditions_of_one_segment():
    segments = dict(segment_conditions(fish().tree))
    for row, node in [((0, 1), 1), ((1, 1), 4), ((1, UNSEEN), 2), ((UNSEEN, 0), 0)]:
        met = [at for at, all_ in segments.items() if all(c.share(row[c.feature]) for c in all_)]
        assert met == [node]


def test_counts_add_up_the_tree():
    counts = NodeCounts.of_rows(fish().tree, np.array([1, 4, 4, 2]), np.array([0, 1, UNSEEN, 0.0]))
    assert counts.rows.tolist() == [4, 1, 3, 0, 2]
    assert counts.sums.tolist() == [[2, 1], [1, 0], [1, 1], [0, 0], [0, 1]]
    np.testing.assert_array_equal(counts.value[3:], [[np.nan, np.nan], [0, 0.5]])


def test_the_model_file_keeps_the_positive_class_and_the_names(tmp_path):
    path = tmp_path / "model.json"
    write_model(replace(fish(), positive=0, class_names=("bird", "trout")), path)
    assert positive_class(read_model(path)) == 0
    assert "-> trout" in ct.export_text(read_model(path))
    document = json.loads(path.read_text())
    for damage in ({"positive": 2}, {"class_names": ["a"]}, {"class_names": [1, 2]}):
        path.write_text(json.dumps(document | damage))
        with pytest.raises(ct.InputError, match="damaged"):
            read_model(path)

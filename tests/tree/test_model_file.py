import json
import math
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hand_built import Split, build, chain, every_kind, fish

import cleartree as ct
from cleartree.tree.condition import branches
from cleartree.tree.model_file import read_model, write_model
from cleartree.tree.nodes import NODE
from cleartree.tree.schema import Column, Kind


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def reloaded(model, path):
    write_model(model, path)
    return read_model(path)


def document_of(model, path):
    write_model(model, path)
    return json.loads(path.read_bytes(), parse_constant=pytest.fail)


def assert_same_tree(tree, other):
    assert repr(tree.schema) == repr(other.schema)
    for name in NODE.names:
        np.testing.assert_array_equal(tree.nodes[name], other.nodes[name])
    np.testing.assert_array_equal(tree.value, other.value)
    np.testing.assert_array_equal(tree.table, other.table)


@pytest.mark.parametrize(
    "model",
    [
        fish(),
        every_kind(),
        chain(5000),
        build([], ("only",), (1,)),
        build([Column("x")], None, Split(0, [(3, 1), (7, 1e-300)], threshold=5e-324, missing=1)),
    ],
)
def test_a_model_comes_back_exactly(model, path):
    again = reloaded(model, path)
    assert_same_tree(again.tree, model.tree)
    assert (again.algorithm, again.parameters) == (model.algorithm, model.parameters)
    assert repr(again.curve) == repr(model.curve)
    assert document_of(model, path)["version"] == 2


def test_a_file_of_format_1_still_opens():
    model = read_model(Path(__file__).parents[1] / "saved_models" / "format_1.json")
    assert_same_tree(model.tree, every_kind().tree)
    assert model.parameters == {"class_weight": {0: 1, 1: 5}}


def test_labels_keep_their_types_and_characters(path):
    labels = (1, 1.0, "1", True, 2**70, 'it\'s "x"\n\\', "好", "\udc80")
    model = build([Column("a\0", Kind.NOMINAL, labels)], labels, (1,) * len(labels))
    assert repr(reloaded(model, path).tree.schema) == repr(model.tree.schema)


def test_parameters_are_kept_if_they_are_plain_data(path):
    plain = {"a": None, "b": math.inf, "c": "inf", "d": [1, (2.0, "x")], "e": {True: {"dict": 1}}}
    numpy = {"f": np.int64(3), "g": np.array([True, False]), "h": {np.int8(0): np.float32(0.5)}}
    model = replace(fish(), parameters={**plain, **numpy, "cv": object(), "deep": [object()]})
    expected = {**plain, "f": 3, "g": [True, False], "h": {0: 0.5}}
    assert repr(reloaded(model, path).parameters) == repr(expected)


def test_an_unsound_model_does_not_replace_a_good_file(path):
    write_model(fish(), path)
    with pytest.raises(ct.InputError, match="would not open again"):
        write_model(replace(fish(), algorithm="forest"), path)
    assert read_model(path).algorithm == "id3"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not valid JSON"),
        (b"\x80\x04pickle", "not valid JSON"),
        pytest.param(b"[" * 200_000, "not valid JSON", id="nested"),
        (b'{"format": "cleartree-model", "version": NaN}', "not valid JSON"),
        (b'{"rows": 3}', "not a cleartree model file"),
        (b'{"format": "cleartree-model", "version": 3}', "newer cleartree.*Upgrade"),
        (b'{"format": "cleartree-model", "version": 1}', 'damaged: "columns" is missing'),
    ],
)
def test_other_files_are_refused(data, message, path):
    path.write_bytes(data)
    with pytest.raises(ct.InputError, match=message):
        read_model(path)


def test_an_absent_file_is_named(path):
    with pytest.raises(ct.InputError, match=r"Can't read .*model\.json"):
        read_model(path)


@pytest.mark.parametrize(
    ("member", "name", "at", "value", "message"),
    [
        ("nodes", "feature", 0, 5, "column that is not there"),
        ("nodes", "feature", 0, 2**32, "out of range"),
        ("nodes", "feature", 0, 0.5, "whole numbers"),
        ("nodes", "feature", 0, 1, "table is absent"),
        ("nodes", "n_children", 0, 3, "do not form a tree"),
        ("nodes", "missing", 0, 2, "leads to no branch"),
        ("nodes", "unlisted", 1, -1, "can't be spread"),
        ("nodes", "threshold", 0, None, "threshold is absent"),
        ("nodes", "threshold", 4, 2, "outside its column's range"),
        ("nodes", "threshold", 5, 1e9, "outside its column's range"),
        ("nodes", "table_size", 1, 3, "wrong length"),
        ("nodes", "weight", 0, 0, "no weight"),
        ("table", "category", 1, 3, "category that is not there"),
        ("table", "category", 1, 0, "out of order"),
        ("table", "branch", 0, -1, "leads to no branch"),
        ("value", 0, 0, 0.9, "do not add up"),
    ],
)
def test_damage_is_named(member, name, at, value, message, path):
    document = document_of(every_kind(), path)
    document[member][name][at] = value
    path.write_text(json.dumps(document))
    with pytest.raises(ct.InputError, match=f"damaged: .*{message}"):
        read_model(path)


def test_a_node_that_is_its_own_child_is_refused(path):
    document = document_of(fish(), path)
    document["nodes"]["n_children"] = [0, 2, 2, 0, 0]
    path.write_text(json.dumps(document))
    with pytest.raises(ct.InputError, match="do not form a tree"):
        read_model(path)


def places(value):
    """Every (container, key) in a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def test_a_randomly_damaged_file_is_refused_or_safe(path):
    rng = random.Random(0)
    junk = [-3, -2, -1, 0, 1, 2, 3, 2**31 - 1, 10**400, 0.5, -1e308, 1e308, None, True]
    junk += ["inf", "-inf", "nominal", "ordered", "date", "", [], [[]], {}, {"dict": [[[], 1]]}]
    weighted = ct.ID3Classifier().fit([[0], [1], [None]], [0, 1, 1], [1, 2, 3]).model_
    sources = [json.dumps(document_of(model, path)) for model in (fish(), every_kind(), weighted)]
    loaded = 0
    for _ in range(1500):
        document = json.loads(rng.choice(sources))
        for _ in range(rng.choice([1, 1, 2])):
            holder, key = rng.choice(list(places(document)))
            if rng.random() < 0.1:
                del holder[key]
            else:
                holder[key] = json.loads(json.dumps(rng.choice(junk)))
        path.write_text(json.dumps(document))
        try:
            model = read_model(path)
        except ct.InputError:
            continue
        loaded += 1
        tree = model.tree
        links = [(node, b.node) for node in range(len(tree.nodes)) for b in branches(tree, node)]
        assert [child for _, child in links] == list(range(1, len(tree.nodes)))
        assert all(child > node for node, child in links)
        assert ct.export_text(model)
        assert ct.export_dict(model) is not None
    assert 50 < loaded < 750

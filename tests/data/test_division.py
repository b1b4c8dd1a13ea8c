import numpy as np
import pandas as pd
import pytest
from random_tables import random_table

from cleartree.data.division import hashed_draws, parts_of, stratified_draws
from cleartree.data.encoded import EncodedTable
from cleartree.data.repeats import Repeats, row_hashes


def held_out(y, groups=None, seed=0, regression=False):
    return stratified_draws(y, regression, groups, np.random.default_rng(seed)) < 0.2


def test_each_class_gives_its_share_and_the_seed_picks_the_rows():
    y = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [900, 90, 10]))
    held = held_out(y)
    assert np.bincount(y[held]).tolist() == [180, 18, 2]
    assert (held == held_out(y)).all()
    assert (held != held_out(y, seed=1)).any()


@pytest.mark.parametrize("seed", range(5))
def test_a_group_stays_on_one_side(seed):
    groups = pd.factorize(np.random.default_rng(seed).integers(0, 800, 1000))[0]
    held = held_out(groups % 2, groups, seed)
    assert not set(groups[held]) & set(groups[~held])
    assert held.sum() == pytest.approx(200, abs=4)


def test_small_classes_together_give_their_share():
    assert held_out(np.repeat(np.arange(500), 2)).sum() == 200


def test_a_numeric_target_is_covered_from_end_to_end():
    held = held_out(np.arange(100.0) ** 3, regression=True)
    assert held.reshape(10, 10).sum(axis=1).tolist() == [2] * 10


def test_hashed_draws_fill_each_share_and_other_seeds_are_independent():
    rows = np.arange(100_000)
    parts = parts_of(hashed_draws(rows, 0), [0.2, 0.1])
    assert np.bincount(parts) / len(rows) == pytest.approx([0.2, 0.1, 0.7], abs=0.005)
    assert (hashed_draws(rows[parts == 2], 0, 1) < 0.2).mean() == pytest.approx(0.2, abs=0.005)


@pytest.mark.parametrize(("copied", "times"), [(0, 0), (30_000, 2), (1, 60_000)])
def test_copies_are_estimated_from_a_sample(tune, copied, times):
    tune(sampled_hashes=5000)
    hashes = np.random.default_rng(0).integers(2**64, size=100_000, dtype=np.uint64)
    parts = [Repeats.of(one, True) for one in (hashes, np.tile(hashes[:copied], times))]
    assert Repeats.merged(parts).copies == pytest.approx(copied * times, rel=0.07)


def test_rows_encoded_apart_join_and_hash_as_if_encoded_together():
    X = random_table(0, blanks=0.2).X.sort_values("text", ignore_index=True)
    X["day"] = pd.Timestamp("2024") + pd.to_timedelta(np.r_[np.arange(119), 119.5], "D")
    X["size"] = pd.Categorical.from_codes(np.arange(120) % 2, ["s", "m", "l"], ordered=True)
    parts = [X[:30].assign(day=np.nan), X[30:100], X[100:].assign(text=np.nan)]
    X.loc[:29, "day"], X.loc[100:, "text"] = pd.NaT, None
    whole, apart = EncodedTable.of(X), [EncodedTable.of(part) for part in parts]
    joined = EncodedTable.joined(apart)
    assert (joined.columns, joined.declared) == (whole.columns, whole.declared)
    np.testing.assert_array_equal(joined.values, whole.values)
    hashes = np.concatenate([row_hashes(part.values, part.columns) for part in apart])
    np.testing.assert_array_equal(hashes, row_hashes(whole.values, whole.columns))

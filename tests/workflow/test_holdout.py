import numpy as np
import pytest

from cleartree.workflow.holdout import hold_out, number_strata


def test_each_class_gives_its_share_and_the_seed_picks_the_rows():
    strata = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [900, 90, 10]))
    held = hold_out(strata, None, 0.2, seed=0)
    assert np.bincount(strata[held]).tolist() == [180, 18, 2]
    assert (held == hold_out(strata, None, 0.2, seed=0)).all()
    assert (held != hold_out(strata, None, 0.2, seed=1)).any()


@pytest.mark.parametrize("seed", range(5))
def test_a_group_stays_on_one_side(seed):
    groups = np.random.default_rng(seed).integers(0, 800, 1000)
    held = hold_out(groups % 2, groups, 0.2, seed)
    assert not set(groups[held]) & set(groups[~held])
    assert held.sum() == pytest.approx(200, abs=4)
    assert (held == hold_out(groups % 2, 800 - groups, 0.2, seed)).all()


@pytest.mark.parametrize(("share", "rows"), [(0.2, 200), (0.9, 500)])
def test_small_classes_give_rows_but_never_their_last(share, rows):
    strata = np.repeat(np.arange(500), 2)
    held = hold_out(strata, None, share, seed=0)
    assert held.sum() == rows
    assert len(set(strata[~held])) == 500


def test_a_numeric_target_is_covered_from_end_to_end():
    y = np.arange(100.0) ** 3
    held = hold_out(number_strata(y), None, 0.2, seed=0)
    assert held.reshape(10, 10).sum(axis=1).tolist() == [2] * 10

"""A table in partitions must give the tree that it gives in memory."""

import numpy as np
import pandas as pd
import pytest
from awkward_tables import assert_same_tree, awkward_table, cut_up
from sklearn.base import clone

import cleartree as ct
from cleartree.distributed import cluster_rows


@pytest.fixture(autouse=True)
def as_if_large(tune):
    tune(large_cells=0)


@pytest.fixture
def small_tasks(tune):
    """Makes a few thousand rows need every kind of pass."""
    tune(task_cells=6000, most_sent_cells=1000, split_task_cells=2000)


def random_job(seed):
    rng = np.random.default_rng(seed)
    X, y = awkward_table(rng, 2500)
    n_classes = [0, 2, 4, 3][seed % 4]
    options = [
        {"max_depth": 4},
        {"min_samples_leaf": 60},
        {"max_leaf_nodes": 12},
        {"min_weight_fraction_leaf": 0.02, "many_categories": None},
        {"max_depth": 5, "monotonic_cst": {"normal": 1, "few": -1} if n_classes < 3 else None},
    ][seed % 5]
    if n_classes:
        y = np.digitize(y, np.quantile(y, np.sort(rng.uniform(0.1, 0.9, n_classes - 1))))
        model = ct.CARTClassifier(criterion=rng.choice(["gini", "entropy"]), ccp_alpha=0, **options)
    else:
        model, y = ct.CARTRegressor(ccp_alpha=0, **options), y + rng.choice([0, 1e6])
    if n_classes == 3:
        model = ct.ID3Classifier(max_depth=4, min_samples_leaf=int(rng.choice([1, 1, 20])))
        X = X if seed % 8 == 3 else X.drop(columns="code")
    if n_classes:
        model.class_weight = [None, "balanced", None, {0: 3.0}, None, None, None][seed % 7]
    table = X.assign(y=y)
    if seed % 3:
        table["w"] = [rng.integers(0, 4, len(y)), rng.lognormal(0, 2, len(y))][seed % 3 - 1]
    # Sorted, so that some classes and categories are in one partition only.
    table = table.sort_values(rng.choice(["y", "kind", "normal"]), ignore_index=True)
    return model, table, np.sort([0, 0, *rng.integers(0, len(y), 4), len(y), len(y)])


def check(model, table, cuts):
    def fitted(rows):
        X = rows.drop(columns=["y", "w"], errors="ignore")
        return clone(model).fit(X, rows["y"], rows["w"] if "w" in rows.columns else None).model_

    in_parts, whole = fitted(cut_up(table, cuts)), fitted(table)
    assert_same_tree(in_parts.tree, whole.tree)
    assert in_parts.profile.columns == whole.profile.columns
    assert whole.profile.columns.keys() == whole.tree.features_used


@pytest.mark.parametrize("seed", range(20))
def test_on_one_machine(seed, small_tasks):
    check(*random_job(seed))


@pytest.mark.parametrize("seed", range(20, 28))
def test_on_worker_processes(seed, client, small_tasks):
    check(*random_job(seed))


def test_a_table_that_fits_one_task(client):
    check(*random_job(1))


@pytest.mark.parametrize("estimator", [ct.CARTClassifier, ct.CARTRegressor, ct.ID3Classifier])
def test_noise_is_counted_more_finely(estimator, small_tasks, monkeypatch):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(100_000, 3))).add_prefix("x")
    table = table.mask(rng.random(table.shape) < 0.05).assign(y=rng.integers(0, 2, len(table)))
    narrowed = []
    narrow = cluster_rows.narrow

    def watch(training, level, *others):
        before = level.opened["n_cells"].sum()
        narrow(training, level, *others)
        narrowed.append(level.opened["n_cells"].sum() / before)

    monkeypatch.setattr(cluster_rows, "narrow", watch)
    check(estimator(max_depth=2), table, [0, 30_000, 100_000])
    assert narrowed[0] < 0.25


def test_columns_are_typed_by_all_partitions(small_tasks):
    rng = np.random.default_rng(1)
    n = 40_000  # far more than the sample
    table = pd.DataFrame(
        {
            "late fraction": rng.integers(0, 1000, n).astype(float),
            "late blank": rng.integers(0, 5, n).astype(float),
            "eleven values": rng.integers(0, 10, n),
            "large": rng.integers(0, 1000, n),
            "late time": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 99, n), "D"),
            "early blanks": np.where(np.arange(n) < n // 2, None, rng.choice(["a", "b"], n)),
            "size": pd.Categorical(rng.choice(["s", "l"], n), ["s", "m", "l"], ordered=True),
            "y": rng.choice(["no", "yes"], n),
        }
    )
    late = {"late fraction": 0.5, "late blank": np.nan, "eleven values": 10, "large": 2**24 + 1}
    late |= {"late time": pd.Timestamp("2020-01-01 12:00"), "early blanks": "c", "y": "rare"}
    for row, (name, value) in enumerate(late.items()):
        table.loc[n - 100 - row, name] = value
    for model in (ct.ID3Classifier(max_depth=2), ct.CARTClassifier(max_depth=2)):
        check(model, table, [0, n // 4, n // 2, n])


def test_a_constant_target_far_from_zero_makes_a_leaf(small_tasks):
    x = np.random.default_rng(0).normal(size=5000)
    table = pd.DataFrame({"x": x, "y": np.where(x > 0.3, 1e9 + 0.1, 0.7)})
    check(ct.CARTRegressor(ccp_alpha=0), table, [0, 1000, 5000])


def test_a_column_known_in_one_class_only_ends_no_search(small_tasks):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 3000)
    weak, strong, noise = y * np.array([[0.5], [3], [0]]) + rng.normal(size=(3, len(y)))
    table = pd.DataFrame({"weak": weak, "strong": strong, "rare": np.where(y, noise, np.nan)})
    check(ct.ID3Classifier(max_depth=1), table.assign(y=y), [0, 1000, 3000])


def test_pruning_at_a_given_alpha(small_tasks):
    _, table, cuts = random_job(9)
    check(ct.CARTClassifier(ccp_alpha=0.002), table, cuts)

"""Splits, scores, the search and a job's result, without the workflow around them."""

import json
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from made_up import seeds, survey
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from studies import plan_of

from metricbench import BayesMetric, LevelEncoder
from metricbench._utils import parquet
from metricbench.data.schema import Split
from metricbench.data.table import Table
from metricbench.errors import InputError
from metricbench.neighbors.distance import Identity
from metricbench.neighbors.knn import Neighbors
from metricbench.neighbors.votes import SOFT_VOTES, Soft
from metricbench.study.job import run_job
from metricbench.study.results import read_result, write_result
from metricbench.tuning.splits import draw_features, split_rows, split_table

LOGISTIC = {"name": "own", "estimator": "sklearn.linear_model:LogisticRegression"}


def table_of(n=120, codes=None, groups=None):
    frame, y = survey(n=n)
    codes = y if codes is None else codes
    target = pd.Categorical.from_codes(codes, list("abcde")[: codes.max() + 1], ordered=True)
    return Table(frame, pd.Series(target, name="y"), groups)


def job_of(method, split=None, **changes):
    datasets = [{"name": "car", "split": split or {"train": 0.5}}]
    (job,) = plan_of(datasets=datasets, methods=[method], seeds=[0], **changes).jobs.values()
    return job


def test_the_papers_split_sizes():
    codes = np.arange(1728) % 4
    parts = split_rows(codes, Split(train=0.2), "car", 0)
    assert [len(part) for part in parts] == [346, 691, 691]
    assert sorted(np.concatenate(parts)) == list(range(1728))
    assert set(parts[0]) != set(split_rows(codes, Split(train=0.2), "car", 1)[0])
    train = split_rows(codes, Split(train_per_class=5), "car", 0)[0]
    assert list(np.bincount(codes[train])) == [5] * 4
    with pytest.raises(InputError, match="1728 rows of 'car' cannot be split"):
        split_rows(codes, Split(train=1000, test=728), "car", 0)


@given(seeds)
def test_folds_are_stratified_and_never_touch_the_test_rows(seed):
    codes = np.repeat([0, 1, 2, 3], [80, 30, 9, 1])
    parts = split_table(table_of(codes=codes), Split(test=0.25, folds=3), "own", seed)
    assert sorted([*parts.train, *parts.test]) == list(range(120))
    assert np.all(np.abs(np.bincount(codes[parts.test], minlength=4) - np.bincount(codes) / 4) < 1)
    assert sorted(np.concatenate([held for _, held in parts.folds])) == sorted(parts.train)
    for train, held in parts.folds:
        assert sorted([*train, *held]) == sorted(parts.train)
        shares = np.bincount(codes[parts.train], minlength=4) / 3
        assert np.all(np.abs(np.bincount(codes[held], minlength=4) - shares) < 1)


@given(seeds)
def test_a_group_stays_on_one_side(seed):
    groups = np.random.default_rng(seed).integers(0, 30, 120)
    parts = split_table(table_of(groups=groups), Split(test=0.25, folds=3), "own", seed)
    for one, other in [(parts.train, parts.test), *parts.folds]:
        assert len(other)
        assert not set(groups[one]) & set(groups[other])


@given(seeds)
def test_folds_can_be_given_their_number_of_training_rows(seed):
    codes = np.repeat([0, 1], [90, 30])
    parts = split_table(table_of(codes=codes), Split(train=40, folds=4), "own", seed)
    assert (list(np.bincount(codes[parts.train])), len(parts.test)) == ([30, 10], 80)


def test_a_method_with_nothing_to_choose_is_fitted_once(monkeypatch):
    fits, learn = [], BayesMetric._learn
    monkeypatch.setattr(BayesMetric, "_learn", lambda *given: fits.append(learn(*given)))
    result = run_job(job_of("bayes_metric", {"test": 0.25, "folds": 3}, vote="soft"), table_of())
    assert (len(fits), result["n_trials"], result["vote"]) == (1, 0, None)
    assert result["accuracy"] > 0.8


class Encoded(ClassifierMixin, BaseEstimator):
    """Does its own encoding, which only a typed DataFrame allows."""

    def fit(self, X, y):
        assert X["pain"].cat.ordered
        self.pipeline_ = make_pipeline(LevelEncoder("bin"), LogisticRegression()).fit(X, y)
        return self

    def predict(self, X):
        return self.pipeline_.predict(X)

    def predict_proba(self, X):
        return self.pipeline_.predict_proba(X)


@pytest.mark.parametrize(
    ("raw", "same", "encoding"),
    [("test_job:Encoded", LOGISTIC, "bin"), ("test_job:LevelEncoder", "euclidean", "int")],
)
def test_a_raw_method_gets_the_typed_frame(raw, same, encoding):
    found, expected = (
        run_job(job_of(method, encodings=[name], score="log_loss"), table_of())
        for method, name in (({"name": "own", "estimator": raw}, "raw"), (same, encoding))
    )
    assert found["log_loss"] == pytest.approx(expected["log_loss"])
    assert job_of("lmnn", encodings=["raw", "tuned"]).encoding == "tuned"


def test_draws_of_features_are_nested():
    assert set(draw_features(50, 5, "d", 0)) < set(draw_features(50, 20, "d", 0))
    assert list(draw_features(4, None, "d", 0)) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("score", "theirs", "sign"),
    [
        ("macro_f1", "f1_macro", 1),
        ("mae", "neg_mean_absolute_error", -1),
        ("log_loss", "neg_log_loss", -1),
        ("roc_auc", "roc_auc", 1),
    ],
)
def test_a_job_equals_a_grid_search_on_the_same_folds(score, theirs, sign):
    grid, table, split = [0.001, 0.03, 1.0], table_of(), {"test": 0.25, "folds": 3}
    result = run_job(
        job_of(LOGISTIC | {"search": {"C": grid}}, split, score=score, trials=9), table
    )
    parts, y = split_table(table, Split(**split), "car", 0), table.target.cat.codes
    pipeline = make_pipeline(LevelEncoder(), LogisticRegression())
    search = GridSearchCV(
        pipeline, {"logisticregression__C": grid}, scoring=theirs, cv=parts.folds, refit=False
    )
    search.fit(table.features, y)
    assert [sign * t["score"] for t in result["trials"]] == pytest.approx(
        search.cv_results_["mean_test_score"]
    )
    assert json.loads(result["settings"]) == {"C": grid[search.best_index_]}
    pipeline.set_params(**search.best_params_).fit(table.features.iloc[parts.train], y[parts.train])
    expected = pipeline.predict(table.features.iloc[parts.test])
    assert [guess for _, _, guess, _ in result["predictions"]] == ["ab"[code] for code in expected]
    shares = pipeline.predict_proba(table.features.iloc[parts.test])
    np.testing.assert_allclose([row[3] for row in result["predictions"]], shares)
    assert result["log_loss"] == pytest.approx(metrics.log_loss(y[parts.test], shares))
    assert result["accuracy"] == pytest.approx(np.mean(expected == y[parts.test]))


@pytest.mark.parametrize(
    "split", [{"train": 0.5}, {"train": 0.4, "refit": True}, {"test": 0.25, "folds": 3}]
)
def test_the_test_rows_change_nothing_that_is_chosen_or_fitted(split):
    job, table = job_of("mladv", split), table_of()
    test = split_table(table, Split(**split), "car", 0).test
    features = table.features.copy()
    features.loc[test, ["pain", "age"]] = ["high", 500.0]
    first, second = run_job(job, table), run_job(job, replace(table, features=features))
    assert first["accuracy"] != second["accuracy"]
    assert [t["score"] for t in first["trials"]] == [t["score"] for t in second["trials"]]
    np.testing.assert_array_equal(first["arrays"][0][2], second["arrays"][0][2])


def test_the_pilot_stage_picks_the_learning_rate_and_cannot_win():
    result = run_job(job_of("mladv", trials=3), table_of())
    pilot, main = ([t for t in result["trials"] if t["stage"] == stage] for stage in (0, 1))
    rate = json.loads(max(pilot, key=lambda t: t["score"])["settings"])["learning_rate"]
    assert [json.loads(t["settings"])["learning_rate"] for t in main] == [rate] * 3
    assert result["settings"] == max(main, key=lambda t: t["score"])["settings"]
    assert len(pilot) == 5


def test_encodings_share_the_trials_and_k_is_tuned():
    result = run_job(
        job_of("lmnn", encodings=["tuned"], trials=5, neighbors=[1, 9, 999]), table_of()
    )
    assert [t["chosen_encoding"] for t in result["trials"]] == ["int"] * 3 + ["bin"] * 2
    best = max(result["trials"], key=lambda t: t["score"])
    assert (result["chosen_encoding"], result["neighbors"]) == (
        best["chosen_encoding"],
        best["neighbors"],
    )
    assert result["neighbors"] in (1, 9)


@pytest.mark.parametrize(
    ("method", "split", "reason"),
    [
        ("lmnn", {"train": 3}, "too few rows"),
        (LOGISTIC | {"settings": {"C": -1}}, None, "'C' parameter"),
        ({"name": "mladv", "settings": {"l1": 1e9}}, None, "collapsed"),
        ({"name": "lmnn", "settings": {"mu": 0}}, None, "collapsed"),
        ({"name": "normal_dml", "settings": {"learning_rate": 1e20}}, None, "diverged"),
    ],
)
def test_a_method_that_cannot_fit_gives_a_status_and_a_reason(method, split, reason):
    result = run_job(job_of(method, split), table_of())
    assert (result["status"], "accuracy" in result) == ("failed", False)
    assert reason in result["reason"]


def test_one_failed_trial_is_recorded_and_the_rest_go_on():
    result = run_job(job_of(LOGISTIC | {"search": {"C": [-1, 1]}}), table_of())
    assert (result["status"], result["n_failed_trials"], result["settings"]) == ("ok", 1, '{"C":1}')


def test_a_fault_in_a_built_in_method_is_not_stored_as_its_result(monkeypatch):
    monkeypatch.setattr("metricbench.learners.fixed.Euclidean.fit", lambda *_: {}["a bug"])
    with pytest.raises(KeyError, match="a bug"):
        run_job(job_of("euclidean"), table_of())


def test_the_vote_is_soft_for_a_score_of_probabilities_unless_the_config_says():
    def vote(method="gower", **config):
        return run_job(job_of(method, **config), table_of())["vote"]

    assert [vote(), vote(score="brier"), vote(vote="soft")] == ["top_k", "soft", "soft"]
    assert vote({"name": "gower", "vote": "top_k"}, score="brier", vote="soft") == "top_k"
    assert vote("logistic_regression", score="brier") is None


def test_the_soft_vote_is_the_one_with_the_least_validation_log_loss():
    table, job = table_of(), job_of("euclidean", score="log_loss")
    ((train, validation),) = split_table(table, Split(**job.split), "car", 0).folds
    X = LevelEncoder().fit(table.features.iloc[train]).transform(table.features)
    found = Neighbors(Identity(), X[train], table.codes[train]).classify(X[validation], SOFT_VOTES)
    losses = [metrics.log_loss(table.codes[validation], one.probabilities) for one in found]
    result = run_job(job, table)
    assert Soft(result["temperature"], result["shrinkage"]) == SOFT_VOTES[np.argmin(losses)]
    assert result["validation_score"] == pytest.approx(min(losses))


@pytest.mark.parametrize("score", ["accuracy", "log_loss"])
def test_a_method_with_no_probabilities_lacks_their_scores_and_says_why(score):
    svm = {"name": "svm", "estimator": "sklearn.svm:LinearSVC", "search": {"C": [1e-6, 1]}}
    result = run_job(job_of(svm, score=score), table_of())
    assert (result["status"], result["settings"]) == ("ok", '{"C":1}')
    assert {"accuracy", "mae"} <= set(result) and not {"log_loss", "brier", "rps"} & set(result)
    assert "no probabilities" in result["reason"]
    assert ("tuned for accuracy" in result["reason"]) == (score == "log_loss")
    assert {row[3] for row in result["predictions"]} == {None}


def test_probabilities_are_stored_by_sorted_name_and_cover_a_class_unseen_in_training():
    table, job = table_of(), job_of("logistic_regression")
    parts, codes = split_table(table, Split(**job.split), "car", 0), table.codes.copy()
    codes[parts.test[0]] = 2
    target = pd.Series(pd.Categorical.from_codes(codes, ["z", "m", "a"], True))
    rows = run_job(job, replace(table, target=target))["predictions"]
    shares = np.array([row[3] for row in rows])
    assert [row[2] for row in rows] == ["amz"[place] for place in shares.argmax(axis=1)]
    np.testing.assert_allclose(shares[:, 0], 1 / (60 + 3))
    np.testing.assert_allclose(shares.sum(axis=1), 1)


def test_weights_count_in_the_fit_and_the_scores_whatever_their_unit():
    weights = np.random.default_rng(0).uniform(0, 5000, 120)
    table, job = replace(table_of(), weights=weights), job_of(LOGISTIC)
    parts, result = split_table(table, Split(**job.split), "car", 0), run_job(job, table)
    X = LevelEncoder().fit(table.features.iloc[parts.train]).transform(table.features)
    relative = weights[parts.train] / weights[parts.train].mean()
    fitted = LogisticRegression().fit(X[parts.train], table.codes[parts.train], relative)
    shares, test = fitted.predict_proba(X[parts.test]), parts.test
    expected = metrics.log_loss(table.codes[test], shares, sample_weight=weights[test])
    assert (result["log_loss"], result["fitted_with_weights"]) == (pytest.approx(expected), True)
    assert not run_job(job_of("lmnn"), table)["fitted_with_weights"]


def test_the_share_of_tied_rows():
    table = table_of()
    for column, share in (("age", 0), ("pain", 1)):
        result = run_job(job_of("euclidean"), replace(table, features=table.features[[column]]))
        assert ("tied_rows", 3, share) in result["measures"]


def test_a_result_file_is_refused_for_other_settings_or_a_later_format(tmp_path):
    job, path = job_of("euclidean"), tmp_path / "job.parquet"
    write_result(path, job, run_job(job, table_of()), versions={})
    assert read_result(path, job)[0]["status"].to_pylist() == ["ok"]
    with pytest.raises(InputError, match="made with ties 'share', but the study asks for 'first'"):
        read_result(path, replace(job, ties="first"))
    parquet.write(path, "job", pa.table({"a": [1]}), version=99)
    with pytest.raises(InputError, match="format version 99.*upgrade"):
        read_result(path, job)


def test_no_flipped_bit_changes_a_result_unnoticed(tmp_path):
    job, path = job_of("gower"), tmp_path / "job.parquet"
    write_result(path, job, run_job(job, table_of()), versions={})
    content, whole, named = path.read_bytes(), read_result(path, job)[0].to_pylist(), 0
    for bit in np.random.default_rng(0).integers(0, 8 * len(content), 600):
        flipped = bytearray(content)
        flipped[bit // 8] ^= 1 << bit % 8
        path.write_bytes(flipped)
        try:
            assert read_result(path, job)[0].to_pylist() == whole
        except InputError as error:
            named += str(path) in str(error)
    assert named > 200


def trials_of(method, **changes):
    result = run_job(job_of(method, **changes), table_of())
    return [(trial["settings"], trial["score"]) for trial in result["trials"]]


def test_renaming_a_method_changes_none_of_its_draws():
    assert trials_of({"name": "twin", "base": "level_metric"}) == trials_of("level_metric")
    forest = {
        "estimator": "sklearn.tree:ExtraTreeClassifier",
        "search": {"ccp_alpha": {"low": 0, "high": 0.1}},
    }
    assert trials_of(forest | {"name": "one"}) == trials_of(forest | {"name": "other"})


class Guesses(ClassifierMixin, BaseEstimator):
    """Draws from all three global generators."""

    def fit(self, X, y):
        import torch

        self.drawn_ = [random.random(), np.random.rand(), torch.rand(1).item()]  # noqa: NPY002
        DRAWN.append(self.drawn_)
        return self

    def predict(self, X):
        return np.zeros(len(X), int)


DRAWN = []


def test_each_job_seeds_the_global_generators():
    job, last = job_of({"name": "own", "estimator": "test_job:Guesses"}), []
    for seed in (0, 1, 0):
        run_job(replace(job, seed=seed), table_of())
        last.append(DRAWN[-1])
    assert last[0] == last[2]
    assert all(one != other for one, other in zip(last[0], last[1], strict=True))


@pytest.mark.parametrize(
    ("interval", "expected"),
    [({"low": 2, "high": 4}, {2, 3, 4}), ({"low": 1, "high": 3, "log": True}, {1, 2, 3})],
)
def test_an_interval_of_whole_numbers_includes_both_ends(interval, expected):
    tree = {"name": "tree", "estimator": "sklearn.tree:DecisionTreeClassifier"}
    tried = trials_of(tree | {"search": {"max_depth": interval | {"integer": True}}}, trials=30)
    assert {settings for settings, _ in tried} == {f'{{"max_depth":{depth}}}' for depth in expected}


class Fails(LogisticRegression):
    def fit(self, X, y):
        if self.C > 1:
            raise RuntimeError("out of GPU memory")
        return super().fit(X, y)


@pytest.mark.parametrize(
    ("values", "status", "retried"),
    [([1, 2], "ok", True), ([-1, 1], "ok", False), ([-1], "failed", True)],
)
def test_a_users_failure_gets_another_try_unless_it_was_only_a_bad_setting(values, status, retried):
    own = {"name": "own", "estimator": "test_job:Fails", "search": {"C": values}}
    result = run_job(job_of(own), table_of())
    assert (result["status"], bool(result["retry"])) == (status, retried)


def test_a_users_loss_curve_is_recorded_if_it_has_one():
    network = {
        "name": "own",
        "estimator": "sklearn.neural_network:MLPClassifier",
        "settings": {"max_iter": 5},
    }
    with pytest.warns(ConvergenceWarning):
        found = run_job(job_of(network, measures=["curves"]), table_of())["measures"]
    assert [step for name, step, _ in found if name == "objective"] == [0, 1, 2, 3, 4]
    assert run_job(job_of(LOGISTIC, measures=["curves"]), table_of())["measures"] == []


def test_a_race_keeps_the_best_third_after_each_fold():
    grid, table, split = (
        np.geomspace(1e-3, 1e3, 12).tolist(),
        table_of(),
        {"test": 0.25, "folds": 3},
    )
    job = job_of(
        LOGISTIC | {"search": {"C": grid}}, split, score="log_loss", trials=12, racing=True
    )
    result, folds = run_job(job, table), split_table(table, Split(**split), "car", 0).folds
    search = GridSearchCV(
        make_pipeline(LevelEncoder(), LogisticRegression()),
        {"logisticregression__C": grid}, scoring="neg_log_loss", cv=folds, refit=False,
    ).fit(table.features, table.codes)  # fmt: skip
    losses = -np.array([search.cv_results_[f"split{fold}_test_score"] for fold in range(3)])
    second = np.argsort(losses[0])[:4]
    third = second[np.argsort(losses[:2, second].mean(axis=0))[:2]]
    n_folds = 1 + np.isin(range(12), second) + np.isin(range(12), third)
    assert [not trial["dropped"] for trial in result["trials"]] == list(n_folds == 3)
    expected = [losses[:count, place].mean() for place, count in enumerate(n_folds)]
    assert [trial["score"] for trial in result["trials"]] == pytest.approx(expected)
    assert json.loads(result["settings"]) == {
        "C": grid[third[losses[:, third].mean(axis=0).argmin()]]
    }

"""Joining stored results: the published ones, and a colleague's."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from made_up import survey
from studies import ROOT, SMALL, run_here

from metricbench import InputError, load_results
from metricbench._utils import parquet
from metricbench.commands.report import write_again
from metricbench.report.side_tables import confusion_table
from metricbench.report.study import load_study
from metricbench.report.verdict import verdicts
from metricbench.study.planning.config import parse_config
from metricbench.study.planning.plan import make_plan
from metricbench.study.store.baselines import config_with_baselines
from metricbench.study.store.published import published_names

MINE = {"name": "mine", "baselines": "leaderboard", "methods": ["gower"]}
WARD = {"name": "ward", "file": "ward.csv", "target": "y"}


def test_the_published_rows_are_joined_unchanged_and_a_taken_name_is_kept_apart(here):
    few = {"datasets": ["hayes_roth", "esl"], "seeds": [100, 103], "methods": ["euclidean"]}
    found, stored = load_results(run_here(MINE | few)), load_results("leaderboard")
    chosen = "dataset in ['hayes_roth', 'esl'] and seed in [100, 103]"
    joined = found.scores.query("baseline == 'leaderboard'")
    assert list(joined["accuracy"]) == list(stored.scores.query(chosen)["accuracy"])
    means = found.scores.groupby("method")["accuracy"].mean()
    assert means["euclidean"] == means["euclidean@leaderboard"]
    certified = "measure == 'certified_accuracy'"
    added = found.measures.query(f"{certified} and method != 'euclidean'")["value"]
    assert list(added) == list(stored.measures.query(f"{certified} and {chosen}")["value"])
    assert set(found.predictions["method"]) == {"euclidean"}


def test_the_study_of_numbers_is_joined_and_a_refit_gives_its_scores(here):
    few = {"datasets": ["quine"], "seeds": [401]}
    config = MINE | few | {"baselines": "numbers", "methods": ["bayes_metric", "mean"]}
    scores = load_results(run_here(config)).scores.set_index("method")[["rmse", "crps"]]
    assert {"ridge", "catboost", "random_forest", "rfm", "mlkr"} < set(scores.index)
    for method in config["methods"]:
        assert list(scores.loc[method]) == pytest.approx(list(scores.loc[f"{method}@numbers"]))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seeds": [100, 0]}, r"seeds is \[100, 101.* there, and \[100, 0\] here"),
        ({"trials": 5}, "trials is 30 there, and 5 here"),
        ({"score": "brier"}, "score is accuracy there"),
        ({"vote": "soft"}, "vote is top_k there"),
        ({"ties": "first"}, "ties"),
        ({"neighbors": [3]}, "neighbors"),
        ({"racing": True}, "racing"),
        ({"variants": [{"name": "noisy", "label_noise": 0.1}]}, "variants"),
        ({"datasets": ["car", "zoo"]}, "the data set 'zoo' is absent there"),
        ({"datasets": [{"name": "car", "split": {"train": 0.5}}]}, "split of 'car'"),
        ({"datasets": [{"name": "car", "features": 3}]}, "features of 'car' is not set there"),
        ({"datasets": [{"name": "car", "base": "lev"}]}, "base of 'car' is car there"),
        ({"datasets": [{"name": "car", "drop_classes": ["good"]}]}, "drop_classes of 'car'"),
        ({"rivals": ["nca", "arm"]}, "unknown stored method 'arm'; did you mean 'arml'"),
        (
            {"baselines": "ablation", "datasets": ["esl"], "rivals": "mladv_levels"},
            "'mladv_levels' has no results on these data sets",
        ),
        ({"baselines": "leaderbord"}, "did you mean 'leaderboard'"),
    ],
)
def test_a_mismatch_is_refused_and_named_before_any_fit(change, named):
    with pytest.raises(InputError, match=named):
        config_with_baselines(MINE | change)


def test_a_name_brings_the_stored_entry_with_it():
    few = {"baselines": "leaderboard_sizes", "datasets": ["car"], "variants": [100]}
    assert config_with_baselines(MINE | few).variants[0].split.train == 100
    few = {"baselines": "leaderboard_200", "datasets": ["car", {"name": "zoo", "slips": 0}]}
    assert [one.split.train for one in config_with_baselines(MINE | few).datasets] == [200, 50]


def test_only_the_chosen_rivals_are_joined_and_the_studys_own_method_is_the_control(here):
    few = {"datasets": ["hayes_roth"], "seeds": [100], "rivals": ["nca", "mvdm"]}
    study = load_study(run_here(MINE | few))
    assert set(study.scores["method"]) == set(study.measures["method"]) == {"gower", "nca", "mvdm"}
    assert study.record.control == "gower"


def test_a_rival_that_a_variant_left_without_jobs_is_refused(here):
    variants = [{"name": "both"}, {"name": "one", "methods": ["hamming"]}]
    theirs = run_here({"methods": ["euclidean", "hamming"], "variants": variants, "seeds": [0]})
    mine = MINE | {"baselines": str(theirs), "rivals": ["euclidean"]}
    with pytest.raises(InputError, match=r"'euclidean' has no results .* under the variant 'one'"):
        config_with_baselines(mine)
    assert config_with_baselines(mine | {"variants": ["both"]}).rivals == ["euclidean"]
    plan = make_plan(config_with_baselines(mine | {"rivals": []}))
    assert [job.variant for job in plan.jobs.values()] == ["both", "one"]


def test_writing_out_a_default_is_no_mismatch():
    same = {"datasets": [{"name": "car", "split": {"train": 0.2}, "slips": 0}], "vote": "top_k"}
    assert config_with_baselines(MINE | same | {"neighbors": [41, 25, 15, 9, 5, 3, 1]}).trials == 30


@pytest.mark.parametrize("name", published_names())
def test_every_published_study_can_be_joined(name):
    stored = parse_config(load_study(ROOT / "results" / "reference" / name).config.as_json())
    assert config_with_baselines(MINE | {"baselines": name}).datasets == stored.datasets


@pytest.fixture
def colleague(here):
    frame, y = survey()
    frame.assign(y=y).to_csv("ward.csv", index=False)
    folder = run_here({"name": "theirs", "datasets": [WARD], "methods": ["euclidean"]})
    return MINE | {"baselines": str(shutil.move(folder, "from a colleague"))}


def test_a_colleagues_folder_is_joined_and_gets_a_new_score_from_its_predictions(colleague):
    first = run_here(colleague | {"scores": ["sklearn.metrics:accuracy_score"]})
    scores = load_results(first).scores
    assert list(scores["baseline"]) == ["", "", "theirs", "theirs"]
    assert list(scores["accuracy_score"]) == pytest.approx(list(scores["accuracy"]))
    both = {
        "name": "third",
        "methods": ["hamming"],
        "baselines": [colleague["baselines"], str(first)],
    }
    methods = load_results(run_here(both)).scores["method"]
    assert methods.value_counts().to_dict() == {"hamming": 2, "euclidean": 2, "gower": 2}


def test_another_file_or_other_rows_are_refused(colleague, here):
    path = here / colleague["baselines"] / "scores.parquet"
    table, about = parquet.read(path, "scores")
    place = table.column_names.index("rows_digest")
    parquet.write(path, "scores", table.set_column(place, "rows_digest", [["a", "b"]]), **about)
    with pytest.raises(InputError, match="other rows of 'ward' at seed 0"):
        run_here(colleague)
    pd.read_csv("ward.csv")[1:].to_csv("ward.csv", index=False)
    with pytest.raises(InputError, match="checksum of the data of 'ward'"):
        config_with_baselines(colleague)


def test_a_study_cannot_join_itself(here):
    run_here({"methods": ["euclidean"]})
    with pytest.raises(InputError, match="own folder"):
        config_with_baselines(SMALL | {"baselines": "results/small"})


@pytest.mark.parametrize("order", [1, -1])
def test_a_study_that_two_baselines_hold_is_joined_once(colleague, order):
    both = [colleague["baselines"], str(run_here(colleague))][::order]
    methods = load_results(run_here(colleague | {"name": "third", "baselines": both})).scores[
        "method"
    ]
    assert methods.value_counts().to_dict() == {"gower": 2, "gower@mine": 2, "euclidean": 2}


@pytest.mark.parametrize("tuned", [False, True])
def test_an_own_score_never_mixes_two_definitions(here, tuned, monkeypatch):
    module = f"cost_{tuned}"
    monkeypatch.syspath_prepend(here)
    Path(f"{module}.py").write_text("def cost(truth, predicted): return 99")
    score = {"score": f"{module}:cost"} if tuned else {"scores": [f"{module}:cost"]}
    theirs = run_here({"name": "theirs", "methods": ["majority"]} | score)
    shutil.rmtree(theirs / "jobs")
    mine = MINE | score | {"baselines": str(theirs)}
    assert list(load_results(run_here(mine)).scores["cost"]) == [99] * 4
    Path(f"{module}.py").write_text("def cost(truth, predicted): return 98 + 0")
    if tuned:
        with pytest.raises(InputError, match="tuned for cost as other code computed it"):
            run_here(mine)
    else:
        assert list(load_results(run_here(mine)).scores["cost"].isna()) == [0, 0, 1, 1]


def test_a_colleagues_own_measure_is_not_inherited(here):
    measures = ["details", "test_baselines:n_rows"]
    theirs = run_here({"name": "theirs", "methods": ["majority"], "measures": measures})
    assert config_with_baselines(MINE | {"baselines": str(theirs)}).measures == ["details"]


def n_rows(estimator, X, y):
    return len(X)


def test_what_a_baseline_did_not_store_is_not_shown_as_zeros_or_as_a_failure(here):
    few = {"datasets": ["hayes_roth"], "seeds": [100, 101], "measures": ["details"]}
    folder = run_here(MINE | few | {"methods": ["majority"]})
    study = load_study(folder)
    assert confusion_table(study, next(verdicts(study))) is None
    page = write_again(folder, "sklearn.metrics:matthews_corrcoef", False, False, None)
    assert page.with_name("table.md").read_text().count("not stored") == 11
    assert "failed" not in page.with_name("table.md").read_text()
    assert "gave no result" not in page.with_name("verdict.txt").read_text()

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from generate import distances, leaderboard
from generate.ablations import gain_of_level_adversary
from generate.board import Board
from generate.repeats import repeated_share


def test_an_ablation_on_a_case_worked_by_hand():
    """On one set the change is 1 and 3 points by seed, and on the other 3 and 5."""

    def study(method, accuracies):
        jobs = pd.DataFrame({"dataset": [*"aabb"], "seed": [0, 1] * 2, "accuracy": accuracies})
        jobs = jobs.assign(method=method, encoding="bin").dropna()
        measures = jobs.assign(measure="certified_accuracy", step=1, value=jobs["accuracy"] / 2)
        return SimpleNamespace(scores=jobs, measures=measures)

    reference = {
        "leaderboard": study("mladv", [0.5, 0.6, 0.7, 0.8]),
        "ablation": study("mladv_levels", [0.51, 0.63, 0.73, 0.85]),
    }
    assert gain_of_level_adversary(reference, "accuracy") == "+3.0 ± 1.0"
    assert gain_of_level_adversary(reference, "certified") == "+1.5 ± 0.5"
    reference["ablation"] = study("mladv_levels", [0.51, 0.63, None, None])
    assert gain_of_level_adversary(reference, "accuracy") == "+2.0 ± 1.0"


def test_the_leaderboard_on_a_case_worked_by_hand():
    """Ours has half of logistic regression's loss on all 8 sets, and CatBoost's on one alone."""
    made_up = {
        "bayes_metric": (1, 0.7, 1),
        "logistic_regression": (2, 0.8, 4),
        "catboost": (0.5, 0.6, 2),
    }
    jobs = pd.DataFrame(
        {
            "dataset": f"set{place}",
            "seed": seed,
            "status": "ok",
            "method": method,
            "log_loss": 100.0 if (method, place) == ("catboost", 8) else loss * place,
            "accuracy": accuracy + (seed - 0.5) / 10,
            "roc_auc": 0.9,
            "certified_at_1": accuracy / 2,
            "search_seconds": seconds * (2 if seed else 0.5),
        }
        for place in range(1, 9)
        for seed in (0, 1)
        for method, (loss, accuracy, seconds) in made_up.items()
    )
    board = Board(jobs)
    assert leaderboard.standings(board).splitlines()[3:5] == [
        "| BayesMetric | 1.9 | 0.500 | 0.500 |  |  | 70.0 | **90.0** | 35.0 | **1.00** |",
        "| Logistic regression | 2.9 | 1.000 | 1.000 | 8–0 | 0.016 | **80.0** | **90.0** "
        "| **40.0** | 4.00 |",
    ]
    assert board.duels("log_loss").not_beaten == ["catboost"]
    assert board.on(["set1", "set2"]).ratio(against="catboost") == pytest.approx(2)


def test_a_lead_and_its_interval_by_hand():
    """The leads are 1, 2 and 6 points: a mean of 3, an error of 1.528, and a t of 4.303."""
    jobs = pd.DataFrame({"dataset": [*"abcabc"], "seed": 0, "method": [*"xxxyyy"]})
    board = Board(jobs.assign(accuracy=[0.51, 0.62, 0.76, 0.5, 0.6, 0.7]))
    assert distances.with_interval(distances.leads(board, "x", "y")) == "3.0 (−3.6 to 9.6)"


def test_a_row_is_repeated_if_a_training_row_has_all_its_answers_and_gaps():
    features = pd.DataFrame(
        {"a": pd.Categorical(["x", None, "x", None, "x", "y"]), "b": [1, 2, 1, 2, np.nan, 1]}
    )
    assert repeated_share(features, np.arange(2), np.arange(2, 6)) == 0.5

import numpy as np
import pandas as pd
import pytest

from generate import leaderboard
from generate.level_metric import OURS, Board, standings
from generate.repeats import repeated_share


def test_level_metrics_standings_on_a_case_worked_by_hand():
    """Ours wins all 8 sets against Weak, for p = 2 / 2^8, which Holm triples for three pairs."""
    steps = np.arange(1.0, 9)
    means = pd.DataFrame({"Weak": 70 - steps, OURS: 70.0, "Level": 70 + steps / 10 * (-1) ** steps})
    accuracy = pd.concat({0: means - 1, 1: means + 1}, names=["seed", "dataset"]).swaplevel()
    board = Board(accuracy, accuracy / 2, accuracy - 10)
    assert board.p["Weak"] == pytest.approx(6 / 2**8)
    assert standings(board).splitlines()[2:5:2] == [
        "| LevelMetric | 70.0 | 1.5 |  |  |  | 35.0 | 60.0 |",
        "| Weak | 65.5 | 3.0 | +4.5 | 8–0 | 0.023 | 32.8 | 55.5 |",
    ]


def test_the_leaderboard_on_a_case_worked_by_hand():
    """Ours has half of logistic regression's loss on all 8 sets, and CatBoost's on one alone."""
    own = {
        "bayes_metric": (1, 0.7, 1),
        "logistic_regression": (2, 0.8, 4),
        "catboost": (0.5, 0.6, 2),
    }
    jobs = pd.DataFrame(
        {
            "dataset": f"set{place}",
            "seed": seed,
            "method": method,
            "log_loss": 100.0 if (method, place) == ("catboost", 8) else loss * place,
            "accuracy": accuracy + (seed - 0.5) / 10,
            "roc_auc": 0.9,
            "certified_at_1": accuracy / 2,
            "search_seconds": seconds * (2 if seed else 0.5),
        }
        for place in range(1, 9)
        for seed in (0, 1)
        for method, (loss, accuracy, seconds) in own.items()
    )
    board = leaderboard.Board(jobs)
    assert leaderboard.standings(board).splitlines()[3:5] == [
        "| BayesMetric | 1.9 | 0.500 |  |  | 70.0 | 2.0 | **90.0** | 35.0 | **1.00** |",
        "| Logistic regression | 2.9 | 1.000 | 8–0 | 0.023 | **80.0** | **1.0** | **90.0** "
        "| **40.0** | 4.00 |",
    ]
    assert board.not_beaten == ["catboost"]
    assert board.on(["set1", "set2"]).ratio(against="catboost") == pytest.approx(2)


def test_a_row_is_repeated_if_a_training_row_has_all_its_answers_and_gaps():
    features = pd.DataFrame(
        {"a": pd.Categorical(["x", None, "x", None, "x", "y"]), "b": [1, 2, 1, 2, np.nan, 1]}
    )
    assert repeated_share(features, np.arange(2), np.arange(2, 6)) == 0.5

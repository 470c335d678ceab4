import numpy as np
import pandas as pd
import pytest

from generate.level_metric import OURS, Board, standings


def test_the_standings_on_a_case_worked_by_hand():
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

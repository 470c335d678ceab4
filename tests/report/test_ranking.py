"""Win rates, Elo, the table for a paper, and that every text has the report's own verdict."""

import re
import shutil
import subprocess
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from made_up import seeds
from sklearn.linear_model import LogisticRegression
from studies import ROOT

from generate.evidence import Reference
from generate.level_metric import boards
from metricbench.report.latex import latex
from metricbench.report.leaderboard import ranking, ranking_table
from metricbench.report.ranking import PRIOR_WINS, elo, rank_across
from metricbench.report.tables import Cell, Table, main_tables

REFERENCE = Reference(ROOT / "results" / "reference")


def test_win_rates_and_elo_by_hand():
    """A wins 3 splits of 4 on one set, and ties the other's only split: 5/8, for odds of 5 to 3."""
    scores = pd.DataFrame({"B": [2, 2, 2, 0, 5], "A": [1, 1, 1, 1, 5]}, [*"xxxx", "y"])
    table = rank_across(scores, sign=-1).table
    assert table["win_rate"].to_dict() == {"A": 5 / 8, "B": 3 / 8}
    assert list(table.loc["A", ["mean", "rank", "win_rate_low", "win_rate_high"]]) == [
        3,
        1.25,
        0.5,
        0.75,
    ]
    lead = 400 * np.log10((1.25 + PRIOR_WINS) / (0.75 + PRIOR_WINS))
    assert list(table["elo"]) == pytest.approx([1000 + lead / 2, 1000 - lead / 2])


@given(seeds)
def test_elo_equals_logistic_regression_on_the_games(seed):
    rng = np.random.default_rng(seed)
    wins = rng.integers(0, 3, (5, 5)) * rng.integers(0, 40, (5, 5)) * (1 - np.eye(5))
    pairs = list(permutations(range(5), 2))
    games = np.array([np.eye(5)[one] - np.eye(5)[other] for one, other in pairs])
    counts = [wins[pair] + PRIOR_WINS for pair in pairs]
    fitted = LogisticRegression(C=1e9, fit_intercept=False, tol=1e-12, max_iter=5000)
    logits = fitted.fit([*games, *-games], np.repeat([1, 0], 20), counts * 2).coef_[0]
    np.testing.assert_allclose(elo(wins[None])[0], 1000 + 400 / np.log(10) * logits, atol=0.5)


def test_the_report_the_docs_and_the_readme_find_the_same_leads():
    study = REFERENCE["leaderboard"]
    behind = {study.method_title(*column) for column in ranking(study).behind_the_best}
    in_docs = boards(REFERENCE)["all"].p
    assert behind == set(in_docs.index[in_docs < 0.05])
    claim = re.search(
        r"significant\s+only\s+over\s+(.*?)\.\s", (ROOT / "README.md").read_text(), re.DOTALL
    )
    assert set(re.split(r",\s+|\s+and\s+", claim[1])) == behind


def test_every_table_compiles_and_fits_the_page(tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("no pdflatex on the PATH")
    study = REFERENCE["leaderboard"]
    odd = Table(
        "100% of_it", ["#", "a&b"], [[Cell(text), Cell("<$^~\\{}|>", True)] for text in "x[*"]
    )
    tables = [ranking_table(study, ranking(study)), *main_tables(study), odd]
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}"
        + "\n".join(map(latex, tables))
        + r"\end{document}"
    )
    printed = subprocess.check_output(
        ["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, text=True
    )
    assert "Overfull" not in printed and "too large" not in printed


def test_four_equal_leads_are_no_proof():
    """SciPy 1.14 gave 0.046, by an approximation that it took whenever there were ties."""
    ranks = rank_across(pd.DataFrame({"ahead": [1.0] * 4, "behind": 0.0}))
    assert ranks.p.loc["ahead", "behind"] == 2 / 2**4

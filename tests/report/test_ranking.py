"""Win rates, Elo, the table for a paper, and that every text has the report's own verdict."""

import io
import shutil
import subprocess
from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from made_up import seeds
from scipy.stats import wilcoxon
from sklearn.linear_model import LogisticRegression
from studies import ROOT

from generate.evidence import Reference
from generate.leaderboard import load
from metricbench.report.latex import latex
from metricbench.report.leaderboard import pooled_over_variants, ranking_csv, standings
from metricbench.report.plots.across import time_plot, variants_plot
from metricbench.report.ranking import PRIOR_WINS, elo, rank_across
from metricbench.report.tables import Cell, Table, main_tables

REFERENCE = Reference(ROOT / "results" / "reference")


def with_control(study, name):
    return replace(study, record=study.record.but(control=name))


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


def test_the_report_and_the_docs_find_the_same_ranks_and_leads():
    (in_report,) = standings(with_control(REFERENCE["leaderboard_200"], "bayes_metric"))
    in_docs = load(REFERENCE).every
    ranks = in_report.ranking.ranks.droplevel(1).to_dict()
    assert ranks == pytest.approx(in_docs.ranking("log_loss").ranks.to_dict())
    assert [method for method, _ in in_report.duels.beaten] == in_docs.duels("log_loss").beaten


def test_a_control_among_17_methods_on_12_sets_can_reach_significance():
    """It wins all 12 sets against 15 rivals and loses all to one, so each raw p is 2 / 2^12."""
    noise = np.random.default_rng(0).normal(0, 0.01, (12, 17))
    ranking = rank_across(pd.DataFrame(noise + np.arange(17)), sign=-1)
    duels = ranking.against([1])
    assert list(duels.table["p"]) == pytest.approx([16 * 2 / 2**12] * 16)
    assert (duels.beaten_by, duels.beaten, duels.close) == ([0], list(range(2, 17)), [])
    assert (duels.record(0), duels.record(16)) == ("0–12", "12–0")
    assert not ranking.behind_the_best


@given(seeds)
def test_a_controls_tests_equal_a_plain_loop_over_its_encodings(seed):
    rng = np.random.default_rng(seed)
    scores = pd.DataFrame(rng.normal(rng.normal(0, 1, 4), 1, (7, 4)), columns=[*"ab", *"xy"])
    ranking = rank_across(scores)
    duels, pairs = ranking.against([*"ab"]), list(product("ab", "xy"))
    raw = {pair: wilcoxon(scores[pair[0]], scores[pair[1]]).pvalue for pair in pairs}
    steps = [(4 - place) * p for place, p in enumerate(sorted(raw.values()))]
    assert ranking.ranks[duels.control] == ranking.ranks[[*"ab"]].min()
    for rival, row in duels.table.iterrows():
        gaps = scores[duels.control] - scores[rival]
        reached = sum(p <= raw[duels.control, rival] for p in raw.values())
        assert row["p"] == pytest.approx(min(max(steps[:reached]), 1))
        assert (row["won"], row["lost"]) == (sum(gaps > 0), sum(gaps < 0))
        if row["leads"]:
            assert wilcoxon(gaps, alternative="greater").pvalue <= 0.5


def test_equally_good_rivals_are_seldom_told_apart_from_the_control():
    rng, ranking = np.random.default_rng(0), rank_across(pd.DataFrame(np.eye(9)))
    draws = (replace(ranking, merits=pd.DataFrame(rng.normal(size=(20, 9)))) for _ in range(200))
    assert sum(len(one.against([0]).close) < 8 for one in draws) <= 16  # 10 at most are expected


def test_the_words_and_the_table_are_about_the_control_wherever_it_ranks():
    (standing,) = standings(with_control(REFERENCE["leaderboard"], "euclidean"))
    means = REFERENCE["leaderboard"].scores.pivot_table("accuracy", "dataset", "method")
    won = sum(means["euclidean"] > means["level_metric"])
    assert "Euclidean is in place 11, at " in standing.in_words
    assert "It is reliably behind LevelMetric" in standing.in_words
    assert "reliably ahead" not in standing.in_words
    rows = {row[0].text: [cell.text for cell in row[-2:]] for row in standing.table.rows}
    assert (rows["Euclidean"], rows["LevelMetric"][0]) == (["", ""], f"{won}–{17 - won}")


def test_each_variant_is_ranked_by_itself_and_the_curve_pools_the_sets_that_all_have():
    study = REFERENCE["leaderboard_sizes"]
    jobs = study.scores.query("not (dataset == 'car' and variant == '800')")
    study = replace(study, scores=jobs)
    written = pd.read_csv(io.StringIO(ranking_csv(standings(study))), dtype={"variant": str})
    by_set = jobs.pivot_table("log_loss", ["variant", "dataset"], "method")
    expected = by_set.rank(axis=1).groupby("variant").mean()
    pd.testing.assert_frame_equal(written.pivot_table("rank", "variant", "method"), expected)
    pooled = by_set.drop("car", level="dataset").groupby("variant").mean().loc[["50", "100", "800"]]
    first = variants_plot(study).figure.axes[0].lines[0]
    assert list(first.get_xdata()) == [50, 100, 800]
    assert list(first.get_ydata()) == pytest.approx(list(pooled["bayes_metric"]))


@pytest.mark.parametrize("name", ["leaderboard", "magic_size"])
def test_nothing_is_pooled_without_several_variants_and_data_sets(name):
    assert pooled_over_variants(REFERENCE[name]) is None


def test_a_rare_failure_costs_all_its_split_and_a_frequent_one_costs_the_method_its_place():
    study = REFERENCE["leaderboard"]
    jobs = study.scores
    split = (jobs["dataset"] == "car") & (jobs["seed"] == jobs["seed"].min())
    failed = (split & (jobs["method"] == "nca")) | (
        (jobs["dataset"] == "lev") & (jobs["method"] == "euclidean")
    )
    gapped = replace(study, scores=jobs.assign(accuracy=jobs["accuracy"].mask(failed)))
    plain = replace(study, scores=jobs[~split & (jobs["method"] != "euclidean")])
    (with_gaps,), (without,) = standings(gapped), standings(plain)
    pd.testing.assert_frame_equal(with_gaps.ranking.table, without.ranking.table)
    assert with_gaps.table.caption.endswith(
        "results: Euclidean. Of the 170 splits, all go without the 1 that NCA did not finish."
    )
    found, expected = (time_plot(one).figure.axes[0].lines for one in (gapped, plain))
    assert "NCA" in [text.get_text() for text in time_plot(gapped).figure.legends[0].get_texts()]
    (standing,) = standings(with_control(gapped, "euclidean"))
    assert "Euclidean lacks too many results to be ranked" in standing.in_words
    for point, plain_point in zip(found, expected, strict=True):
        np.testing.assert_allclose(point.get_xydata(), plain_point.get_xydata())


def test_every_table_compiles_and_fits_the_page(tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("no pdflatex on the PATH")
    study = REFERENCE["leaderboard"]
    odd = Table(
        "100% of_it", ["#", "a&b"], [[Cell(text), Cell("<$^~\\{}|>", True)] for text in "x[*"]
    )
    (widest,) = standings(with_control(REFERENCE["leaderboard_200"], "nca"))
    rankings = [standings(study)[0].table, widest.table, standings(REFERENCE["numbers"])[0].table]
    assert [latex(table).count("begin{tabular}") for table in rankings] == [1, 1, 1]
    tables = [*rankings, *main_tables(study), odd]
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

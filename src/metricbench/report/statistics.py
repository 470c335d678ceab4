"""Tests of differences: over overlapping splits of one data set, and across data sets."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from metricbench._utils.arrays import Floats
from metricbench.study.standings import best_first

LEVEL = 0.05


def corrected_difference(differences: Floats, test_share: float) -> tuple[float, float, float]:
    """The mean of paired differences, the half-width of its 95% interval, and its two-sided p.

    Splits share rows, so more of them cannot shrink the error to 0. Nadeau and Bengio's correction
    adds n_test / (n - n_test) to the usual 1 / splits.
    """
    mean, splits = float(np.mean(differences)), len(differences)
    if splits < 2:
        return mean, np.nan, np.nan
    error = np.std(differences, ddof=1) * np.sqrt(1 / splits + test_share / (1 - test_share))
    if error < 1e-12:  # the same difference on every split, which says only its sign that often
        return mean, 0.0, 1.0 if abs(mean) < 1e-12 else 2.0 ** (1 - splits)
    t = stats.t(splits - 1)
    return mean, float(t.ppf(1 - LEVEL / 2) * error), float(2 * t.sf(abs(mean) / error))


def holm(p_values: Floats) -> Floats:
    """Adjusted, so that rejecting all below a level errs even once with at most that chance."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    factors = np.count_nonzero(~np.isnan(p_values)) - np.arange(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(factors * p_values[order]), 1)
    return adjusted


def against_the_best(scores: pd.DataFrame, sign: int, test_share: float) -> pd.DataFrame:
    """From a column per method and a row per split: a row per method, the best first.

    `behind`, `half_width` and `p` compare it with the best on the splits that both have. A method
    that lacks some splits is not the best unless all do.
    """
    order = best_first(scores, sign)
    means, scores = scores[order].mean(), sign * scores
    best = scores[order[0]]
    rows = [
        corrected_difference(gaps.to_numpy(), test_share)
        if len(gaps := (best - scores[name]).dropna())
        else (np.nan,) * 3
        for name in order
    ]
    result = pd.DataFrame(rows, means.index, ["behind", "half_width", "p"]).assign(mean=means)
    return result.assign(p=np.r_[np.nan, holm(result["p"].to_numpy()[1:])])


@dataclass(frozen=True)
class Ranking:
    ranks: pd.Series
    """Each method's mean rank over the data sets, the best first."""
    n_datasets: int
    friedman_p: float
    critical_difference: float
    """Nemenyi's, between two mean ranks."""
    p: pd.DataFrame
    """For each two methods, Wilcoxon's p after Holm; 1 unless Friedman's test rejects."""

    @property
    def cliques(self) -> list[tuple[int, int]]:
        """The longest runs of neighbouring ranks in which no two methods can be told apart."""
        apart = self.p.to_numpy() < LEVEL
        runs: list[tuple[int, int]] = []
        for first in range(len(apart)):
            last = max(
                end
                for end in range(first, len(apart))
                if not apart[first : end + 1, first : end + 1].any()
            )
            if last > first and (not runs or last > runs[-1][1]):
                runs.append((first, last))
        return runs


def rank_across(means: pd.DataFrame) -> Ranking:
    """From a row per data set and a column per method, where higher is better."""
    means = means.round(12)
    ranks = means.rank(axis=1, ascending=False).mean().sort_values(kind="stable")
    values, (n, k) = means[ranks.index].to_numpy(), means.shape
    friedman = (
        float(stats.friedmanchisquare(*values.T).pvalue) if np.ptp(values, axis=1).any() else 1.0
    )
    p = np.ones((k, k))
    if friedman < LEVEL:
        pairs = list(combinations(range(k), 2))
        gaps = [(values[:, a] - values[:, b]).round(12) for a, b in pairs]
        raw = np.array([stats.wilcoxon(gap).pvalue if gap.any() else 1.0 for gap in gaps])
        for (a, b), adjusted in zip(pairs, holm(raw), strict=True):
            p[a, b] = p[b, a] = adjusted
    critical = stats.studentized_range.ppf(1 - LEVEL, k, np.inf) * np.sqrt(k * (k + 1) / (12 * n))
    return Ranking(ranks, n, friedman, float(critical), pd.DataFrame(p, ranks.index, ranks.index))

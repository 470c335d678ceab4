"""The ranking of methods across data sets, as the report, the docs and the README show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit

from metricbench._utils.arrays import Floats
from metricbench.report.statistics import LEVEL, holm

RESAMPLES = 1000
MEAN_ELO = 1000
ELO_PER_LOGIT = 400 / np.log(10)
PRIOR_WINS = 0.01  # for each side of each pair, in data sets, so that an unbeaten rating is finite
NEWTON_STEPS = 25
MOST_MISSING = 0.05  # of the splits


@dataclass(frozen=True)
class Duels:
    """A control against each of its rivals, over the data sets."""

    control: Any
    table: pd.DataFrame
    """A row for each rival: the sets that the control `won` and `lost`, and Wilcoxon's `p`.

    `leads` says whether the test's signed ranks favour the control.
    """
    n_tests: int
    """How many comparisons the correction of p allows for."""

    @property
    def beaten(self) -> list[Any]:
        return self.table.index[(self.table["p"] < LEVEL) & self.table["leads"]].tolist()

    @property
    def beaten_by(self) -> list[Any]:
        """The rivals that reliably beat the control."""
        return self.table.index[(self.table["p"] < LEVEL) & ~self.table["leads"]].tolist()

    @property
    def not_beaten(self) -> list[Any]:
        return self.table.index.drop(self.beaten).tolist()

    @property
    def close(self) -> list[Any]:
        return self.table.index[self.table["p"] >= LEVEL].tolist()

    def record(self, rival: Any) -> str:
        return f"{self.table['won'][rival]}–{self.table['lost'][rival]}"


@dataclass(frozen=True)
class Ranking:
    table: pd.DataFrame
    """A row for each method, the best mean rank first.

    Its columns are `mean`, `rank`, `win_rate` and `elo`; and those two with `_low` and `_high`.
    """
    merits: pd.DataFrame
    """Each data set's (rows) mean score of each method, with the sign that makes higher better."""

    @property
    def n_datasets(self) -> int:
        return len(self.merits)

    @property
    def ranks(self) -> pd.Series:
        return self.table["rank"]

    @property
    def critical_difference(self) -> float:
        """Nemenyi's critical difference between two mean ranks."""
        n, k = self.merits.shape
        widest = stats.studentized_range.ppf(1 - LEVEL, k, np.inf)
        return float(widest * np.sqrt(k * (k + 1) / (12 * n)))

    @cached_property
    def friedman_p(self) -> float:
        """Friedman's p, or NaN for two methods."""
        merits = self.merits.to_numpy()
        if merits.shape[1] == 2:
            return np.nan
        differ = np.ptp(merits, axis=1).any()
        return float(stats.friedmanchisquare(*merits.T).pvalue) if differ else 1.0

    @cached_property
    def p(self) -> pd.DataFrame:
        """Each pair's p by Wilcoxon, after Holm over all pairs; 1 unless Friedman rejects."""
        merits, k = self.merits.to_numpy(), self.merits.shape[1]
        p = np.ones((k, k))
        if k == 2 or self.friedman_p < LEVEL:
            pairs = list(combinations(range(k), 2))
            raw = np.array([_wilcoxon((merits[:, a] - merits[:, b]).round(12)) for a, b in pairs])
            for (a, b), adjusted in zip(pairs, holm(raw), strict=True):
                p[a, b] = p[b, a] = adjusted
        return pd.DataFrame(p, self.merits.columns, self.merits.columns)

    @property
    def behind_the_best(self) -> list[Any]:
        """The methods that can be told apart from the first."""
        return self.p.index[self.p.iloc[0] < LEVEL].tolist()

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

    def against(self, controls: Sequence[Any]) -> "Duels":
        """Test a method that was named beforehand against each of the others.

        `controls` are its columns, such as one for each encoding. The best ranked is reported, and
        since the scores picked it, Holm's correction counts the comparisons of them all.
        """
        is_control = self.ranks.index.isin(controls)
        ours, theirs = (self.merits.loc[:, chosen] for chosen in (is_control, ~is_control))
        gaps = (ours.to_numpy().T[:, None] - theirs.to_numpy().T).round(12)
        raw = np.apply_along_axis(_wilcoxon, 2, gaps)
        n_ties = np.sum(gaps[0] == 0, axis=1, keepdims=True)  # which the test does not rank
        signed_ranks = np.sign(gaps[0]) * (stats.rankdata(np.abs(gaps[0]), axis=1) - n_ties)
        columns = {
            "won": np.sum(gaps[0] > 0, axis=1),
            "lost": np.sum(gaps[0] < 0, axis=1),
            "p": holm(raw.ravel())[: theirs.shape[1]],
            "leads": signed_ranks.sum(axis=1) > 0,
        }
        return Duels(ours.columns[0], pd.DataFrame(columns, theirs.columns), raw.size)


def comparable(scores: pd.DataFrame) -> pd.DataFrame:
    """Select the splits (rows) and methods (columns) that leave no gap.

    One rare failure should not cost a method its place, so that split goes for all. A method that
    fails more often goes itself, or else it would choose the splits on which all are compared.
    """
    return scores.loc[:, scores.isna().mean() <= MOST_MISSING].dropna()


def rank_across(scores: pd.DataFrame, sign: int = 1) -> Ranking:
    """Rank methods from a column each and a row per split, whose index starts with the data set.

    Every data set counts alike. Ranks and tests use its mean score, and wins its single splits.
    """
    by_dataset = (sign * scores).groupby(level=0, sort=False)
    means = by_dataset.mean().round(12)
    ranks = means.rank(axis=1, ascending=False).mean().sort_values(kind="stable")
    order, (n, k) = ranks.index, means.shape
    table = pd.DataFrame({"mean": sign * means[order].mean(), "rank": ranks})
    wins = np.array([_win_shares(splits[order].to_numpy()) for _, splits in by_dataset])
    times = np.random.RandomState(0).multinomial(n, np.full(n, 1 / n), RESAMPLES)
    totals = np.tensordot(np.vstack([np.ones(n), times]), wins, 1)
    for name, values in (("win_rate", totals.sum(axis=2) / n / (k - 1)), ("elo", elo(totals))):
        table[name] = values[0]
        ends = np.quantile(values[1:], [LEVEL / 2, 1 - LEVEL / 2], axis=0)
        table[f"{name}_low"], table[f"{name}_high"] = ends
    return Ranking(table, means[order])


def _win_shares(splits: Floats) -> Floats:
    """Compute the share of splits on which each method beats each other. A tie is half a win."""
    signs = np.sign((splits[:, :, None] - splits[:, None]).round(12))
    return (1 + signs.mean(axis=0) - np.eye(splits.shape[1])) / 2


def elo(wins: Floats) -> Floats:
    """Fit Bradley and Terry's ratings, on Elo's scale, to each of a stack of matrices of wins.

    Unlike Elo's own updates, their maximum likelihood does not depend on the order of the games.
    """
    identity = np.eye(wins.shape[-1])
    wins = wins + PRIOR_WINS * (1 - identity)
    games, logits = wins + wins.swapaxes(1, 2), np.zeros(wins.shape[:2])
    for _ in range(NEWTON_STEPS):
        chances = expit(logits[:, :, None] - logits[:, None])
        slope, weights = (wins - games * chances).sum(axis=2), games * chances * (1 - chances)
        # Adding 1 to every entry holds the mean at 0, which the wins leave open.
        curvature = identity * weights.sum(axis=2, keepdims=True) - weights + 1
        logits += np.linalg.solve(curvature, slope[..., None])[..., 0]
    return MEAN_ELO + ELO_PER_LOGIT * logits


def _wilcoxon(gaps: Floats) -> float:
    return float(stats.wilcoxon(gaps).pvalue) if gaps.any() else 1.0

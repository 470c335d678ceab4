"""A study's methods across its data sets: in words, and as a table for a paper."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from metricbench.report.ranking import Duels, Ranking, comparable, rank_across
from metricbench.report.study import Study, in_each_encoding
from metricbench.report.tables import Cell, Table
from metricbench.report.verdict import listed, p_text

FEWEST = 2  # data sets, methods, and points of a curve
SPLIT_OF_VARIANT = ["variant", "dataset", "seed"]


@dataclass(frozen=True)
class Standing:
    """The ranking of one variant, or of a study that has none.

    A data set's variants are not independent, so no test pools them.
    """

    study: Study
    variant: str
    scores: pd.DataFrame
    """A row for each data set and seed, and a column for each method and encoding."""

    @cached_property
    def ranking(self) -> Ranking:
        return rank_across(self.study.across(comparable(self.scores)), self.study.score.sign)

    @cached_property
    def duels(self) -> Duels | None:
        """The tests of the study's control, if that is ranked and has a rival."""
        ranked = self.ranking.ranks.index
        controls = [column for column in ranked if column[0] == self.study.record.control]
        return self.ranking.against(controls) if 0 < len(controls) < len(ranked) else None

    def titles(self, columns: Iterable[Any]) -> list[str]:
        return [self.study.method_title(*column) for column in columns]

    @property
    def scope(self) -> str:
        under = f", under the variant {self.variant}" if self.variant else ""
        return f"Across {self.ranking.n_datasets} data sets{under}"

    @property
    def in_words(self) -> str:
        ranks, p = self.ranking.ranks, self.ranking.friedman_p
        friedman = "" if np.isnan(p) else f" (Friedman's p = {p:.2g})"
        sentences = [
            f"{self.scope}, {self.titles(ranks.index)[0]} has the best mean rank, "
            f"{ranks.iloc[0]:.1f} among {len(ranks)}{friedman}."
        ]
        if self.duels:
            sentences += self._control_in_words(self.duels)
        elif behind := self.titles(self.ranking.behind_the_best):
            sentences.append(f"It is reliably ahead of {listed(behind)}.")
        else:
            sentences.append("On this many data sets it cannot be told apart from any other.")
        control = self.study.record.control
        if control and control in self.scores and control not in ranks:
            name = self.study.method_title(control)
            sentences.append(f"{name} lacks too many results to be ranked, so it is not tested.")
        if stored := {method.name for method in self.study.record.methods if method.baseline}:
            newcomers = [column for column in ranks.index[1:] if column[0] not in stored]
            tested = self.duels.control if self.duels else None
            sentences += [self._place_of(column) for column in newcomers if column != tested]
        return " ".join(sentences)

    def _place_of(self, column: Any) -> str:
        ranks = self.ranking.ranks
        place = ranks.index.tolist().index(column) + 1
        return f"{self.study.method_title(*column)} is in place {place}, at {ranks[column]:.1f}."

    def _control_in_words(self, duels: Duels) -> list[str]:
        is_first = duels.control == self.ranking.ranks.index[0]
        sentences = [] if is_first else [self._place_of(duels.control)]
        if duels.beaten_by:
            sentences.append(f"It is reliably behind {listed(self.titles(duels.beaten_by))}.")
        if duels.beaten:
            sentences.append(f"It is reliably ahead of {listed(self.titles(duels.beaten))}.")
        if len(duels.close) == len(duels.table):
            sentences.append("On this many data sets it cannot be told apart from any rival.")
        elif duels.close:
            sentences.append(f"It cannot be told apart from {listed(self.titles(duels.close))}.")
        return sentences

    @cached_property
    def table(self) -> Table:
        """The ranking, with each column's best in bold."""
        study, table, rows = self.study, self.ranking.table, []
        best_mean = study.score.sign * (study.score.sign * table["mean"]).max()
        for column, row in table.iterrows():
            rate = "{:.0f} ({:.0f}–{:.0f})".format(*100 * _with_interval(row, "win_rate"))
            rating = "{:.0f} ({:.0f}–{:.0f})".format(*_with_interval(row, "elo"))
            rows.append(
                [
                    Cell(study.method_title(*column)),
                    Cell(study.number(row["mean"]), row["mean"] == best_mean),
                    Cell(f"{row['rank']:.1f}", row["rank"] == table["rank"].min()),
                    Cell(rate, np.isclose(row["win_rate"], table["win_rate"].max())),
                    Cell(rating, np.isclose(row["elo"], table["elo"].max())),
                    *map(Cell, self._test_of(column)),
                ]
            )
        tests = ["Won–lost", "p"] if self.duels else ["p"]
        return Table(self._caption, ["Method", "Mean", "Rank", "Win rate (%)", "Elo", *tests], rows)

    def _test_of(self, column: Any) -> list[str]:
        if not (duels := self.duels):
            is_first = column == self.ranking.ranks.index[0]
            return ["" if is_first else p_text(self.ranking.p.iloc[0][column])]
        if column not in duels.table.index:
            return ["", ""]
        return [duels.record(column), p_text(duels.table["p"][column])]

    @property
    def _caption(self) -> str:
        caption = f"Variant {self.variant}. " if self.variant else ""
        caption += (
            f"{self.study.label_across} and rank, as means over {self.ranking.n_datasets} data "
            "sets. Win rates and Elo ratings come from comparing the methods split by split, and "
            "have 95% bootstrap intervals over the data sets. "
        )
        if self.duels:
            caption += (
                f"Won–lost counts the sets on which {self.titles([self.duels.control])[0]} beats "
                "that row's method, and those on which it loses. p is for that comparison, by "
                f"Wilcoxon's test with Holm's correction over {self.duels.n_tests} of them."
            )
        else:
            caption += (
                "p is against the first row, by Wilcoxon's test with Holm's correction over all "
                "pairs."
            )
        ranked = self.ranking.ranks.index
        if lacking := self.titles(column for column in self.scores if column not in ranked):
            caption += f" Left out for lack of some results: {listed(lacking)}."
        gaps = self.scores[ranked].isna()
        if failing := self.titles(gaps.columns[gaps.any()]):
            caption += (
                f" Of the {len(gaps)} splits, all go without the {gaps.any(axis=1).sum()} that "
                f"{listed(failing)} did not finish."
            )
        return caption


def standings(study: Study) -> list[Standing]:
    """Rank the methods in each variant that has enough of them, and enough data sets."""
    found = []
    for variant, jobs in study.scores.groupby("variant", sort=False):
        scores = _by_column(study, jobs, ["dataset", "seed"])
        if _can_be_ranked(comparable(scores)):
            found.append(Standing(study, str(variant), scores))
    return found


def pooled_over_variants(study: Study) -> pd.DataFrame | None:
    """Give the mean score of each variant and data set (rows), for each method and encoding.

    Only the splits and methods that all the variants have count, so that a curve's points differ
    in the variant alone. Without enough of those there is nothing to pool.
    """
    variants = study.scores["variant"].unique().tolist()
    planned = _in_every_variant(_by_column(study, study.scores, SPLIT_OF_VARIANT), variants)
    # A split that a failure takes from one variant goes from the others too.
    scores = _in_every_variant(comparable(planned), variants)
    if len(variants) < FEWEST or not _can_be_ranked(scores):
        return None
    return study.across(scores).groupby(level=["variant", "dataset"]).mean().loc[variants]


def ranking_csv(found: list[Standing]) -> str:
    parts = []
    for standing in found:
        ranking, duels = standing.ranking, standing.duels
        part = ranking.table.assign(p=ranking.p.iloc[0])
        if duels:
            counts = duels.table[["won", "lost"]].astype("Int64")
            part = part.assign(**counts, control_p=duels.table["p"])
        parts.append(part)
    written = pd.concat(parts).rename_axis(["method", "encoding"])
    if found[0].variant:
        written["variant"] = np.repeat([one.variant for one in found], list(map(len, parts)))
    return written.to_csv(lineterminator="\n")


def _by_column(study: Study, jobs: pd.DataFrame, index: list[str]) -> pd.DataFrame:
    jobs = in_each_encoding(jobs)
    wide = jobs.pivot(index=index, columns=["method", "encoding"], values=study.score_name)
    return wide[study.columns(jobs)]


def _in_every_variant(scores: pd.DataFrame, variants: list[str]) -> pd.DataFrame:
    splits = scores.index.droplevel("variant")
    return scores[splits.map(splits.value_counts()) == len(variants)]


def _can_be_ranked(scores: pd.DataFrame) -> bool:
    return min(scores.shape[1], len(scores.index.unique("dataset"))) >= FEWEST


def _with_interval(row: pd.Series, name: str) -> pd.Series:
    return row[[name, f"{name}_low", f"{name}_high"]]

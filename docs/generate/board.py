"""What every leaderboard is made of: a study's jobs, their ranking, and its table's columns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from statistics import geometric_mean

import pandas as pd

from generate.evidence import table
from metricbench.data.catalogue.entries import catalogue
from metricbench.learners.registry import METHODS
from metricbench.report.ranking import Duels, Ranking, comparable, rank_across
from metricbench.report.score_titles import ShownScore
from metricbench.report.study import Study
from metricbench.report.tables import Cell
from metricbench.report.verdict import listed, p_text

BAYES_METRIC, LOGISTIC = "bayes_metric", "logistic_regression"
Column = dict[str, Cell]


def title(method: str) -> str:
    return METHODS[method].title


def titles(methods: Iterable[str]) -> str:
    return listed(list(map(title, methods)) or ["none"])


@dataclass(frozen=True)
class Board:
    """Several methods' scores on the same splits of several data sets."""

    jobs: pd.DataFrame
    """One row for each data set, seed and method."""
    _rankings: dict[str, Ranking] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, study: Study) -> "Board":
        return cls(study.scores.join(study.single_measures))

    def on(self, datasets: list[str]) -> "Board":
        return Board(self.jobs[self.jobs["dataset"].isin(datasets)])

    def without(self, datasets: list[str]) -> "Board":
        return Board(self.jobs[~self.jobs["dataset"].isin(datasets)])

    def used_for(self, use: str) -> "Board":
        """Select the catalogue's "development" sets, or its "test" sets."""
        return self.on([name for name in self.datasets if catalogue()[name].use == use])

    def having(self, score: str) -> "Board":
        """Select the sets that have a score, such as those with ordered classes."""
        return self.on(self.jobs.dropna(subset=score)["dataset"].tolist())

    @property
    def datasets(self) -> list[str]:
        return self.jobs["dataset"].unique().tolist()

    @property
    def failed(self) -> pd.DataFrame:
        return self.jobs[self.jobs["status"] != "ok"]

    def by_split(self, score: str) -> pd.DataFrame:
        wide = self.jobs.pivot(index=["dataset", "seed"], columns="method", values=score)
        kept = comparable(wide)
        assert kept.columns.equals(wide.columns), score
        return kept

    def by_dataset(self, score: str) -> pd.DataFrame:
        return self.by_split(score).groupby("dataset").mean().reindex(self.datasets).dropna()

    def ranking(self, score: str) -> Ranking:
        if score not in self._rankings:
            self._rankings[score] = rank_across(self.by_split(score), ShownScore(score).sign)
        return self._rankings[score]

    def order(self, score: str) -> list[str]:
        return self.ranking(score).ranks.index.tolist()

    def duels(self, score: str, control: str = BAYES_METRIC) -> Duels:
        return self.ranking(score).against([control])

    def ratios(self, score: str = "log_loss", against: str = LOGISTIC) -> pd.DataFrame:
        """Give each method's score on each set, as a ratio to another method's."""
        scores = self.by_dataset(score)
        return scores.div(scores[against], axis=0)

    def mean_ratios(self, score: str = "log_loss", against: str = LOGISTIC) -> pd.Series:
        return self.ratios(score, against).apply(geometric_mean)

    def ratio(self, method: str = BAYES_METRIC, against: str = LOGISTIC) -> float:
        """Give the geometric mean of the ratios of two methods' log losses."""
        return self.mean_ratios(against=against)[method]

    def median_ratio(self, method: str = BAYES_METRIC, against: str = LOGISTIC) -> float:
        return self.ratios(against=against)[method].median()

    def percent(self, score: str) -> pd.Series:
        return 100 * self.by_dataset(score).mean()

    @property
    def seconds(self) -> pd.Series:
        jobs = self.jobs.assign(search_seconds=self.jobs["search_seconds"].drop(self.failed.index))
        return Board(jobs).by_split("search_seconds").apply(geometric_mean)


def column(values: pd.Series, digits: int, best: Callable[[pd.Series], float]) -> Column:
    """Write each method's value. `best` is `min` or `max`, and picks those that are in bold."""
    return {name: Cell(f"{one:z.{digits}f}", one == best(values)) for name, one in values.items()}


def duel_columns(duels: Duels) -> dict[str, Column]:
    return {
        "Won–lost": {rival: Cell(duels.record(rival)) for rival in duels.table.index},
        "p": {rival: Cell(p_text(p)) for rival, p in duels.table["p"].items()},
    }


def methods_table(
    heading: str, methods: Iterable[str], columns: dict[str, Column], only: Iterable[str] = ()
) -> str:
    """Tabulate the methods, in all the columns or `only` in some."""
    columns = {name: columns[name] for name in only or columns}
    rows = (
        [Cell(title(method)), *(cells.get(method, Cell("")) for cells in columns.values())]
        for method in methods
    )
    return table([heading, *columns], rows)


def marked_title(study: Study, dataset: str) -> str:
    """Give a data set's title, with a dagger if it is a test set."""
    return study.dataset_title(dataset) + (" †" if catalogue()[dataset].use == "test" else "")

"""The leaderboard: every method with 200 training rows, on all the sets and on parts of them."""

from dataclasses import dataclass
from functools import cache, cached_property
from statistics import geometric_mean

import pandas as pd

from generate.evidence import Reference, goals_table, less, table
from generate.repeats import repeated_shares
from metricbench.data.catalogue.entries import catalogue
from metricbench.learners.registry import METHODS
from metricbench.report.ranking import Ranking, comparable, rank_across
from metricbench.report.statistics import LEVEL
from metricbench.report.study import Study
from metricbench.report.tables import Cell
from metricbench.report.verdict import listed, p_text
from metricbench.tuning.scores import SCORES

STUDY = "leaderboard_200"
OURS, LOGISTIC, CATBOOST = "bayes_metric", "logistic_regression", "catboost"
MOSTLY_REPEATED = 0.5  # of a set's test rows
PERCENTAGES = ("accuracy", "roc_auc", "certified_at_1")


def title(method: str) -> str:
    return METHODS[method].title


def titles(methods: list[str]) -> str:
    return listed(list(map(title, methods)))


@dataclass(frozen=True)
class Board:
    jobs: pd.DataFrame
    """One for each data set, seed and method."""

    @classmethod
    def of(cls, study: Study) -> "Board":
        return cls(study.scores.join(study.single_measures))

    def on(self, datasets: list[str]) -> "Board":
        return Board(self.jobs[self.jobs["dataset"].isin(datasets)])

    def without(self, datasets: list[str]) -> "Board":
        return Board(self.jobs[~self.jobs["dataset"].isin(datasets)])

    @property
    def datasets(self) -> list[str]:
        return self.jobs["dataset"].unique().tolist()

    def by_split(self, score: str) -> pd.DataFrame:
        wide = self.jobs.pivot(index=["dataset", "seed"], columns="method", values=score)
        kept = comparable(wide)
        assert kept.columns.equals(wide.columns), score
        return kept

    def by_dataset(self, score: str) -> pd.DataFrame:
        return self.by_split(score).groupby("dataset").mean().loc[self.datasets]

    def ranking(self, score: str) -> Ranking:
        return rank_across(self.by_split(score), SCORES[score].sign)

    @cached_property
    def by_loss(self) -> Ranking:
        return self.ranking("log_loss")

    @cached_property
    def by_accuracy(self) -> Ranking:
        return self.ranking("accuracy")

    @property
    def order(self) -> list[str]:
        return self.by_loss.ranks.index.tolist()

    @property
    def rivals(self) -> list[str]:
        return [method for method in self.order if method != OURS]

    @property
    def not_beaten(self) -> list[str]:
        """The rivals over which ours has no significant lead in log loss."""
        ranks, p = self.by_loss.ranks, self.by_loss.p[OURS]
        return [one for one in self.rivals if p[one] >= LEVEL or ranks[one] <= ranks[OURS]]

    def ratios(self, method: str = OURS, against: str = LOGISTIC) -> pd.Series:
        losses = self.by_dataset("log_loss")
        return losses[method] / losses[against]

    def ratio(self, method: str = OURS, against: str = LOGISTIC) -> float:
        return geometric_mean(self.ratios(method, against))

    def percent(self, score: str) -> pd.Series:
        return 100 * self.by_dataset(score).mean()

    @property
    def seconds(self) -> pd.Series:
        finished = self.by_split("log_loss").index
        return self.by_split("search_seconds").loc[finished].apply(geometric_mean)


@dataclass(frozen=True)
class Boards:
    every: Board
    test: Board
    unrepeated: Board
    """Of the sets in which most test rows are new."""
    repeated: pd.Series


@cache
def boards(reference: Reference) -> Boards:
    every, repeated = Board.of(reference[STUDY]), repeated_shares(reference[STUDY])
    test = [name for name in every.datasets if catalogue()[name].use == "test"]
    unrepeated = repeated.index[repeated <= MOSTLY_REPEATED].tolist()
    return Boards(every, every.on(test), every.on(unrepeated), repeated)


def _column(values: pd.Series, digits: int, best: float) -> dict[str, Cell]:
    return {name: Cell(f"{value:.{digits}f}", value == best) for name, value in values.items()}


def _columns(board: Board) -> dict[str, dict[str, Cell]]:
    ratios = pd.Series({method: board.ratio(method) for method in board.order})
    accuracy, auc, certified = map(board.percent, PERCENTAGES)
    ranks, accuracy_ranks, seconds = board.by_loss.ranks, board.by_accuracy.ranks, board.seconds
    against = {method: board.ratios(against=method) for method in board.rivals}
    records = {one: Cell(f"{sum(own < 1)}–{sum(own > 1)}") for one, own in against.items()}
    return {
        "Rank": _column(ranks, 1, ranks.min()),
        "Log loss": _column(ratios, 3, ratios.min()),
        "Won–lost": records,
        "p": {method: Cell(p_text(board.by_loss.p[OURS][method])) for method in against},
        "Accuracy": _column(accuracy, 1, accuracy.max()),
        "Its rank": _column(accuracy_ranks, 1, accuracy_ranks.min()),
        "AUC": _column(auc, 1, auc.max()),
        "Certified": _column(certified, 1, certified.max()),
        "CPU (s)": _column(seconds, 2, seconds.min()),
    }


def standings(board: Board, methods: list[str] | None = None, only: list[str] | None = None) -> str:
    columns = {name: cells for name, cells in _columns(board).items() if not only or name in only}
    rows = (
        [Cell(title(method)), *(cells.get(method, Cell("")) for cells in columns.values())]
        for method in board.order
        if not methods or method in methods
    )
    return table(["Method", *columns], rows)


def goals(found: Boards) -> list[tuple[str, str, bool]]:
    rows = []
    for sets, board in (("all 47 sets", found.every), ("the 15 test sets", found.test)):
        for score, ranking in (("log loss", board.by_loss), ("accuracy", board.by_accuracy)):
            ours, rivals = ranking.ranks[OURS], ranking.ranks.drop(OURS)
            measured = (
                f"{ours:.1f}; the best rival is {title(rivals.idxmin())}, at {rivals.min():.1f}"
            )
            rows.append(
                (f"The best mean rank in {score}, on {sets}", measured, ours < rivals.min())
            )
    distances = [one for one in found.every.rivals if METHODS[one].is_distance or one == "rfm"]
    for rivals_title, named in (("every other distance", distances), (title(LOGISTIC), [LOGISTIC])):
        p = found.every.by_loss.p[OURS][named]
        goal = f"A significant lead in log loss over {rivals_title.lower()}, on all 47"
        measured = f"p {p_text(p.max())}" if p.max() < 0.001 else f"p = {p_text(p.max())}"
        measured += f" for the closest of {len(named)}" if len(named) > 1 else ""
        rows.append((goal, measured, not set(named) & set(found.every.not_beaten)))
    for goal, rival, most in (
        ("3% less log loss than logistic regression", LOGISTIC, 0.97),
        ("No more log loss than CatBoost", CATBOOST, 1),
    ):
        ratio = found.test.ratio(against=rival)
        rows.append((f"{goal}, on the test sets", less(ratio), ratio <= most))
    return rows


def targets(found: Boards) -> str:
    return goals_table(goals(found))


def failed_trials(board: Board) -> float:
    """Their share, among the methods that have any."""
    counts = board.jobs.groupby("method")[["n_failed_trials", "n_trials"]].sum()
    failed, tried = counts[counts["n_failed_trials"] > 0].sum()
    return failed / tried


def by_dataset(reference: Reference, methods: list[str]) -> str:
    study, found = reference[STUDY], boards(reference)
    losses = found.every.by_dataset("log_loss").round(3)[found.every.order]
    sizes = study.scores.groupby("dataset")["n_train"]
    rows = (
        [
            Cell(study.dataset_title(name) + (" †" if name in found.test.datasets else "")),
            Cell(f"{sizes.median()[name]:.0f}"),
            Cell(f"{100 * found.repeated[name]:.0f}"),
            *(Cell(f"{row[method]:.3f}", row[method] == row.min()) for method in methods),
            Cell("" if row.idxmin() in methods else f"{title(row.idxmin())}, {row.min():.3f}"),
        ]
        for name, row in losses.iterrows()
    )
    header = ["Data set", "Training rows", "Repeated (%)", *map(title, methods), "A better method"]
    return table(header, rows)

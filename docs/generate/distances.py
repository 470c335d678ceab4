"""The leaderboard of distances, the same under ambiguity, and how long two methods must train."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import pandas as pd
from scipy import stats

from generate.board import (
    BAYES_METRIC,
    Board,
    column,
    duel_columns,
    marked_title,
    methods_table,
    title,
    titles,
)
from generate.evidence import Reference, table
from metricbench.data.catalogue.entries import catalogue
from metricbench.report.plots.across import time_plot, variants_plot
from metricbench.report.plots.style import Plot
from metricbench.report.statistics import LEVEL
from metricbench.report.tables import Cell, signed
from metricbench.report.verdict import listed

STUDY, SCORE = "distances", "accuracy"
MLADV, WITHOUT_ADVERSARY = "mladv", "mladv_plain"
RETRIEVAL = {"precision_at_1": "P@1", "map_at_r": "MAP@R", "nmi": "NMI"}


@cache
def load(reference: Reference, use: str = "") -> Board:
    """Give the results on all the sets, or on the "development" or the "test" sets."""
    every = Board.of(reference[STUDY])
    return every.used_for(use) if use else every


@cache
def by_variant(reference: Reference, study: str) -> dict[str, Board]:
    jobs = Board.of(reference[study]).jobs
    return {str(name): Board(rows) for name, rows in jobs.groupby("variant", sort=False)}


def leads(board: Board, method: str, rival: str, score: str = SCORE) -> pd.Series:
    """Give a method's lead over a rival on each set, in points."""
    scores = 100 * board.by_dataset(score)
    return scores[method] - scores[rival]


def with_interval(leads: pd.Series) -> str:
    """Write the mean of one lead for each data set, with its 95% t interval."""
    low, high = stats.t.interval(1 - LEVEL, len(leads) - 1, leads.mean(), leads.sem())
    return f"{signed(leads.mean(), 1)} ({signed(low, 1)} to {signed(high, 1)})"


def failures(board: Board) -> str:
    """Say which sets a ranking goes without, since a method failed on all their splits."""
    lost = board.failed[~board.failed["dataset"].isin(board.by_dataset(SCORE).index)]
    assert len(lost) == len(board.failed) and lost["reason"].str.contains("collapsed").all()
    sets = listed([catalogue()[name].title for name in lost["dataset"].unique()])
    return (
        f"{titles(lost['method'].unique())} collapses all rows to one point on {sets}, so the "
        f"figures are over the other {len(board.by_dataset(SCORE))} sets."
    )


def rivals_beaten(board: Board, score: str = SCORE) -> str:
    """Say how many rivals BayesMetric is reliably ahead of."""
    duels = board.duels(score)
    if not duels.not_beaten:
        return f"all {len(duels.table)} rivals"
    return f"{len(duels.beaten) or 'none'} of its {len(duels.table)} rivals"


def standings(board: Board, methods: list[str] | None = None, only: list[str] | None = None) -> str:
    accuracy = 100 * board.by_dataset(SCORE)
    behind = accuracy.drop(columns=BAYES_METRIC).rsub(accuracy[BAYES_METRIC], axis=0).median()
    columns = {
        "Rank": column(board.ranking(SCORE).ranks, 1, min),
        "Accuracy": column(accuracy.mean(), 1, max),
        "Median lead": {method: Cell(signed(lead, 1)) for method, lead in behind.items()},
        **duel_columns(board.duels(SCORE)),
        **{name: column(board.percent(score), 1, max) for score, name in RETRIEVAL.items()},
        "Certified": column(board.percent("certified_at_1"), 1, max),
        "CPU (s)": column(board.seconds, 2, min),
    }
    shown = [method for method in board.order(SCORE) if not methods or method in methods]
    return methods_table("Distance", shown, columns, only or ())


def by_dataset(reference: Reference, methods: list[str]) -> str:
    every = load(reference)
    means = every.jobs.pivot_table(SCORE, "dataset", "method")  # with the sets that a method failed
    accuracy = (100 * means).round(1).loc[every.datasets, every.order(SCORE)]
    rows = (
        [
            Cell(marked_title(reference[STUDY], name)),
            *(Cell(f"{row[method]:.1f}", row[method] == row.max()) for method in methods),
            Cell("" if row[methods].max() == row.max() else f"{title(row.idxmax())}, {row.max()}"),
        ]
        for name, row in accuracy.iterrows()
    )
    return table(["Data set", *map(title, methods), "A better distance"], rows)


def under_ambiguity(reference: Reference) -> str:
    """Tabulate each distance's accuracy at each share of slips, and MLadv's record against it."""
    study, boards, columns = reference["ambiguity"], by_variant(reference, "ambiguity"), {}
    for share, board in boards.items():
        columns[f"Accuracy at {share}%"] = column(board.percent(SCORE), 1, max)
    for share, board in boards.items():
        duels = board.duels(SCORE, MLADV)
        columns[f"MLadv won–lost at {share}%"] = {
            rival: Cell(duels.record(rival), rival not in duels.close)
            for rival in duels.table.index
        }
    ranks = pd.DataFrame(board.ranking(SCORE).ranks for board in boards.values()).mean()
    rows = (
        [Cell(study.method_title(method)), *(one.get(method, Cell("")) for one in columns.values())]
        for method in ranks.sort_values().index
    )
    return table(["Distance", *columns], rows)


def adversarys_gain(reference: Reference) -> str:
    rows = (
        [
            f"{share}%",
            *(
                with_interval(leads(board, MLADV, WITHOUT_ADVERSARY, score))
                for score in (SCORE, "certified_at_1")
            ),
        ]
        for share, board in by_variant(reference, "ambiguity").items()
    )
    return table(["Slips", "Gain in accuracy", "Gain in certified accuracy"], rows)


def by_training_length(reference: Reference, usual: str) -> str:
    """Tabulate the change in accuracy from the `usual` number of steps to the others."""
    boards = by_variant(reference, "training_length")
    accuracy = {steps: 100 * board.by_dataset(SCORE) for steps, board in boards.items()}
    others = [steps for steps in boards if steps != usual]
    rows = (
        [
            title(method),
            f"{at_usual.mean():.1f}",
            *(with_interval(accuracy[steps][method] - at_usual) for steps in others),
        ]
        for method, at_usual in accuracy[usual].items()
    )
    changes = [f"Change at {int(steps):,}" for steps in others]
    return table(["Distance", f"Accuracy at {int(usual):,} steps", *changes], rows)


def figures(reference: Reference) -> Iterator[Plot]:
    times, curve = time_plot(reference[STUDY]), variants_plot(reference["ambiguity"])
    assert times and curve
    yield replace(times, name="distances-time")
    yield replace(curve, name="distances-ambiguity")

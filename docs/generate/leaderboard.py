"""The leaderboard of classifiers, on all the sets and on parts of them."""

from dataclasses import dataclass
from functools import cache

import pandas as pd

from generate.board import Board, column, duel_columns, marked_title, methods_table, title
from generate.evidence import Reference, table
from generate.repeats import repeated_shares
from metricbench.report.tables import Cell

STUDY, SCORE = "leaderboard_200", "log_loss"
MOSTLY_REPEATED = 0.5  # of a set's test rows


@dataclass(frozen=True)
class Leaderboard:
    every: Board
    test: Board
    unrepeated: Board
    """The sets in which most test rows repeat no training row."""
    ordered: Board
    """The sets of three or more ordered classes."""
    repeated_shares: pd.Series


@cache
def load(reference: Reference) -> Leaderboard:
    every, repeated = Board.of(reference[STUDY]), repeated_shares(reference[STUDY])
    unrepeated = every.on(repeated.index[repeated <= MOSTLY_REPEATED].tolist())
    return Leaderboard(every, every.used_for("test"), unrepeated, every.having("rps"), repeated)


def standings(board: Board, methods: list[str] | None = None, only: list[str] | None = None) -> str:
    columns = {
        "Rank": column(board.ranking(SCORE).ranks, 1, min),
        "Log loss": column(board.mean_ratios(), 3, min),
        "Median": column(board.ratios().median(), 3, min),
        **duel_columns(board.duels(SCORE)),
        "Accuracy": column(board.percent("accuracy"), 1, max),
        "AUC": column(board.percent("roc_auc"), 1, max),
        "Certified": column(board.percent("certified_at_1"), 1, max),
        "CPU (s)": column(board.seconds, 2, min),
    }
    shown = [method for method in board.order(SCORE) if not methods or method in methods]
    return methods_table("Classifier", shown, columns, only or ())


def ordinal_standings(board: Board, count: int) -> str:
    """Tabulate the scores that use the classes' order, for the best methods in the first."""
    columns = {
        "Rank in RPS": column(board.ranking("rps").ranks, 1, min),
        "RPS": column(board.mean_ratios("rps"), 3, min),
        "Median": column(board.ratios("rps").median(), 3, min),
        **duel_columns(board.duels("rps")),
        "MAE": column(board.by_dataset("mae").mean(), 3, min),
        "Kappa": column(board.by_dataset("quadratic_kappa").mean(), 3, max),
    }
    return methods_table("Classifier", board.order("rps")[:count], columns)


def by_dataset(reference: Reference, methods: list[str]) -> str:
    study, found = reference[STUDY], load(reference)
    losses = found.every.by_dataset(SCORE).round(3)[found.every.order(SCORE)]
    sizes = study.scores.groupby("dataset")["n_train"]
    rows = (
        [
            Cell(marked_title(study, name)),
            Cell(f"{sizes.median()[name]:.0f}"),
            Cell(f"{100 * found.repeated_shares[name]:.0f}"),
            *(Cell(f"{row[method]:.3f}", row[method] == row.min()) for method in methods),
            Cell("" if row.idxmin() in methods else f"{title(row.idxmin())}, {row.min():.3f}"),
        ]
        for name, row in losses.iterrows()
    )
    header = ["Data set", "Training rows", "Repeated (%)", *map(title, methods), "A better method"]
    return table(header, rows)

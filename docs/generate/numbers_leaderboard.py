"""The leaderboard of numeric outcomes, on the development sets and on the test sets."""

from generate.board import (
    BAYES_METRIC,
    Board,
    column,
    duel_columns,
    marked_title,
    methods_table,
    title,
)
from generate.evidence import Reference, table
from metricbench.report.tables import Cell

STUDY, RIDGE = "numbers", "ridge"


def board(reference: Reference, use: str) -> Board:
    return Board(reference[STUDY].scores).used_for(use)


def squared_error(board: Board, against: str) -> float:
    """Give the ratio of BayesMetric's squared error to a rival's."""
    return board.mean_ratios("rmse", against)[BAYES_METRIC] ** 2


def standings(board: Board) -> str:
    coverage = 100 * board.by_dataset("coverage")
    columns = {
        "Rank": column(board.ranking("rmse").ranks, 1, min),
        "Squared error": column(board.mean_ratios("rmse", RIDGE) ** 2, 3, min),
        "Median": column((board.ratios("rmse", RIDGE) ** 2).median(), 3, min),
        **duel_columns(board.duels("rmse")),
        "Rank in CRPS": column(board.ranking("crps").ranks, 1, min),
        "CRPS": column(board.mean_ratios("crps", RIDGE), 3, min),
        "Coverage": {
            name: Cell(f"{by_set.mean():.1f} ({by_set.min():.1f})")
            for name, by_set in coverage.items()
        },
        "Width": column(board.mean_ratios("interval_width", RIDGE), 2, min),
        "CPU (s)": column(board.seconds, 2, min),
    }
    return methods_table("Method", board.order("rmse"), columns)


def by_dataset(reference: Reference, methods: list[str]) -> str:
    """Tabulate each set's R squared, and the coverage of BayesMetric's intervals."""
    study, every = reference[STUDY], Board(reference[STUDY].scores)
    explained, coverage = 100 * every.by_dataset("r2"), 100 * every.by_dataset("coverage")
    rows = (
        [
            Cell(marked_title(study, name)),
            *(Cell(f"{row[one]:z.1f}", row[one] == row.max()) for one in methods),
            Cell(f"{coverage[BAYES_METRIC][name]:.1f}"),
        ]
        for name, row in explained.iterrows()
    )
    return table(["Data set", *map(title, methods), "BayesMetric's coverage"], rows)

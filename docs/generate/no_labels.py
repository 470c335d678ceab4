"""The study `no_labels`: the distances that need no outcome, on surveys whose class is hidden."""

from functools import cache

from generate.board import Board, column, marked_title, methods_table, title
from generate.evidence import Reference, less_or_more, table

STUDY, OURS, GOWER, GUESS = "no_labels", "metric_embedding", "gower", "majority"
LOSSES = {"log_loss": "Masked", "hidden_log_loss": "Class"}
MEANS = {"precision_at_1": "P@1", "map_at_r": "MAP@R", "ari": "ARI"}


@cache
def load(reference: Reference, use: str) -> Board:
    """Give the distances' results on the "development" or the "test" surveys."""
    return Board(Board.of(reference[STUDY]).jobs.query("method != @GUESS")).used_for(use)


def against_gower(board: Board, score: str) -> str:
    return less_or_more(board.mean_ratios(score, GOWER)[OURS])


def standings(board: Board) -> str:
    columns = {}
    for score, name in LOSSES.items():
        columns[f"{name}: rank"] = column(board.ranking(score).ranks, 1, min)
        columns[f"{name}: log loss"] = column(board.mean_ratios(score, GOWER), 3, min)
        columns[f"{name}: median"] = column(board.ratios(score, GOWER).median(), 3, min)
    for score, name in MEANS.items():
        columns[name] = column(board.by_dataset(score).mean(), 3, max)
    return methods_table("Distance", board.order("log_loss"), columns)


def by_dataset(reference: Reference) -> str:
    study, rows = reference[STUDY], []
    every = Board.of(study)
    shown = [(score, method) for score in LOSSES for method in (GUESS, GOWER, OURS)]
    losses = {score: every.by_dataset(score) for score in LOSSES}
    for name in every.datasets:
        values = (f"{losses[score][method][name]:.3f}" for score, method in shown)
        rows.append([marked_title(study, name), *values])
    return table(["Data set", *(f"{LOSSES[score]}: {title(one)}" for score, one in shown)], rows)

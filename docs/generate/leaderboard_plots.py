"""The leaderboard's score against time, and its learning curves."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from generate.board import Board, title, titles
from generate.evidence import Reference, table
from generate.leaderboard import SCORE, STUDY
from metricbench.report.plots.across import time_plot
from metricbench.report.plots.style import Plot, drawn_as, panels, shared_legend

SIZES_STUDY, STUDY_ROWS = "leaderboard_sizes", 200


def by_size(reference: Reference) -> dict[int, Board]:
    """Give a board for each training size. The leaderboard's jobs supply that of 200 rows."""
    others, labels = reference[SIZES_STUDY].scores, ["dataset", "method", "seed"]
    jobs = {int(size): rows for size, rows in others.groupby("variant")}
    jobs[STUDY_ROWS] = reference[STUDY].scores.merge(others[labels].drop_duplicates())
    return {size: Board(jobs[size]) for size in sorted(jobs)}


def ranks_by_size(sizes: dict[int, Board]) -> str:
    order = sizes[STUDY_ROWS].order(SCORE)
    rows = (
        [
            str(size),
            *(f"{board.ranking(SCORE).ranks[method]:.1f}" for method in order),
            titles(board.duels(SCORE).not_beaten),
        ]
        for size, board in sizes.items()
    )
    return table(["Rows", *map(title, order), "BayesMetric's lead is not significant over"], rows)


def figures(reference: Reference) -> Iterator[Plot]:
    plot = time_plot(reference[STUDY])
    assert plot
    yield replace(plot, name="leaderboard-time")
    yield _curves(by_size(reference))


def _curves(sizes: dict[int, Board]) -> Plot:
    order, count = sizes[STUDY_ROWS].order(SCORE), len(sizes[STUDY_ROWS].datasets)
    curves = {
        "Log loss": [board.by_dataset("log_loss").mean() for board in sizes.values()],
        "Log loss over logistic regression's": [board.mean_ratios() for board in sizes.values()],
        "Accuracy (%)": [board.percent("accuracy") for board in sizes.values()],
    }
    figure, all_axes = panels(len(curves), 3, (3.0, 2.9))
    for axes, (label, points) in zip(all_axes, curves.items(), strict=True):
        values = pd.DataFrame(points, list(sizes))
        for method in order:
            axes.plot(values[method], label=title(method), **drawn_as(method))
        axes.set(xscale="log", xlabel="Training rows", title=label)
        axes.set_xticks(list(sizes), list(map(str, sizes)))
        axes.minorticks_off()
    shared_legend(figure)
    caption = f"Learning curves: means over {count} data sets, and for the ratio a geometric mean."
    return Plot("leaderboard-curves", caption, figure)

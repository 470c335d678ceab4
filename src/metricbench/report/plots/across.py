"""The methods across all data sets: ranks, ratings, curves over variants, and times."""

import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from metricbench.report.leaderboard import Standing, pooled_over_variants
from metricbench.report.plots.comparison import label_sweep
from metricbench.report.plots.style import Plot, drawn_as, look_of, panels
from metricbench.report.ranking import comparable
from metricbench.report.study import Study, in_each_encoding
from metricbench.report.verdict import listed

SHORTEST = 1e-3  # seconds


def across_plots(study: Study, standings: list[Standing]) -> Iterator[Plot]:
    if curve := variants_plot(study):
        yield curve
    for number, standing in enumerate(standings, start=1):
        if standing.variant:
            yield rank_plot(standing, f"across/ranks-{number}")
        else:
            yield rank_plot(standing, "across/ranks")
            yield elo_plot(standing)
    if against_time := time_plot(study):
        yield against_time


def _one_row_each(standing: Standing, values: pd.Series, label: str) -> tuple[Figure, Any]:
    """Draw a point for each method, from the top down."""
    figure, (axes,) = panels(1, 1, (4.8, 0.8 + 0.24 * len(values)))
    for row, (column, value) in enumerate(values.items()):
        axes.plot(value, row, ms=6, **drawn_as(*column))
    axes.set_yticks(range(len(values)), standing.titles(values.index))
    axes.set(ylim=(len(values) - 0.5, -0.5), xlabel=label)
    axes.set_title(textwrap.fill(standing.scope, 40))
    return figure, axes


def rank_plot(standing: Standing, name: str) -> Plot:
    ranking, duels, ranks = standing.ranking, standing.duels, standing.ranking.ranks
    figure, axes = _one_row_each(standing, ranks, "Mean rank (1 is best)")
    if duels:
        axes.axvline(ranks[duels.control], color="#666666", linewidth=0.8, zorder=1)
        for row in ranks.index.get_indexer(duels.close):
            axes.axhspan(row - 0.5, row + 0.5, color="#000000", alpha=0.08, linewidth=0)
        caption = (
            f"Mean ranks. The line is at {standing.titles([duels.control])[0]}. Shaded methods are "
            "those that Wilcoxon's test, with Holm's correction, cannot tell apart from it."
        )
    else:
        for place, (first, last) in enumerate(ranking.cliques):
            across = [len(ranks) * (1.04 + 0.025 * place)] * 2
            axes.plot(across, [first, last], color="black", linewidth=2.5, solid_capstyle="round")
        end = min(ranks.iloc[0] + ranking.critical_difference, len(ranks))
        axes.axvspan(ranks.iloc[0], end, color="#000000", alpha=0.06, linewidth=0)
        caption = (
            "Critical differences. Bars join methods that Wilcoxon's test, with Holm's correction, "
            "cannot tell apart. The shade is Nemenyi's critical difference from the best rank, "
            f"{ranking.critical_difference:.1f}."
        )
    axes.set_xticks(range(1, len(ranks) + 1, 1 + len(ranks) // 14))
    axes.set_xlim(0.7, None)
    return Plot(name, caption, figure)


def elo_plot(standing: Standing) -> Plot:
    table = standing.ranking.table.sort_values("elo", ascending=False, kind="stable")
    figure, axes = _one_row_each(standing, table["elo"], "Elo rating (the mean is 1000)")
    colours = [look_of(method).colour for method, _ in table.index]
    axes.hlines(range(len(table)), table["elo_low"], table["elo_high"], colours, zorder=1.5)
    caption = (
        "Elo ratings, with 95% bootstrap intervals over the data sets. A lead of 400 means winning "
        "ten splits for each one lost."
    )
    return Plot("across/elo", caption, figure)


def variants_plot(study: Study) -> Plot | None:
    """Plot each method's mean score and mean rank over the data sets, against the variants."""
    if (scores := pooled_over_variants(study)) is None:
        return None
    ranks = (study.score.sign * scores).round(12).rank(axis=1, ascending=False)
    curves = {
        study.label_across: scores * (100 if study.score.percent else 1),
        "Mean rank (1 is best)": ranks,
    }
    order, sweep = ranks.mean().sort_values(kind="stable").index, study.record.sweep
    figure, all_axes = panels(2, 2, (4.2, max(2.9, 0.2 * len(order))))
    for axes, (label, values) in zip(all_axes, curves.items(), strict=True):
        means = values.groupby(level="variant", sort=False).mean()
        if sweep:
            means = means.rename(index=sweep.values).sort_index()
            label_sweep(axes, sweep.setting, means.index.to_numpy())
        else:
            axes.set_xticks(range(len(means)), means.index, rotation=30, ha="right")
            means = means.reset_index(drop=True)
        for column in order:
            axes.plot(means[column], linewidth=1.1, ms=5, **drawn_as(*column))
        axes.set_ylabel(label)
    all_axes[1].invert_yaxis()
    _legend(figure, [study.method_title(*column) for column in order])
    count = len(scores.index.unique("dataset"))
    caption = f"Means over {count} data sets, on the splits that every variant has."
    every = study.columns(in_each_encoding(study.scores))
    if lacking := [study.method_title(*column) for column in every if column not in order]:
        caption += f" Left out for lack of some results: {listed(lacking)}."
    return Plot("across/variants", caption, figure)


def _legend(figure: Figure, titles: list[str]) -> None:
    """Name the first panel's first lines. Matplotlib would skip a title that starts with "_"."""
    lines = figure.axes[0].lines[: len(titles)]
    legend = figure.legend(lines, [""] * len(titles), loc="outside right upper")
    for text, title in zip(legend.get_texts(), titles, strict=True):
        text.set_text(title)


def time_plot(study: Study) -> Plot | None:
    """Plot score against time for the methods that can be compared, if there are several."""
    jobs = in_each_encoding(study.scores).pivot(
        index=["dataset", "variant", "seed"],
        columns=["method", "encoding"],
        values=[study.score_name, "search_seconds"],
    )
    values = study.across(comparable(jobs[study.score_name].astype(float)))
    if values.shape[1] < 2:
        return None
    seconds = jobs["search_seconds"].astype(float).reindex_like(values).clip(lower=SHORTEST)
    means = pd.DataFrame(
        {
            "value": values.mean() * (100 if study.score.percent else 1),
            "time": np.exp(np.log(seconds).mean()),
        }
    ).sort_values("value", ascending=study.score.sign < 0)
    figure, (axes,) = panels(1, 1, (6.4, max(2.8, 0.2 * len(means))))
    for column, point in means.iterrows():
        axes.plot(*point[["time", "value"]], ls="", ms=6, **drawn_as(*column))
    frontier = means[means["time"] <= means["time"].cummin()]
    axes.step(
        frontier["time"], frontier["value"], where="pre", color="#999999", linewidth=0.8, zorder=1
    )
    axes.set(xscale="log", xlabel="CPU seconds to tune and fit", ylabel=study.label_across)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    if np.ptp(np.log10(means["time"])) < 2:  # powers of ten alone would be too few
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    _legend(figure, [study.method_title(*column) for column in means.index])
    caption = (
        f"Mean {study.score.title} against the geometric mean of a job's time. The line joins the "
        "methods that no quicker one beats."
    )
    if study.config.baselines:
        caption += " The joined results were timed where they were made, so compare times roughly."
    return Plot("across/time", caption, figure)

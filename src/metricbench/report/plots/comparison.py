"""One plot of the study's score per data set."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from metricbench._utils.arrays import Floats
from metricbench.report.plots.style import (
    Plot,
    drawn_as,
    line_with_band,
    panels,
    shared_legend,
)
from metricbench.report.study import Study, in_encoding
from metricbench.study.planning.spec import ANY_ENCODING

AXIS_LABELS = {
    "train": "Training rows",
    "train_per_class": "Training rows per class",
    "ambiguity": "Share of answers made ambiguous",
    "features": "Features drawn",
    "label_noise": "Share of wrong training labels",
    "slips": "Share of training answers that slipped",
    "retention_rate": "Retention rate",
    "discretise": "Levels per feature",
}


def score_plots(study: Study) -> Iterator[Plot]:
    shown = study.scores[study.score_name] * (100 if study.score.percent else 1)
    for dataset, scores in study.scores.assign(shown=shown).groupby("dataset", sort=False):
        yield (_sweep if study.record.sweep else _dots)(study, dataset, scores)


def _dots(study: Study, dataset: str, scores: pd.DataFrame) -> Plot:
    title, columns = study.dataset_title(dataset), study.columns(scores)
    variants = scores.groupby("variant", sort=False)
    size = (4.8 if len(variants) == 1 else 3.2, 0.6 + 0.24 * len(columns))
    figure, all_axes = panels(len(variants), 3, size, sharex=True, sharey=True)
    for axes, (variant, jobs) in zip(all_axes, variants, strict=True):
        for (method, encoding), cell in jobs.groupby(["method", "encoding"]):
            row, look = columns.index((method, encoding)), drawn_as(method, encoding)
            values = cell["shown"].dropna()
            # Spread out by seed, since equal scores are common on small test sets.
            offsets = np.linspace(-0.25, 0.25, len(values) + 2)[1:-1]
            axes.plot(values, row + offsets, ".", color=look["color"], alpha=0.4, markeredgewidth=0)
            if len(values):
                sd = values.std() if len(values) > 1 else None
                axes.errorbar(values.mean(), row, xerr=sd, ms=5, **look)
            if failed := len(cell) - len(values):
                where = axes.get_yaxis_transform()
                axes.text(1, row, f"{failed} failed", transform=where, ha="right", va="center")
        axes.set_yticks(range(len(columns)), [study.method_title(*column) for column in columns])
        axes.set(ylim=(len(columns) - 0.5, -0.5), xlabel=study.score_label)
        axes.set_title(study.data_title(dataset, variant))
        axes.grid(axis="y", visible=False)
        axes.locator_params(axis="x", nbins=4)
    return Plot(dataset, f"{title}: each split's {study.score.title}, with the mean ± sd.", figure)


def _sweep(study: Study, dataset: str, scores: pd.DataFrame) -> Plot:
    title, sweep = study.dataset_title(dataset), study.record.sweep
    assert sweep
    scores = scores.set_index(scores["variant"].map(sweep.values))
    encodings = [name for name in scores["encoding"].unique() if name != ANY_ENCODING]
    figure, all_axes = panels(len(encodings) or 1, 2, (3.7, 2.9), sharey=True)
    for axes, encoding in zip(all_axes, encodings or [ANY_ENCODING], strict=True):
        shown = in_encoding(scores, encoding)
        for method, jobs in shown.groupby("method", sort=False):
            label = study.method_title(method)
            line_with_band(axes, jobs["shown"], label=label, **drawn_as(method))
        axes.set_title(f"{title}, {encoding} encoding" if encodings else title)
        label_sweep(axes, sweep.setting, np.unique(scores.index))
    all_axes[0].set_ylabel(study.score_label)
    shared_legend(figure)
    caption = f"{title}: mean {study.score.title} over the splits, ± one standard error."
    if failed := scores["shown"].isna().sum():
        caption += f" It leaves out {failed} failed jobs, which the table counts."
    return Plot(dataset, caption, figure)


def label_sweep(axes: Any, setting: str, values: Floats) -> None:
    """Make the horizontal axis that of a setting, whose `values` are in rising order."""
    axes.set_xlabel(AXIS_LABELS.get(setting, setting))
    steps = np.diff(values)
    if 0 < 10 * values[0] < values[-1] and steps[-1] > 3 * steps[0]:
        axes.set_xscale("log")
        axes.minorticks_off()
    if len(values) <= 10:
        axes.set_xticks(values, [f"{value:g}" for value in values])

"""One plot of test accuracy per data set."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from metricbench.report.study import Study
from metricbench.report.style import MARKERS, Plot, colour_of, line_with_band, panels, shared_legend
from metricbench.study.spec import ANY_ENCODING

ACCURACY = "Test accuracy (%)"
AXIS_LABELS = {
    "train": "Training rows",
    "train_per_class": "Training rows per class",
    "ambiguity": "Share of each feature's values made ambiguous",
    "features": "Features drawn",
    "retention_rate": "Retention rate",
    "discretise": "Levels per feature",
}


def accuracy_plots(study: Study) -> Iterator[Plot]:
    for dataset, scores in study.scores.groupby("dataset", sort=False):
        yield (_sweep if study.about["sweep"] else _dots)(study, dataset, scores)


def _dots(study: Study, dataset: str, scores: pd.DataFrame) -> Plot:
    title, columns = study.dataset_title(dataset), study.columns(scores)
    variants = scores.groupby("variant", sort=False)
    size = (4.8 if len(variants) == 1 else 3.2, 0.6 + 0.24 * len(columns))
    figure, all_axes = panels(len(variants), 3, size, sharex=True, sharey=True)
    for axes, (variant, jobs) in zip(all_axes, variants, strict=True):
        for (method, encoding), cell in jobs.groupby(["method", "encoding"]):
            row, colour = columns.index((method, encoding)), colour_of(method)
            accuracy = 100 * cell["accuracy"].dropna()
            # Spread out by seed, since equal accuracies are common on small test sets.
            offsets = np.linspace(-0.25, 0.25, len(accuracy) + 2)[1:-1]
            axes.plot(accuracy, row + offsets, ".", color=colour, alpha=0.4, markeredgewidth=0)
            if len(accuracy):
                sd = accuracy.std() if len(accuracy) > 1 else None
                face = "white" if encoding == "int" else colour
                axes.errorbar(accuracy.mean(), row, xerr=sd, fmt="o", color=colour, mfc=face, ms=5)
            if failed := len(cell) - len(accuracy):
                where = axes.get_yaxis_transform()
                axes.text(1, row, f"{failed} failed", transform=where, ha="right", va="center")
        axes.set_yticks(range(len(columns)), [study.method_title(*column) for column in columns])
        axes.set(ylim=(len(columns) - 0.5, -0.5), xlabel=ACCURACY)
        axes.set_title(study.data_title(dataset, variant))
        axes.grid(axis="y", visible=False)
    return Plot(dataset, f"{title}: each split's test accuracy, with the mean ± sd.", figure)


def _sweep(study: Study, dataset: str, scores: pd.DataFrame) -> Plot:
    title, sweep = study.dataset_title(dataset), study.about["sweep"]
    scores = scores.set_index(scores["variant"].map(sweep["values"]))
    encodings = [name for name in scores["encoding"].unique() if name != ANY_ENCODING]
    figure, all_axes = panels(len(encodings) or 1, 2, (3.7, 2.9), sharey=True)
    methods = list(scores["method"].unique())
    for axes, encoding in zip(all_axes, encodings or [ANY_ENCODING], strict=True):
        shown = scores[scores["encoding"].isin([encoding, ANY_ENCODING])]
        for method, jobs in shown.groupby("method", sort=False):
            marker, label = (
                MARKERS[methods.index(method) % len(MARKERS)],
                study.method_title(method),
            )
            line_with_band(
                axes, 100 * jobs["accuracy"], colour_of(method), marker=marker, label=label
            )
        axes.set_title(f"{title}, {encoding} encoding" if encodings else title)
        axes.set_xlabel(AXIS_LABELS.get(sweep["setting"], sweep["setting"]))
        values = np.unique(scores.index)
        if values[0] > 0 and values[-1] > 25 * values[0]:
            axes.set_xscale("log")
            axes.minorticks_off()
        if len(values) <= 10:
            axes.set_xticks(values, [f"{value:g}" for value in values])
    all_axes[0].set_ylabel(ACCURACY)
    shared_legend(figure)
    caption = f"{title}: mean test accuracy over the splits, ± one standard error."
    if failed := scores["accuracy"].isna().sum():
        caption += f" It leaves out {failed} failed jobs, which the table counts."
    return Plot(dataset, caption, figure)

"""Plots of accuracy as answers change: in the worst way, and at random."""

from collections.abc import Iterator

import pandas as pd

from metricbench.report.plots.style import (
    BAND,
    Plot,
    drawn_as,
    line_with_band,
    panels,
    shared_legend,
)
from metricbench.report.study import Study
from metricbench.report.verdict import listed
from metricbench.study.store.record import keys_of

AXES = {
    "certified_accuracy": ("Answers changed in the worst way, r", "Certified accuracy (%)"),
    "slip_accuracy": ("Answers changed at random", "Accuracy (%)"),
}
EXPLANATION = (
    "On the left, the test rows that are proven to stay right under any r changes: exact at r = 1, "
    "and a lower bound beyond. On the right, accuracy after random changes. A change is one "
    "ordinal step, or another nominal level."
)


def robustness_plots(study: Study) -> Iterator[Plot]:
    """Yield a plot for each data set, and under variants for each variant too."""
    found = study.measures[study.measures["measure"].isin(AXES)]
    variants = [keys_of(variant)["name"] for variant in study.config.variants]
    for (dataset, variant), measures in found.groupby(["dataset", "variant"], sort=False):
        name = f"{dataset}-{variants.index(variant) + 1}" if variant else dataset
        yield robustness_plot(
            study, measures, study.data_title(dataset, variant), f"robustness/{name}"
        )


def robustness_plot(study: Study, measures: pd.DataFrame, title: str, name: str) -> Plot:
    figure, all_axes = panels(2, 2, (3.7, 3.6))
    methods = list(dict.fromkeys(method for method, _ in study.columns(measures)))
    changed = measures[measures["measure"] == "slip_accuracy"]
    most_changes = (
        changed.groupby(["method", "encoding", "dataset"])["step"]
        .max()
        .groupby(["method", "encoding"])
        .min()
    )
    stopped: list[str] = []
    for axes, (measure, (across, up)) in zip(all_axes, AXES.items(), strict=True):
        cells = measures[measures["measure"] == measure].groupby(["method", "encoding"])
        for method, encoding in study.columns(measures):
            cell = cells.get_group((method, encoding))
            # A mean over only the jobs that got so far would not be comparable.
            last = cell.groupby(["dataset", "seed"])["step"].max().min()
            if last < most_changes[method, encoding]:
                stopped.append(study.method_title(method, encoding))
            values = 100 * cell[cell["step"] <= last].groupby(["step", "seed"])["value"].mean()
            line_with_band(
                axes,
                values,
                **drawn_as(method, encoding),
                linestyle="--" if encoding == "int" else "-",
                linewidth=1.1,
                zorder=3 - methods.index(method) / len(methods),  # the first listed on top
                label=study.method_title(method, encoding),
            )
        axes.set(xlabel=across, ylabel=up, xticks=range(measures["step"].max() + 1))
    figure.suptitle(title, fontsize=10)
    shared_legend(figure)
    caption = f"{title}. {EXPLANATION} {BAND}"
    if stopped:
        caption += (
            f" For {listed(stopped)} there is no bound, so the curve stops where the changes "
            "become too many to try."
        )
    return Plot(name, caption, figure)

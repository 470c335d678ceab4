"""Plots of the measures that a study asked for: curves, snapshots and the bound."""

from collections.abc import Callable, Iterator

import pandas as pd
from matplotlib.ticker import LogLocator
from scipy.linalg import orthogonal_procrustes

from metricbench.report.plots.losses import LOSSES, loss_plots, rate_plots
from metricbench.report.plots.style import (
    BAND,
    LINES,
    MARKERS,
    REGION_COLOURS,
    Plot,
    by_step,
    line_with_band,
    look_of,
    panels,
    shared_legend,
)
from metricbench.report.study import CELL, Study

CIRCLE_AREA = 14  # square points per triplet


def training_plots(study: Study) -> Iterator[Plot]:
    measures = study.measures
    kinds: dict[str | tuple[str, ...], Callable[[Study, pd.DataFrame], Iterator[Plot]]] = {
        "objective": _convergence,
        tuple(LOSSES): loss_plots,
        "rate_": rate_plots,
        "share_": _regions,
        "snapshot/": _snapshots,
        ("bound", "train_risk", "test_risk"): _bound,
    }
    for prefix, plots in kinds.items():
        if len(found := measures[measures["measure"].str.startswith(prefix)]):
            yield from plots(study, found)


def _convergence(study: Study, curves: pd.DataFrame) -> Iterator[Plot]:
    groups = curves.groupby(["dataset", "variant"], sort=False)
    figure, all_axes = panels(len(groups), 3, (2.9, 2.5))
    for axes, (data, found) in zip(all_axes, groups, strict=True):
        for (method, encoding), runs in found.groupby(["method", "encoding"], sort=False):
            values = by_step(runs)
            low, median, high = (
                (values / values.iloc[0]).quantile([0.25, 0.5, 0.75], axis=1).to_numpy()
            )
            colour, label = look_of(method).colour, study.method_title(method, encoding)
            axes.plot(values.index, median, LINES[encoding], color=colour, linewidth=1, label=label)
            axes.fill_between(values.index, low, high, color=colour, alpha=0.2, linewidth=0)
        axes.set(
            title=study.data_title(*data), xlabel="Updates", ylabel="Objective / starting value"
        )
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
    shared_legend(figure)
    yield Plot(
        "training/convergence",
        "The objective over training: medians over the splits, and quartiles.",
        figure,
    )


def _regions(study: Study, shares: pd.DataFrame) -> Iterator[Plot]:
    groups = shares.groupby(CELL, sort=False)
    figure, all_axes = panels(len(groups), 3, (2.9, 2.5), sharey=True)
    for axes, ((dataset, variant, *column), found) in zip(all_axes, groups, strict=True):
        for (region, colour), line in zip(REGION_COLOURS.items(), ("-", "--", ":"), strict=True):
            values = 100 * by_step(found[found["measure"] == f"share_{region}"]).stack()
            line_with_band(axes, values, colour, linestyle=line, label=region.capitalize())
        axes.set_title(f"{study.data_title(dataset, variant)}:\n{study.method_title(*column)}")
        axes.set_xscale("symlog", linthresh=1, linscale=0.4)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set(xlabel="Updates", xlim=(0, None), ylim=(0, 100))
    for axes in all_axes[::3]:
        axes.set_ylabel("Share of triplets (%)")
    shared_legend(figure)
    yield Plot("training/regions", f"Where the triplets lie over training. {BAND}", figure)


def _snapshots(study: Study, measures: pd.DataFrame) -> Iterator[Plot]:
    for (dataset, variant, *column), found in measures.groupby(CELL, sort=False):
        seed = found["seed"].min()
        found = found[found["seed"] == seed]
        parts = found["measure"].str.split("/", expand=True)
        stages = found.assign(quantity=parts[2]).groupby(parts[1], sort=False)
        figure, all_axes = panels(len(stages), 4, (2.3, 2.5), sharex=True, sharey=True)
        before = None
        for axes, (stage, values) in zip(all_axes, stages, strict=True):
            rows = values.pivot(index="step", columns="quantity", values="value")
            points = rows[["x", "y"]].to_numpy()
            # MDS fixes no rotation, so each picture is turned to match the one before.
            points = points if before is None else points @ orthogonal_procrustes(points, before)[0]
            before = points
            for region in ("support", "vulnerable"):
                look = {"color": REGION_COLOURS[region], "alpha": 0.45, "linewidths": 0}
                axes.scatter(*points.T, CIRCLE_AREA * rows[region], **look)
                axes.scatter([], [], CIRCLE_AREA * 10, label=f"10 {region} triplets", **look)
            for code in sorted(set(rows["class"].astype(int))):
                look = {"color": "black", "fillstyle": "none" if code % 2 else "full", "ls": ""}
                marker, chosen = MARKERS[code % len(MARKERS)], points[rows["class"] == code]
                axes.plot(*chosen.T, marker=marker, label=f"Class {code + 1}", **look)
            axes.set_title(
                {"0": "At the start", "end": "At the end"}.get(stage, f"{stage} updates")
            )
            axes.set(xlabel="MDS axis 1", aspect="equal")
            axes.margins(0.12)
        all_axes[0].set_ylabel("MDS axis 2")
        shared_legend(figure)
        name = "-".join(filter(None, ["snapshots", dataset, variant, *column]))
        caption = (
            f"{study.data_title(dataset, variant)}, seed {seed}: the training rows under the "
            f"metric of {study.method_title(*column)}. A circle's area counts that row's triplets."
        )
        yield Plot(f"training/{name}", caption, figure)


def _bound(study: Study, measures: pd.DataFrame) -> Iterator[Plot]:
    groups = measures.groupby(["dataset", "method", "encoding"], sort=False)
    figure, all_axes = panels(len(groups), 3, (3.7, 2.9), sharey=True)
    for axes, ((dataset, *column), found) in zip(all_axes, groups, strict=True):
        jobs = found.pivot(index=["step", "variant", "seed"], columns="measure", values="value")
        jobs = jobs.reindex(columns=["bound", "train_risk", "test_risk"])
        lines = {
            "Bound on the gap": (jobs["bound"], "black", "--", "s"),
            "Test risk": (jobs["test_risk"], "#666666", ":", "^"),
            "Size of the gap": (
                (jobs["test_risk"] - jobs["train_risk"]).abs(),
                look_of(column[0]).colour,
                "-",
                "o",
            ),
        }
        for label, (values, colour, line, marker) in lines.items():
            line_with_band(axes, values, colour, linestyle=line, marker=marker, label=label)
        axes.set(xscale="log", yscale="log", xlabel="Training rows")
        sizes = jobs.index.unique("step")
        axes.set_xticks(sizes, map(str, sizes))
        axes.minorticks_off()
        axes.set_title(f"{study.dataset_title(dataset)}: {study.method_title(*column)}")
    all_axes[0].set_ylabel("Risk")
    shared_legend(figure)
    caption = f"The bound beside the measured gap between test and training risk. {BAND}"
    yield Plot("training/bound", caption, figure)

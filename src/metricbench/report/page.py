"""A study's tables, plots and page, from its scores and measures."""

import base64
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from metricbench._utils import parquet
from metricbench._utils.files import write_text
from metricbench.report.details import confusion_table, failures, score_tables
from metricbench.report.plots.robustness import robustness_plots
from metricbench.report.plots.scores import rank_plot, score_plots
from metricbench.report.plots.style import DPI, Plot
from metricbench.report.plots.training import training_plots
from metricbench.report.statistics import Ranking
from metricbench.report.study import Study, load_study
from metricbench.report.tables import latex, main_tables, markdown
from metricbench.report.verdict import ranking, ranking_in_words, verdicts
from metricbench.study.collect import collect

PARTIAL_REPORT = "partial-report.html"


def main(study_folder: str, *model_files: str) -> None:
    folder = Path(study_folder)
    study = load_study(folder)
    tables, ranks = main_tables(study), ranking(study)
    write_text(folder / "table.csv", study.summary.to_csv(index=False, lineterminator="\n"))
    write_text(folder / "table.md", "\n".join(map(markdown, tables)))
    write_text(folder / "table.tex", "\n".join(map(latex, tables)))
    lines = [f"{verdict.title}: {verdict.text}" for verdict in verdicts(study)]
    write_text(folder / "verdict.txt", "".join(f"{line}\n" for line in lines))
    plots = []
    for plot in _plots(study, ranks):
        plot.save(folder / "plots")
        plots.append(_embedded(plot, (folder / "plots" / f"{plot.name}.png").read_bytes()))
    models = {Path(file).stem: parquet.read(Path(file), "model", [])[1] for file in model_files}
    # Last, so that a report that exists stands for all the rest.
    write_text(folder / "report.html", _page(study, ranks, plots, models, partial=False))
    (folder / PARTIAL_REPORT).unlink(missing_ok=True)


def partial(manifest: str, study_folder: str) -> None:
    """One page from the results that exist, which names the others."""
    tables, about = collect(Path(manifest), Path(study_folder), partial=True)
    study = Study(
        tables["scores"].to_pandas(),
        tables["measures"].to_pandas(),
        about["study"],
        about["versions"],
    )
    plots = []
    for plot in score_plots(study):
        plot.figure.savefig(png := io.BytesIO(), dpi=DPI)
        plots.append(_embedded(plot, png.getvalue()))
    write_text(Path(study_folder, PARTIAL_REPORT), _page(study, None, plots, {}, partial=True))
    print(f"The results so far, and what is missing: {Path(study_folder, PARTIAL_REPORT)}")


def _plots(study: Study, ranks: Ranking | None) -> Iterator[Plot]:
    if ranks:
        yield rank_plot(study, ranks)
    yield from score_plots(study)
    yield from robustness_plots(study)
    yield from training_plots(study)


def _embedded(plot: Plot, png: bytes) -> dict[str, Any]:
    wide, encoded = plot.figure.get_figwidth() > 5, base64.b64encode(png).decode()
    return {"name": plot.name, "caption": plot.caption, "png": encoded, "wide": wide}


def _page(
    study: Study,
    ranks: Ranking | None,
    plots: list[dict[str, Any]],
    models: dict[str, Any],
    partial: bool,
) -> str:
    environment = Environment(
        loader=PackageLoader("metricbench.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found = list(verdicts(study))
    sized = study.scores.dropna(subset="n_test")
    return environment.get_template("report.html").render(
        study=study,
        config=study.config,
        partial=partial,
        verdicts=found,
        ranking=ranks and ranking_in_words(study, ranks),
        tables=main_tables(study),
        score_tables=list(score_tables(study)),
        confusions=[table for verdict in found if (table := confusion_table(study, verdict))],
        failures=failures(study),
        plots=plots,
        models=models,
        sizes=sized.groupby(["dataset", "variant"], sort=False)[
            ["n_train", "n_validation", "n_test"]
        ]
        .median()
        .reset_index(),
        config_text=yaml.safe_dump(
            study.config, allow_unicode=True, default_flow_style=None, sort_keys=False
        ),
    )

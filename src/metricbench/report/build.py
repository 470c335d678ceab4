"""A study's tables, plots and page, from its scores and measures."""

import base64
from itertools import chain
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from metricbench.files import write_text
from metricbench.report.accuracy_plots import accuracy_plots
from metricbench.report.study import CELL, Study, load_study
from metricbench.report.tables import Table, accuracy_tables, latex, markdown
from metricbench.report.training_plots import training_plots


def main(study_folder: str) -> None:
    folder = Path(study_folder)
    study = load_study(folder)
    tables = accuracy_tables(study)
    write_text(folder / "table.csv", study.summary.to_csv(index=False, lineterminator="\n"))
    write_text(folder / "table.md", "\n".join(map(markdown, tables)))
    write_text(folder / "table.tex", "\n".join(map(latex, tables)))
    plots = []
    for plot in chain(accuracy_plots(study), training_plots(study)):
        plot.save(folder / "plots")
        png = base64.b64encode((folder / "plots" / f"{plot.name}.png").read_bytes()).decode()
        wide = plot.figure.get_figwidth() > 5
        plots.append({"name": plot.name, "caption": plot.caption, "png": png, "wide": wide})
    # Last, so that a report that exists stands for all the rest.
    write_text(folder / "report.html", _page(study, tables, plots))


def _page(study: Study, tables: list[Table], plots: list[dict[str, object]]) -> str:
    failed = study.scores[study.scores["status"] != "ok"]
    failures = failed.groupby([*CELL, "reason"], sort=False)["seed"].agg(list).reset_index()
    environment = Environment(
        loader=PackageLoader("metricbench.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html.jinja").render(
        study=study,
        config=study.config,
        tables=tables,
        plots=plots,
        failures=list(failures.itertuples()),
        sizes=study.scores.drop_duplicates(["dataset", "n_train", "n_validation", "n_test"]),
    )

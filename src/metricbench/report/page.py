"""A study's tables, plots and page, from its scores and measures."""

import base64
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from metricbench._utils.forked import forked_map
from metricbench.report.classes_file import ClassesFile
from metricbench.report.file_section import OwnFile
from metricbench.report.latex import latex
from metricbench.report.leaderboard import Standing, ranking_csv, standings
from metricbench.report.methods_text import LEFT_TO_AUTHORS
from metricbench.report.numbers_file import NumbersFile
from metricbench.report.plots.across import across_plots
from metricbench.report.plots.changed_answers import robustness_plots
from metricbench.report.plots.comparison import score_plots
from metricbench.report.plots.convergence import training_plots
from metricbench.report.plots.style import NO_FONT, Plot
from metricbench.report.sections import Section
from metricbench.report.side_tables import confusion_table, failures, score_tables
from metricbench.report.study import Study, load_study
from metricbench.report.tables import main_tables, markdown
from metricbench.report.unlabelled_file import UnlabelledFile
from metricbench.report.verdict import Verdict, verdicts
from metricbench.report.withholding import fit_to_send
from metricbench.study.store import groups
from metricbench.study.store.collect import collect
from metricbench.study.store.folder import StudyFolder

FILE_REPORTS: dict[str, type[OwnFile]] = {
    "classes": ClassesFile,
    "numbers": NumbersFile,
    "none": UnlabelledFile,
}
"""The report on a user's file, by the kind of its outcome."""


def main(study_folder: str, cores: str = "1") -> None:
    folder = StudyFolder(Path(study_folder))
    study = load_study(folder.path)
    write_report(study, folder, int(cores))
    folder.end_renewal(dataset.name for dataset in study.record.datasets)


def write_report(study: Study, folder: StudyFolder, cores: int = 1) -> None:
    """Replace the tables, plots and page in `folder`, once all of the new ones are written."""
    study = fit_to_send(study, study.stored.folder if study.stored else folder)
    ranks, found = standings(study), list(verdicts(study))
    files = list(_own_files(study, found))
    of_files = [(file, [*file.sections(), *file.rows_section()]) for file in files]
    plots = {plot.name: plot for plot in _plots(study, ranks)}
    shared = list(plots)
    for file, sections in of_files:
        for plot in (plot for section in sections for plot in section.plots()):
            plots[f"{file.verdict.dataset}/{plot.name}"] = plot
    rendered = dict(zip(plots, forked_map(Plot.rendered, list(plots.values()), cores), strict=True))
    embedded = {name: _embedded(name, plots[name], one) for name, one in rendered.items()}
    page = _page(study, found, ranks, shared, embedded, of_files, partial=False)
    # The tables take their places last, so a script that finds them has all the rest.
    with folder.replacing(groups.TABLES) as stage_table, folder.replacing(groups.PAGE) as stage:
        for name, text in _summaries(study, found, ranks, files).items():
            stage_table(folder.summary(name)).write_text(text, encoding="utf-8")
        stage(folder.report).write_text(page, encoding="utf-8")
        for name, contents in rendered.items():
            for ending, content in contents.items():
                stage(folder.plot(name, ending)).write_bytes(content)


def _summaries(
    study: Study, found: list[Verdict], ranks: list[Standing], files: list[OwnFile]
) -> dict[str, str]:
    """Give the text of the tables and the verdict, by their files' names."""
    tables = main_tables(study)
    texts = {
        "table.csv": study.summary.to_csv(index=False, lineterminator="\n"),
        "table.md": "\n".join(map(markdown, tables)),
    }
    if ranks:
        ranked = [standing.table for standing in ranks]
        tables = [*ranked, *tables]
        texts["ranking.csv"] = ranking_csv(ranks)
        texts["ranking.md"] = "\n".join(map(markdown, ranked))
        texts["ranking.tex"] = "\n".join(map(latex, ranked))
    lines = [f"{verdict.title}: {verdict.text}\n" for verdict in found]
    lines += [f"{file.summary}\n" for file in files]
    lines += [f"{note}\n" for file in files if (note := study.noise_note(file.verdict.dataset))]
    return texts | {"table.tex": "\n".join(map(latex, tables)), "verdict.txt": "".join(lines)}


def _own_files(study: Study, found: list[Verdict]) -> Iterator[OwnFile]:
    """Yield the report's section on each of the user's files.

    Under variants there are none, since a file then has several verdicts, and so no one answer.
    """
    for verdict in found if not study.config.variants else []:
        about = study.dataset(verdict.dataset).description
        if about and verdict.winner:
            yield FILE_REPORTS[about.outcome](study, verdict, about, study.models(verdict.dataset))


def partial(study_folder: str) -> None:
    """Write one page from the results that exist, which names the others."""
    folder = StudyFolder(Path(study_folder))
    found = collect(folder, partial=True)
    scores, measures = (found.tables[name].to_pandas() for name in ("scores", "measures"))
    study = Study(scores, measures, found.record, found.versions).without_repeats()
    study = fit_to_send(study, folder)
    plots = {one.name: _embedded(one.name, one, one.rendered()) for one in score_plots(study)}
    page = _page(study, list(verdicts(study)), [], list(plots), plots, [], partial=True)
    folder.write(groups.PARTIAL_PAGE, {folder.partial_report: page})


def _plots(study: Study, ranks: list[Standing]) -> Iterator[Plot]:
    yield from across_plots(study, ranks)
    yield from score_plots(study)
    yield from robustness_plots(study)
    yield from training_plots(study)


def _embedded(name: str, plot: Plot, contents: dict[str, bytes]) -> dict[str, Any]:
    """Prepare a plot for the page. A browser draws other scripts best, so they go in as SVG."""
    kind, ending = ("svg+xml", "svg") if "svg" in contents else ("png", "png")
    return {
        "name": name,
        "caption": f"{plot.caption} {NO_FONT}" if plot.lacks_font else plot.caption,
        "source": f"data:image/{kind};base64,{base64.b64encode(contents[ending]).decode()}",
        "wide": plot.figure.get_figwidth() > 5,
        "is_robustness": name.startswith("robustness/"),
    }


def _page(
    study: Study,
    found: list[Verdict],
    ranks: list[Standing],
    shared: list[str],
    embedded: dict[str, dict[str, Any]],
    of_files: list[tuple[OwnFile, list[Section]]],
    partial: bool,
) -> str:
    """Fill in the page. `embedded` has every plot by its name, and `shared` names the study's."""
    environment = Environment(
        loader=PackageLoader("metricbench.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    sized = study.scores.dropna(subset="n_test")
    return environment.get_template("report.html").render(
        study=study,
        config=study.config,
        partial=partial,
        verdicts=found,
        standings=ranks,
        tables=main_tables(study),
        score_tables=list(score_tables(study)),
        confusions=[table for verdict in found if (table := confusion_table(study, verdict))],
        failures=failures(study),
        plots=[embedded[name] for name in shared],
        embedded=embedded,
        of_files=of_files,
        left_to_authors=LEFT_TO_AUTHORS,
        sizes=sized.groupby(["dataset", "variant"], sort=False)[
            ["n_train", "n_validation", "n_test"]
        ]
        .median()
        .reset_index(),
        config_text=yaml.safe_dump(
            study.config.as_json(), allow_unicode=True, default_flow_style=None, sort_keys=False
        ),
    )

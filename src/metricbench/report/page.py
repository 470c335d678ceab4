"""A study's tables, plots and page, from its scores and measures."""

import base64
import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from metricbench._utils import parquet
from metricbench._utils.files import write_text
from metricbench._utils.forked import forked_map
from metricbench.data.table_file import origin_of
from metricbench.report.file_section import OwnFile
from metricbench.report.latex import latex
from metricbench.report.leaderboard import ranking, ranking_in_words, ranking_table
from metricbench.report.methods_text import methods_paragraph
from metricbench.report.plots.across import elo_plot, rank_plot, time_plot
from metricbench.report.plots.changed_answers import robustness_plots
from metricbench.report.plots.comparison import score_plots
from metricbench.report.plots.convergence import training_plots
from metricbench.report.plots.style import DPI, Plot
from metricbench.report.ranking import Ranking
from metricbench.report.side_tables import confusion_table, failures, score_tables
from metricbench.report.study import Study, load_study
from metricbench.report.tables import main_tables, markdown
from metricbench.report.verdict import Verdict, verdicts
from metricbench.study.collect import collect

PARTIAL_REPORT = "partial-report.html"


def main(study_folder: str, cores: str = "1") -> None:
    folder = Path(study_folder)
    write_report(load_study(folder), folder / "models", folder, int(cores))


def write_report(study: Study, models_folder: Path, folder: Path, cores: int = 1) -> None:
    tables, ranks, found = main_tables(study), ranking(study), list(verdicts(study))
    files = list(_own_files(study, found, models_folder))
    write_text(folder / "table.csv", study.summary.to_csv(index=False, lineterminator="\n"))
    write_text(folder / "table.md", "\n".join(map(markdown, tables)))
    if ranks:
        tables.insert(0, ranked := ranking_table(study, ranks))
        numbers = ranks.table.assign(p=ranks.p.iloc[0]).rename_axis(["method", "encoding"])
        write_text(folder / "ranking.csv", numbers.to_csv(lineterminator="\n"))
        write_text(folder / "ranking.md", markdown(ranked))
        write_text(folder / "ranking.tex", latex(ranked))
    write_text(folder / "table.tex", "\n".join(map(latex, tables)))
    lines = [f"{verdict.title}: {verdict.text}" for verdict in found]
    lines += [
        f"Can {file.about.target.name} be predicted? {file.answer}"
        for file in files
        if file.about.target
    ]
    write_text(folder / "verdict.txt", "".join(f"{line}\n" for line in lines))

    def saved(plot: Plot) -> dict[str, Any]:
        plot.save(folder / "plots")
        return _embedded(plot, (folder / "plots" / f"{plot.name}.png").read_bytes())

    groups = [list(_plots(study, ranks)), *(list(file.plots()) for file in files)]
    embedded = iter(forked_map(saved, [plot for group in groups for plot in group], cores))
    shared, *own = [list(islice(embedded, len(group))) for group in groups]
    # Last, so that a report that exists stands for all the rest.
    page = _page(study, found, ranks, shared, list(zip(files, own, strict=True)), partial=False)
    write_text(folder / "report.html", page)
    (folder / PARTIAL_REPORT).unlink(missing_ok=True)


def _own_files(study: Study, found: list[Verdict], models_folder: Path) -> Iterator[OwnFile]:
    """Under variants a file has several verdicts, and so no one answer."""
    headers = {path: parquet.read(path, "model", [])[1] for path in models_folder.glob("*.parquet")}
    for verdict in found if not study.config["variants"] else []:
        about = origin_of(study.dataset(verdict.dataset)["table"])[0]
        if about and verdict.winner:
            models = {
                path.name: headers[path]
                for path in sorted(headers, key=lambda path: len(path.name))
                if headers[path].get("study_dataset", path.stem) == verdict.dataset
                and "study_encoding" in headers[path]
            }
            yield OwnFile(study, verdict, about, models)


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
    write_text(
        Path(study_folder, PARTIAL_REPORT),
        _page(study, list(verdicts(study)), None, plots, [], partial=True),
    )
    print(f"The results so far, and what is missing: {Path(study_folder, PARTIAL_REPORT)}")


def _plots(study: Study, ranks: Ranking | None) -> Iterator[Plot]:
    if ranks:
        yield rank_plot(study, ranks)
        yield elo_plot(study, ranks)
    if against_time := time_plot(study):
        yield against_time
    yield from score_plots(study)
    yield from robustness_plots(study)
    yield from training_plots(study)


def _embedded(plot: Plot, png: bytes) -> dict[str, Any]:
    wide, encoded = plot.figure.get_figwidth() > 5, base64.b64encode(png).decode()
    return {
        "name": plot.name,
        "caption": plot.caption,
        "png": encoded,
        "wide": wide,
        "is_robustness": plot.name.startswith("robustness/"),
        "is_map": plot.name.endswith("/map"),
    }


def _page(
    study: Study,
    found: list[Verdict],
    ranks: Ranking | None,
    plots: list[dict[str, Any]],
    own: list[tuple[OwnFile, list[dict[str, Any]]]],
    partial: bool,
) -> str:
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
        ranking=ranks and ranking_in_words(study, ranks),
        ranking_table=ranks and ranking_table(study, ranks),
        tables=main_tables(study),
        score_tables=list(score_tables(study)),
        confusions=[table for verdict in found if (table := confusion_table(study, verdict))],
        failures=failures(study),
        plots=plots,
        own=own,
        methods_paragraph=methods_paragraph,
        sizes=sized.groupby(["dataset", "variant"], sort=False)[
            ["n_train", "n_validation", "n_test"]
        ]
        .median()
        .reset_index(),
        config_text=yaml.safe_dump(
            study.config, allow_unicode=True, default_flow_style=None, sort_keys=False
        ),
    )

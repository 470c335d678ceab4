"""Write the generated pages and their figures."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from generate import (
    ablations,
    adrodml,
    api,
    board,
    distances,
    evidence,
    foundation,
    leaderboard,
    leaderboard_plots,
    mladv_claims,
    mladv_tables,
    no_labels,
    numbers_leaderboard,
)
from generate.config_keys import keys_table, scores_table
from metricbench._utils.files import write_text
from metricbench.data.catalogue.entries import catalogue
from metricbench.learners.registry import METHODS
from metricbench.report.plots.comparison import score_plots
from metricbench.report.plots.convergence import training_plots
from metricbench.report.plots.style import Plot

ROOT = Path(__file__).parents[2]
STUB = ROOT / "src" / "metricbench" / "__init__.pyi"
TRAINING_PLOTS = {
    "mladv_training": ("convergence", "regions", "snapshots-magic"),
    "mladv_bound": ("bound",),
    "adrodml_bound": ("bound",),
}


def main() -> None:
    reference, docs = evidence.Reference(ROOT / "results" / "reference"), ROOT / "docs"
    write_text(STUB, api.stub())
    plots = list(figures(reference))
    for plot in plots:
        for ending, content in plot.rendered().items():
            (docs / "figures" / f"{plot.name}.{ending}").write_bytes(content)
    for path, text in pages(reference, plots).items():
        write_text(path, text)


def pages(reference: evidence.Reference, plots: list[Plot]) -> dict[Path, str]:
    shown = {
        plot.name: f"![{plot.name.replace('-', ' ')}](figures/{plot.name}.png)\n\n"
        f"*{plot.caption}* [PDF](figures/{plot.name}.pdf)"
        for plot in plots
    }
    environment = Environment(
        loader=PackageLoader("generate"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {
        "reference": reference,
        "figure": shown,
        "evidence": evidence,
        "foundation": foundation,
        "mladv_tables": mladv_tables,
        "mladv_claims": mladv_claims,
        "adrodml": adrodml,
        "title": board.title,
        "titles": board.titles,
        "distances": distances,
        "leaderboard": leaderboard,
        "leaderboard_plots": leaderboard_plots,
        "numbers": numbers_leaderboard,
        "no_labels": no_labels,
        "api": api,
        "ablations": ablations,
        "scores_table": scores_table,
        "keys_table": keys_table,
        "catalogue": catalogue(),
        "methods": METHODS,
    }
    return {
        (ROOT if name == "README.md" else ROOT / "docs") / name: environment.get_template(
            name
        ).render()
        for name in environment.list_templates()
    }


def figures(reference: evidence.Reference) -> Iterator[Plot]:
    for name in ("magic_size", "magic_ambiguity"):
        yield replace(next(score_plots(reference[name])), name=name.replace("_", "-"))
    for name, wanted in TRAINING_PLOTS.items():
        for plot in training_plots(reference[name]):
            if (short := plot.name.removeprefix("training/")).startswith(wanted):
                yield replace(plot, name=f"{name.partition('_')[0]}-{short}")
    yield from adrodml.figures(reference)
    yield from distances.figures(reference)
    yield from leaderboard_plots.figures(reference)

"""LevelMetric against its rivals, and against itself with a part taken out."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from generate.evidence import Reference, rows_of, table, with_error
from metricbench.report.plots.changed_answers import robustness_plot
from metricbench.report.plots.style import Plot
from metricbench.report.ranking import Ranking, rank_across
from metricbench.report.study import Study, in_each_encoding
from metricbench.report.tables import Cell
from metricbench.report.verdict import p_text

OURS = "LevelMetric"
N_DEVELOPMENT_SETS = 9  # the study lists them first
PARTS = {
    "no_scores": "The scores, leaving one weight per question",
    "no_softmax": "The softmax loss, and the adversary with it",
    "no_neighbors": "The neighbours' loss",
    "no_ramps": "The ramps",
    "no_blocks": "The penalty by question",
    "no_adversary": "The adversary",
}


@dataclass(frozen=True)
class Board:
    """In %, with a row per data set and seed, and a column per method."""

    accuracy: pd.DataFrame
    certified: pd.DataFrame
    perturbed: pd.DataFrame

    def on(self, datasets: list[str]) -> "Board":
        return Board(*(f.loc[datasets] for f in (self.accuracy, self.certified, self.perturbed)))

    @property
    def means(self) -> pd.DataFrame:
        return self.accuracy.groupby("dataset", sort=False).mean().round(9)

    @cached_property
    def ranking(self) -> Ranking:
        return rank_across(self.accuracy / 100)

    @property
    def ranks(self) -> pd.Series:
        return self.ranking.ranks

    @property
    def leads(self) -> pd.DataFrame:
        """Ours over each rival, on each data set."""
        return self.means.drop(columns=OURS).rsub(self.means[OURS], axis=0).round(9)

    @property
    def p(self) -> pd.Series:
        return self.ranking.p[OURS]

    @property
    def better_mladv(self) -> str:
        return str(self.means[["MLadv (int)", "MLadv (bin)"]].mean().idxmax())


def board(study: Study) -> Board:
    columns = study.columns(in_each_encoding(study.scores))

    def wide(rows: pd.DataFrame, value: str) -> pd.DataFrame:
        assert rows[value].notna().all()
        rows = in_each_encoding(rows).set_index(["dataset", "seed"])
        found = {
            study.method_title(*column): rows.groupby(["method", "encoding"]).get_group(column)
            for column in columns
        }
        return 100 * pd.concat({title: own[value] for title, own in found.items()}, axis=1)

    after_one = (
        wide(rows_of(study.measures, measure=name, step=1), "value")
        for name in ("certified_accuracy", "slip_accuracy")
    )
    return Board(wide(study.scores, "accuracy"), *after_one)


def boards(reference: Reference) -> dict[str, Board]:
    study = reference["leaderboard"]
    whole, names = board(study), [dataset["name"] for dataset in study.about["datasets"]]
    return {
        "all": whole.on(names),
        "development": whole.on(names[:N_DEVELOPMENT_SETS]),
        "held_out": whole.on(names[N_DEVELOPMENT_SETS:]),
    }


def standings(shown: Board) -> str:
    leads, p, rows = shown.leads, shown.p, []
    for name in shown.ranks.sort_values(kind="stable").index:
        against = ["", "", ""]
        if name != OURS:
            record = f"{(leads[name] > 0).sum()}–{(leads[name] < 0).sum()}"
            against = [f"{leads[name].mean():+z.1f}", record, p_text(p[name])]
        frames = shown.accuracy, shown.certified, shown.perturbed
        accuracy, certified, perturbed = (f"{frame[name].mean():.1f}" for frame in frames)
        rows.append([name, accuracy, f"{shown.ranks[name]:.1f}", *against, certified, perturbed])
    header = ["Method", "Accuracy", "Mean rank", "Our lead", "Sets won–lost", "p"]
    return table([*header, "Certified, r = 1", "After one random change"], rows)


def certified_beside_mladv(shown: Board) -> str:
    ours, by_int, by_bin = shown.certified[[OURS, "MLadv (int)", "MLadv (bin)"]].mean()
    return f"{ours:.1f}; `bin` {by_bin:.1f}, `int` {by_int:.1f}"


def optimism(reference: Reference, dataset: str, method: str) -> str:
    jobs = rows_of(reference["leaderboard"].scores, dataset=dataset, method=method)
    return f"{100 * (jobs['validation_score'] - jobs['accuracy']).mean():z.1f}"


def by_dataset(reference: Reference) -> str:
    found = boards(reference)
    means, held_out = found["all"].means, found["held_out"].means.index
    rows = (
        [
            Cell(reference["leaderboard"].dataset_title(name) + (" †" if name in held_out else "")),
            *(Cell(f"{mean:.1f}", mean == row.max()) for mean in row),
        ]
        for name, row in means.iterrows()
    )
    return table(["Data set", *means.columns], rows)


def _change(without: pd.DataFrame, whole: pd.Series) -> pd.DataFrame:
    """By seed, of the mean over data sets."""
    return without.sub(whole.reindex(without.index), axis=0).groupby("seed").mean()


def ablation(reference: Reference) -> str:
    study, whole = reference["ablation"], boards(reference)
    without, rows = board(study), []
    for method, part in PARTS.items():
        name = study.method_title(method)
        accuracy = [
            _change(without.accuracy.loc[own.means.index], own.accuracy[OURS])[name]
            for own in (whole["development"], whole["held_out"], whole["all"])
        ]
        certified = _change(without.certified, whole["all"].certified[OURS])[name]
        rows.append([part, *map(with_error, [*accuracy, certified])])
    return table(["Without", "Nine sets", "Eight held out", "All 17", "Certified, all 17"], rows)


def mladv_by_levels(reference: Reference, measure: str) -> str:
    """What the level-aware adversary adds to MLadv, on the sets where it was run."""
    by_levels = getattr(board(reference["ablation"]), measure).filter(like="mladv_levels").dropna()
    by_columns = getattr(boards(reference)["all"], measure)["MLadv (bin)"]
    return with_error(_change(by_levels, by_columns).iloc[:, 0])


def figure(reference: Reference) -> Plot:
    study = reference["leaderboard"]
    measures = study.measures[study.measures["measure"].str.endswith("_accuracy")]
    title = f"Mean of {len(study.about['datasets'])} data sets"
    return robustness_plot(study, in_each_encoding(measures), title, "leaderboard-robustness")

"""BayesMetric and LevelMetric, each against itself with one part taken out."""

import pandas as pd

from generate.board import BAYES_METRIC, Board
from generate.evidence import Reference, datasets_of, rows_of, table, with_error
from metricbench.report.study import Study

# Each study lists these sets first.
N_BENCHMARK_SETS = 17  # those of bayes_metric.yaml that are not surveys
N_DESIGN_SETS = 9  # those of leaderboard.yaml that LevelMetric was designed on
BAYES_METRIC_PARTS = {
    "no_bump": "Without the bump",
    "no_steps": "Without steps",
    "no_factors": "Without factors",
    "no_bend": "Without bending skewed numbers",
    "no_directions": "Without directions",
    "no_relevance": "With one relevance for all questions",
    "no_order": "Without the classes' order",
    "no_calibration": "Without the temperature",
    "soft_vote": "With the soft vote in place of its own",
}
LEVEL_METRIC_PARTS = {
    "no_scores": "The scores, leaving one weight per question",
    "no_softmax": "The softmax loss, and the adversary with it",
    "no_neighbors": "The neighbours' loss",
    "no_ramps": "The ramps",
    "no_blocks": "The penalty by question",
    "no_adversary": "The adversary",
}


def bayes_metric_table(reference: Reference) -> str:
    """Tabulate each change in log loss and accuracy, on the surveys and on the other sets."""
    ablated, whole = reference["bayes_metric_ablation"].scores, reference["bayes_metric"].scores
    whole = whole[(whole["method"] == BAYES_METRIC) & whole["seed"].isin(ablated["seed"])]
    board = Board(pd.concat([whole, ablated[ablated["method"].isin(BAYES_METRIC_PARTS)]]))
    benchmark_sets, rows = board.datasets[:N_BENCHMARK_SETS], []
    for method, part in BAYES_METRIC_PARTS.items():
        row = [part]
        for sets in (board.without(benchmark_sets), board.on(benchmark_sets)):
            accuracy = sets.percent("accuracy")
            points = accuracy[method] - accuracy[BAYES_METRIC]
            row += [f"{sets.ratio(method, BAYES_METRIC) - 1:+z.1%}", f"{points:+z.1f}"]
        rows.append(row)
    header = ["Surveys: log loss", "Accuracy", "Other sets: log loss", "Accuracy"]
    return table(["BayesMetric", *header], rows)


def level_metric_table(reference: Reference) -> str:
    """Tabulate each change in accuracy and in certified accuracy."""
    whole = _percentages(reference["leaderboard"], method="level_metric")
    datasets, rows = datasets_of(reference["leaderboard"]), []
    for method, part in LEVEL_METRIC_PARTS.items():
        change = _percentages(reference["ablation"], method=method) - whole
        columns = [
            change["accuracy"].loc[datasets[:N_DESIGN_SETS]],
            change["accuracy"].loc[datasets[N_DESIGN_SETS:]],
            change["accuracy"],
            change["certified"],
        ]
        rows.append([part, *map(_mean_over_seeds, columns)])
    header = ["Accuracy: nine design sets", "Eight held out", "All 17", "Certified: all 17"]
    return table(["Without", *header], rows)


def gain_of_level_adversary(reference: Reference, score: str) -> str:
    """Give what MLadv gains from `adversary="levels"`, on the sets where that was run."""
    by_levels = _percentages(reference["ablation"], method="mladv_levels")
    by_columns = _percentages(reference["leaderboard"], method="mladv", encoding="bin")
    return _mean_over_seeds((by_levels - by_columns)[score].dropna())


def _percentages(study: Study, **labels: object) -> pd.DataFrame:
    """Give the accuracy and the certified accuracy for one change, by data set and seed."""
    split = ["dataset", "seed"]
    certified = rows_of(study.measures, measure="certified_accuracy", step=1, **labels)
    columns = {
        "accuracy": rows_of(study.scores, **labels).set_index(split)["accuracy"],
        "certified": certified.set_index(split)["value"],
    }
    return 100 * pd.DataFrame(columns)


def _mean_over_seeds(changes: pd.Series) -> str:
    return with_error(changes.groupby("seed").mean())

"""BayesMetric against the goals of its design, and against itself with a part taken out."""

from dataclasses import dataclass
from statistics import geometric_mean

import numpy as np
import pandas as pd

from generate.evidence import Reference, goals_table, less, table

OURS, LOGISTIC, CATBOOST = "bayes_metric", "logistic_regression", "catboost"
SCORES = ["log_loss", "accuracy", "roc_auc"]
N_OLDER_SETS = 17  # the study lists them first
PARTS = {
    "no_bump": "Without the bump, leaving the trend",
    "no_steps": "Without steps",
    "no_factors": "Without factors",
    "no_relevance": "With one relevance for all questions",
    "no_order": "Without the classes' order",
    "no_calibration": "Without the temperature",
    "soft_vote": "With the soft vote in place of its own",
}


@dataclass(frozen=True)
class Means:
    """Over the seeds, with a row for each data set and a column for each score and method."""

    frame: pd.DataFrame

    @classmethod
    def of(cls, scores: pd.DataFrame) -> "Means":
        assert scores[SCORES].notna().all(axis=None)
        means = scores.groupby(["dataset", "method"], sort=False)[SCORES].mean()
        return cls(means.unstack().loc[scores["dataset"].unique()])

    @property
    def older(self) -> "Means":
        return Means(self.frame[:N_OLDER_SETS])

    @property
    def surveys(self) -> "Means":
        return Means(self.frame[N_OLDER_SETS:])

    def ratios(self, method: str = OURS, against: str = LOGISTIC) -> pd.Series:
        return self.frame["log_loss"][method] / self.frame["log_loss"][against]

    def ratio(self, method: str = OURS, against: str = LOGISTIC) -> float:
        return geometric_mean(self.ratios(method, against))

    def percent(self, score: str, method: str = OURS) -> float:
        return float(100 * self.frame[score][method].mean())

    @property
    def behind_the_better(self) -> pd.Series:
        return np.maximum(self.ratios(), self.ratios(against=CATBOOST))


def main_means(reference: Reference) -> Means:
    return Means.of(reference["bayes_metric"].scores)


def released_accuracy(reference: Reference) -> float:
    return Means.of(reference["bayes_metric_level"].scores).percent("accuracy", "level_metric")


def at_sizes(reference: Reference) -> dict[str, Means]:
    by_size = reference["bayes_metric_sizes"].scores.groupby("variant", sort=False)
    return {f"{int(size):,}": Means.of(scores) for size, scores in by_size}


def targets(reference: Reference) -> str:
    means, released = main_means(reference), released_accuracy(reference)
    surveys, behind = means.surveys, means.behind_the_better
    title_of = reference["bayes_metric"].dataset_title
    rows = [
        (
            "3% less log loss than logistic regression on the surveys",
            less(surveys.ratio()),
            surveys.ratio() <= 0.97,
        )
    ]
    for score, title in (("roc_auc", "AUC"), ("accuracy", "accuracy")):
        ours, *rivals = (surveys.percent(score, method) for method in (OURS, LOGISTIC, CATBOOST))
        found = f"{ours:.2f}, against {rivals[0]:.2f} and {rivals[1]:.2f}"
        rows.append((f"Higher mean {title} there than both rivals", found, ours > max(rivals)))
    worst = f"{behind.max() - 1:.1%} behind, on {title_of(behind.idxmax())}"
    rows.append(("On no set over 6% behind the better rival", worst, behind.max() <= 1.06))
    ours = means.older.percent("accuracy")
    found = f"{ours:.1f}, against {released:.1f}"
    rows.append(("On the older sets, at least LevelMetric's accuracy", found, ours >= released))
    for size, sets in at_sizes(reference).items():
        goal = f"No worse than logistic regression at {size} rows"
        found = f"{less(sets.ratio())} log loss, on {len(sets.frame)} surveys"
        rows.append((goal, found, sets.ratio() <= 1))
    return goals_table(rows)


def ablation(reference: Reference) -> str:
    """Against the whole method, on the same splits."""
    without, whole = reference["bayes_metric_ablation"].scores, reference["bayes_metric"].scores
    whole = whole[(whole["method"] == OURS) & whole["seed"].isin(without["seed"])]
    means, rows = Means.of(pd.concat([whole, without])), []
    for method, part in PARTS.items():
        row = [part]
        for sets in (means.surveys, means.older):
            points = sets.percent("accuracy", method) - sets.percent("accuracy")
            row += [f"{sets.ratio(method, OURS) - 1:+z.1%}", f"{points:+z.1f}"]
        rows.append(row)
    header = ["Surveys: log loss", "Accuracy", "Older sets: log loss", "Accuracy"]
    return table(["BayesMetric", *header], rows)

"""BayesMetric against the goals of its design, and against itself with a part taken out."""

import numpy as np
import pandas as pd

from generate.evidence import Reference, goals_table, less, table
from generate.leaderboard import CATBOOST, LOGISTIC, OURS, Board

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


def surveys_and_older(jobs: pd.DataFrame) -> tuple[Board, Board]:
    board = Board(jobs)
    older = board.datasets[:N_OLDER_SETS]
    return board.without(older), board.on(older)


def targets(reference: Reference) -> str:
    study = reference["bayes_metric"]
    every, (surveys, older) = Board(study.scores), surveys_and_older(study.scores)
    rows = [
        (
            "3% less log loss than logistic regression on the surveys",
            less(surveys.ratio()),
            surveys.ratio() <= 0.97,
        )
    ]
    for score, title in (("roc_auc", "AUC"), ("accuracy", "accuracy")):
        ours, *rivals = surveys.percent(score)[[OURS, LOGISTIC, CATBOOST]]
        found = f"{ours:.2f}, against {rivals[0]:.2f} and {rivals[1]:.2f}"
        rows.append((f"Higher mean {title} there than both rivals", found, ours > max(rivals)))
    behind = np.maximum(every.ratios(), every.ratios(against=CATBOOST))
    worst = f"{behind.max() - 1:.1%} behind, on {study.dataset_title(behind.idxmax())}"
    rows.append(("On no set over 6% behind the better rival", worst, behind.max() <= 1.06))
    ours = older.percent("accuracy")[OURS]
    released = Board(reference["bayes_metric_level"].scores).percent("accuracy")["level_metric"]
    found = f"{ours:.1f}, against {released:.1f}"
    rows.append(("On the older sets, at least LevelMetric's accuracy", found, ours >= released))
    for size, jobs in reference["bayes_metric_sizes"].scores.groupby("variant", sort=False):
        sets, goal = Board(jobs), f"No worse than logistic regression at {int(size):,} rows"
        found = f"{less(sets.ratio())} log loss, on {len(sets.datasets)} surveys"
        rows.append((goal, found, sets.ratio() <= 1))
    return goals_table(rows)


def ablation(reference: Reference) -> str:
    """Against the whole method, on the same splits."""
    without, whole = reference["bayes_metric_ablation"].scores, reference["bayes_metric"].scores
    whole = whole[(whole["method"] == OURS) & whole["seed"].isin(without["seed"])]
    boards, rows = surveys_and_older(pd.concat([whole, without])), []
    for method, part in PARTS.items():
        row = [part]
        for sets in boards:
            accuracy = sets.percent("accuracy")
            points = accuracy[method] - accuracy[OURS]
            row += [f"{sets.ratio(method, OURS) - 1:+z.1%}", f"{points:+z.1f}"]
        rows.append(row)
    header = ["Surveys: log loss", "Accuracy", "Older sets: log loss", "Accuracy"]
    return table(["BayesMetric", *header], rows)

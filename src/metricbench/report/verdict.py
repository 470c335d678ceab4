"""Who won and how sure that is, in plain words and as tables."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from metricbench.report.statistics import LEVEL, against_the_best
from metricbench.report.study import Study
from metricbench.report.tables import Cell, Table
from metricbench.study.store.standings import by_split
from metricbench.tuning.scores import SCORES

BASELINES = {
    "euclidean": "plain Euclidean distance",
    "majority": "always guessing the largest class",
    "mean": "guessing the mean",
}
SHARES = {"none": "answers'"}
FEWEST_SPLITS = 3


@dataclass(frozen=True)
class Verdict:
    dataset: str
    title: str
    winner: tuple[str, str] | None
    text: str
    table: Table | None
    standing: pd.DataFrame
    """From `against_the_best`."""
    test_share: float
    n_splits: int


def verdicts(study: Study) -> Iterator[Verdict]:
    for (dataset, variant), jobs in study.scores.groupby(["dataset", "variant"], sort=False):
        title = study.data_title(dataset, variant)
        if jobs[study.score_name].isna().all():
            text = "No method gave a result."
            yield Verdict(dataset, title, None, text, None, pd.DataFrame(), np.nan, 0)
            continue
        scores = by_split(jobs, study.score_name)
        test_share = (
            jobs["n_test"] / jobs[["n_train", "n_validation", "n_test"]].sum(axis=1)
        ).mean()
        standing = against_the_best(scores, study.score.sign, test_share)
        text = _in_words(study, standing, len(scores))
        if study.tests_single_groups(dataset):
            text += (
                f" There are only {study.few_groups(dataset)} groups, so each split tested one of "
                "them, and a seed that repeated a split was not counted."
            )
        lacking = [name for name in scores if scores[name].isna().any()]
        if any(name[0] in study.without_predictions for name in lacking):
            text += " Some stored results lack this score, and are left out."
            lacking = [name for name in lacking if name[0] not in study.without_predictions]
        unable = [name for name in lacking if name[0] in study.without_probabilities]
        if failed := [study.method_title(*name) for name in lacking if name not in unable]:
            text += f" {listed(failed)} gave no result on some splits."
        if unable := [study.method_title(*name) for name in unable]:
            text += f" {listed(unable)} gave no probabilities to score."
        yield Verdict(
            dataset,
            title,
            standing.index[0],
            text,
            _table(study, title, standing),
            standing,
            test_share,
            len(scores),
        )


def _in_words(study: Study, standing: pd.DataFrame, n_splits: int) -> str:
    score, others = study.score, standing.iloc[1:]
    percent, points = ("%", " points") if score.percent else ("", "")
    name = study.method_title(*standing.index[0])
    mean = study.number(standing["mean"].iloc[0]) + percent
    if others.empty:
        return f"The {score.title} of {name} was {mean}."
    sentences = [
        f"{name} had the {'highest' if score.sign > 0 else 'lowest'} {score.title}, {mean}."
    ]
    if (others["behind"] < 0).any():
        sentences[0] = f"Of the methods that finished every split, {sentences[0]}"
        others = others[others["behind"] >= 0]
    close = [study.method_title(*column) for column in others.index[~(others["p"] < LEVEL)]]
    too_few = n_splits < FEWEST_SPLITS
    if too_few:
        sentences.append("It takes more seeds to show whether that is chance.")
    elif len(close) == len(others) > 1:
        sentences.append("None of the others can be told apart from it.")
    elif close:
        sentences.append(f"{listed(close)} cannot be told apart from it.")
    elif len(others) == len(standing) - 1:
        sentences.append("It is reliably ahead of every other method that was tried.")
    for method, words in BASELINES.items():
        if method in others.index.get_level_values(0) and method != standing.index[0][0]:
            if (
                method == "majority"
                and score.name in SCORES
                and "probabilities" in SCORES[score.name].needs
            ):
                words = f"guessing by the {SHARES.get(study.record.outcome, 'class')} shares"
            row = others.loc[method].iloc[0]
            interval = (
                f" (interval {interval_of(study, row)})"
                if row["half_width"] >= 0 and not too_few
                else ""
            )
            sentences.append(
                f"It leads {words} by {study.number(row['behind'])}{points}{interval}."
            )
    return " ".join(sentences)


def interval_of(study: Study, row: pd.Series) -> str:
    """Write a row's interval, with digits enough to show on which side of 0 each end is."""
    if np.isnan(row["half_width"]):
        return ""
    ends = [row["behind"] + side * row["half_width"] for side in (-1, 1)]
    for more_digits in range(6):
        shown = [study.score.number(end, more_digits) for end in ends]
        if all(map(float, shown)):
            break
    return " to ".join(shown).replace("-", "−")


def _table(study: Study, title: str, standing: pd.DataFrame) -> Table:
    rows = []
    for place, (column, row) in enumerate(standing.iterrows()):
        cells = [study.method_title(*column), study.number(row["mean"]), "", "", "", ""]
        if place:
            cells[2] = study.number(row["behind"])
        if not np.isnan(row["p"]):
            cells[3:] = (
                interval_of(study, row),
                p_text(row["p"]),
                "yes" if row["p"] < LEVEL else "no",
            )
        rows.append([Cell(text, best=not place) for text in cells])
    header = ["Method", "Mean", "Behind", "Interval", "p", "Told apart"]
    return Table(
        f"{title}: {study.score_label[0].lower()}{study.score_label[1:]}, against the best.",
        header,
        rows,
        kind="standings",
    )


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def listed(names: list[str]) -> str:
    between = "; " if any(", " in name for name in names) else ", "
    return " and ".join(filter(None, [between.join(names[:-1]), names[-1]]))

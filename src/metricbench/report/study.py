"""A finished study, as its scores and measures files describe it."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from metricbench import storage
from metricbench.study.score_names import SCORES, Score
from metricbench.study.spec import ANY_ENCODING, TUNED_ENCODING

CELL = ["dataset", "variant", "method", "encoding"]


@dataclass(frozen=True)
class Study:
    scores: pd.DataFrame
    measures: pd.DataFrame
    about: dict[str, Any]
    """The config, the titles and notes of data sets and methods, and what the variants sweep."""
    versions: dict[str, list[str]]

    @property
    def config(self) -> dict[str, Any]:
        return self.about["config"]

    @property
    def score_name(self) -> str:
        return self.config["score"]

    @property
    def score(self) -> Score:
        return SCORES[self.score_name]

    @property
    def score_label(self) -> str:
        unit = " (%)" if self.score.percent else " (lower is better)" * (self.score.sign < 0)
        return f"Test {self.score.title}{unit}"

    def number(self, value: float, score: str | None = None) -> str:
        if math.isnan(value):
            return "–"
        return (
            f"{100 * value:z.1f}" if SCORES[score or self.score_name].percent else f"{value:z.3f}"
        )

    def dataset(self, name: str) -> dict[str, Any]:
        return next(entry for entry in self.about["datasets"] if entry["name"] == name)

    def dataset_title(self, name: str) -> str:
        return self.dataset(name)["title"]

    def data_title(self, dataset: str, variant: str) -> str:
        return ", ".join(filter(None, [self.dataset_title(dataset), variant]))

    def method_title(self, name: str, encoding: str = ANY_ENCODING) -> str:
        title = next(entry["title"] for entry in self.about["methods"] if entry["name"] == name)
        alone = encoding == TUNED_ENCODING and self.config["encodings"] == [encoding]
        return title if alone or encoding == ANY_ENCODING else f"{title} ({encoding})"

    def columns(self, cells: pd.DataFrame) -> list[tuple[str, str]]:
        """The methods and encodings among `cells`, in the config's order."""
        order = [entry["name"] for entry in self.about["methods"]]
        found = dict.fromkeys(zip(cells["method"], cells["encoding"], strict=True))
        return sorted(found, key=lambda column: order.index(column[0]))

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Per cell: the score's mean and sample sd over the seeds that worked, and their counts."""
        scores = self.scores.groupby(CELL, sort=False)[self.score_name]
        summary = scores.agg(mean="mean", sd="std", n_ok="count", n_failed="size").reset_index()
        return summary.assign(n_failed=summary["n_failed"] - summary["n_ok"], score=self.score_name)


def load_study(folder: Path) -> Study:
    scores, about = storage.read(folder / "scores.parquet", "scores")
    measures = storage.read(folder / "measures.parquet", "measures")[0]
    return Study(scores.to_pandas(), measures.to_pandas(), about["study"], about["versions"])

"""A finished study, as its scores and measures files describe it."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from metricbench._utils.imports import name_in
from metricbench.learners.registry import GUESSES
from metricbench.models.model_file import load_model
from metricbench.report.score_titles import IN_UNITS, ShownScore
from metricbench.study.final.findings import findings
from metricbench.study.planning.measures import MEASURE_NAMES
from metricbench.study.planning.spec import ANY_ENCODING, LABELS
from metricbench.study.store.folder import StudyFolder
from metricbench.study.store.predictions import Tested
from metricbench.study.store.published import results_folder
from metricbench.study.store.record import ConfigRecord, DatasetRecord, StudyRecord, keys_of
from metricbench.study.store.results import StoredStudy
from metricbench.study.store.standings import without_repeats
from metricbench.tuning.defaults import LOSSES
from metricbench.tuning.scores import SCORES
from metricbench.tuning.spec import RAW, TUNED_ENCODING

if TYPE_CHECKING:
    from metricbench.report.characteristics import RowsSummary

CELL = ["dataset", "variant", "method", "encoding"]
NOISES = ("ambiguity", "slips", "label_noise")
# The built-in measures that give one number for a job.
SINGLE_MEASURES = ("certified_at_1", "hidden_log_loss", "ari", "precision_at_1", "map_at_r", "nmi")


@dataclass(frozen=True)
class Study:
    scores: pd.DataFrame
    measures: pd.DataFrame
    record: StudyRecord
    versions: dict[str, list[str]]
    stored: StoredStudy | None = None
    """The stored study, which has the predictions. A partial report does without."""
    ranked_by: str | None = None
    """The score to rank by. By default, the one that the study was tuned for."""
    shown_models: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    """The headers that `models` gives in place of the stored ones, by data set."""
    rows: dict[str, "RowsSummary"] = field(default_factory=dict)
    """What a report may say of the rows of each of the user's files."""

    @property
    def config(self) -> ConfigRecord:
        return self.record.config

    @property
    def score_name(self) -> str:
        return self.ranked_by or self.config.score

    @property
    def guess(self) -> tuple[str, str]:
        """The method that reads no answer, and its encoding."""
        return GUESSES[self.record.outcome], ANY_ENCODING

    @property
    def is_relative(self) -> bool:
        """Whether the data sets' scores are in different units, so that only ratios compare."""
        datasets = self.record.datasets
        has_units = self.score_name in IN_UNITS and not any(one.class_names for one in datasets)
        return has_units and len(datasets) > 1

    @property
    def label_across(self) -> str:
        """The label of a mean over the data sets."""
        if self.is_relative:
            return f"Test {self.score.title} as a multiple of the best"
        return self.score_label

    def across(self, scores: pd.DataFrame) -> pd.DataFrame:
        """Put the splits (rows) of the methods (columns) on a scale that data sets share."""
        if not self.is_relative:
            return scores
        best = scores.groupby(level="dataset").transform("mean").min(axis=1)
        return scores.div(best.mask(best == 0, 1), axis=0)

    @property
    def score_names(self) -> list[str]:
        return list(dict.fromkeys([*SCORES, *(entry.name for entry in self.config.scores)]))

    def without_repeats(self) -> "Study":
        """Keep one seed's results for each split, so that no split counts twice."""
        scores = without_repeats(self.scores)
        if len(scores) == len(self.scores):
            return self
        return replace(self, scores=scores, measures=self.measures.merge(scores[list(LABELS)]))

    def few_groups(self, dataset: str) -> int:
        """Count a data set's groups if tuning left them out one at a time, and otherwise give 0."""
        counts = self.scores.loc[self.scores["dataset"] == dataset, "few_groups"].dropna()
        return int(counts.max()) if len(counts) else 0

    def tests_single_groups(self, dataset: str) -> bool:
        """Say whether each of a data set's splits tested one whole group."""
        is_drawn_otherwise = self.split_of(dataset).keys() & {"train", "train_per_class", "column"}
        return bool(self.few_groups(dataset)) and not is_drawn_otherwise

    def shown(self, name: str) -> ShownScore:
        entries = [one for one in self.config.scores if one.name == name]
        return ShownScore(name, bool(entries) and entries[0].lower_is_better)

    @property
    def tuned_for(self) -> ShownScore:
        return self.shown(self.config.score)

    @property
    def vote_score(self) -> ShownScore:
        """The score by which a soft vote was chosen."""
        return self.shown(LOSSES[self.record.outcome])

    @property
    def score(self) -> ShownScore:
        return self.shown(self.score_name)

    @property
    def score_label(self) -> str:
        if self.score.sign < 0:
            return f"Test {self.score.title} (lower is better)"
        return f"Test {self.score.title} (%)" if self.score.percent else f"Test {self.score.title}"

    def number(self, value: float, score: str | None = None) -> str:
        return ShownScore(score or self.score_name).number(value)

    def dataset(self, name: str) -> DatasetRecord:
        return self.record.dataset(name)

    def dataset_title(self, name: str) -> str:
        return self.dataset(name).title

    def noise_note(self, dataset: str) -> str:
        """Say so if a data set's entry adds noise to it. A variant's noise shows in its name."""
        entries = (keys for keys in map(keys_of, self.config.datasets) if keys["name"] == dataset)
        shares = [f"{key}: {keys[key]:g}" for keys in entries for key in NOISES if keys.get(key)]
        if not shares:
            return ""
        return (
            f"The study added noise to {self.dataset_title(dataset)} ({', '.join(shares)}), so "
            "these scores are not those of the data as they are."
        )

    def data_title(self, dataset: str, variant: str) -> str:
        return ", ".join(filter(None, [self.dataset_title(dataset), variant]))

    def method_title(self, name: str, encoding: str = ANY_ENCODING) -> str:
        title = next(method.title for method in self.record.methods if method.name == name)
        alone = encoding == TUNED_ENCODING and self.config.encodings == [encoding]
        return title if alone or encoding == ANY_ENCODING else f"{title} ({encoding})"

    def columns(self, cells: pd.DataFrame) -> list[tuple[str, str]]:
        """List the methods and encodings among `cells`, in the config's order."""
        order = [method.name for method in self.record.methods]
        found = dict.fromkeys(zip(cells["method"], cells["encoding"], strict=True))
        return sorted(found, key=lambda column: order.index(column[0]))

    def split_of(self, dataset: str) -> dict[str, Any]:
        """Give the keys of a data set's split, or none if the list of jobs has not been kept."""
        jobs = self.stored.jobs if self.stored else []
        return next((job["split"] for job in jobs if job["dataset"] == dataset), {})

    def models(self, dataset: str) -> dict[str, dict[str, Any]]:
        """Give the headers of a data set's saved models by their file names, the distance first."""
        if dataset in self.shown_models:
            return self.shown_models[dataset]
        headers = self.stored.models(dataset) if self.stored else {}
        if self.stored and headers and "effects" not in (first := next(iter(headers.values()))):
            # Formats 1 and 2 stored none, so they are computed from the last model, the best.
            name, last = list(headers.items())[-1]
            (path,) = (one for one in self.stored.folder.models(dataset) if one.name == name)
            first["effects"] = findings(load_model(path)[0], last["study_encoding"])
        return headers

    def settings_tried(self, dataset: str) -> dict[str, dict[str, list[Any]]]:
        """Give the values that the trials had of each setting, and of the encoding, by method."""
        if not self.stored or not self.stored.folder.collected("trials").exists():
            return {}
        trials = self.stored.long_table("trials")
        trials = trials.loc[trials["dataset"] == dataset, ["method", "settings", "chosen_encoding"]]
        found: dict[str, dict[str, list[Any]]] = {}
        for method, settings, encoding in trials.dropna().drop_duplicates().to_numpy():
            for name, value in (json.loads(settings) | {"the encoding": encoding}).items():
                if value not in (values := found.setdefault(method, {}).setdefault(name, [])):
                    values.append(value)
        return found

    def tested(self, dataset: str, column: tuple[str, str]) -> Tested | None:
        labels = {"dataset": dataset, "method": column[0], "encoding": column[1]}
        return self.stored.tested(**labels) if self.stored else None

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Each cell's mean score and sample sd over the seeds that worked, and their counts."""
        scores = self.scores.groupby(CELL, sort=False)[self.score_name]
        summary = scores.agg(mean="mean", sd="std", n_ok="count", n_failed="size").reset_index()
        unscored = summary["method"].isin(self.without_predictions)
        n_failed = (summary["n_failed"] - summary["n_ok"]).mask(unscored, 0)
        return summary.assign(n_failed=n_failed, score=self.score_name)

    @cached_property
    def without_predictions(self) -> set[str]:
        """The joined methods that worked, but left nothing to compute this score from."""
        joined = {method.name for method in self.record.methods if method.baseline}
        worked = self.scores[self.scores["status"] == "ok"].groupby("method")[self.score_name]
        return {name for name, count in worked.count().items() if name in joined and not count}

    @cached_property
    def single_measures(self) -> pd.DataFrame:
        """The one-number measures, built in or the user's, with a row for each of `scores`."""
        own_measures = [name_in(path) for path in self.config.measures if path not in MEASURE_NAMES]
        names = self.measures["measure"].str.split("/").str[0]
        found = self.measures[names.isin([*SINGLE_MEASURES, *own_measures])]
        wide = found.pivot_table("value", list(LABELS), "measure", sort=False)
        return wide.reindex(pd.MultiIndex.from_frame(self.scores[list(LABELS)])).set_axis(
            self.scores.index
        )

    @cached_property
    def without_probabilities(self) -> dict[str, str]:
        """The methods that worked and still lack some scores, each with the reason."""
        jobs = self.scores[(self.scores["status"] == "ok") & (self.scores["reason"] != "")]
        return dict(zip(jobs["method"], jobs["reason"], strict=True))


def in_encoding(rows: pd.DataFrame, encoding: str) -> pd.DataFrame:
    """Select the results for one encoding.

    Where the encoding made no difference, the one result stands for it.
    """
    return rows[rows["encoding"].isin([encoding, ANY_ENCODING])].assign(encoding=encoding)


def in_each_encoding(rows: pd.DataFrame) -> pd.DataFrame:
    """Give each method's results for each encoding that it was run in, on whichever data set."""
    parts = []
    for _, results in rows.groupby("method", sort=False):
        encodings = [
            name for name in results["encoding"].unique() if name not in (ANY_ENCODING, RAW)
        ]
        parts += [in_encoding(results, name) for name in encodings or [ANY_ENCODING]]
        parts.append(results[results["encoding"] == RAW])
    return pd.concat(parts).sort_index(kind="stable").reset_index(drop=True)


def load_study(folder: Path) -> Study:
    stored = StoredStudy(StudyFolder(results_folder(folder)))
    measures = stored.long_table("measures")
    return Study(stored.scores, measures, stored.record, stored.versions, stored).without_repeats()

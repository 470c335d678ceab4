"""Checks, made before any fit, that stored results can be compared with a study's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from metricbench._utils.files import sha256_of
from metricbench.data.catalogue.entries import catalogue
from metricbench.data.outcome_kinds import OutcomeKind
from metricbench.data.schema import ReadOptions, as_list
from metricbench.errors import InputError, unknown
from metricbench.study.planning.config import Config, DatasetEntry, Variant, parse_config
from metricbench.study.planning.measures import MEASURE_NAMES
from metricbench.study.planning.recipes import NO_VARIANT, split_of
from metricbench.study.store.folder import StudyFolder
from metricbench.study.store.published import published_names, results_folder
from metricbench.study.store.record import Entry, StudyRecord, keys_of, read_record
from metricbench.tuning.choices import usual_vote

NOT_INHERITED = ("name", "methods", "baselines", "rivals", "control")


@dataclass(frozen=True)
class Baseline:
    given: str
    """The baseline's name or folder, as the config gives it."""

    @cached_property
    def folder(self) -> StudyFolder:
        folder = StudyFolder(results_folder(self.given))
        if not (scores := folder.collected("scores")).exists():
            hint = unknown("published study", self.given, published_names())
            raise InputError(f"baselines: there is no {scores}; {hint}")
        return folder

    @cached_property
    def study(self) -> StudyRecord:
        return read_record(self.folder)

    @property
    def cells(self) -> set[tuple[str, ...]]:
        """Each data set, variant and method that has stored jobs."""
        from metricbench._utils import parquet  # only now, since it imports pyarrow

        labels = ["dataset", "variant", "method"]
        jobs = parquet.read(self.folder.collected("scores"), "scores", labels)[0]
        return {tuple(job[label] for label in labels) for job in jobs.to_pylist()}

    def check(self, config: Config) -> None:
        """Refuse a config whose results could not be compared with the baseline's.

        The study may have fewer data sets, variants and seeds. All else must be the same.
        """
        if self.folder.path.resolve() == StudyFolder.named(config.name).path.resolve():
            raise InputError(
                f"baselines: {self.given} is this study's own folder; rename the study"
            )
        stored = parse_config(self.study.config.as_json())
        for what, here, there in self._comparisons(config, stored):
            if here != there:
                raise InputError(
                    f"baselines: {self.given} cannot be joined: {what} is {there} there, and "
                    f"{here} here"
                )

    def _comparisons(self, config: Config, stored: Config) -> Iterator[tuple[str, Any, Any]]:
        yield from _differences("", *(_protocol(one, config.outcome) for one in (config, stored)))
        if not set(config.seeds) <= set(stored.seeds):
            yield "seeds", config.seeds, stored.seeds
        datasets = {dataset.name: dataset for dataset in stored.datasets}
        variants = {variant.name: variant for variant in stored.variants or [NO_VARIANT]}
        if not {one.name for one in config.variants or [NO_VARIANT]} <= set(variants):
            here, there = ([one.name for one in side.variants] for side in (config, stored))
            yield "variants", here, there
        described = {one.name: one for one in self.study.datasets if one.table is not None}
        for dataset in config.datasets:
            if dataset.name not in described:
                yield f"the data set {dataset.name!r}", "present", "absent"
            for variant in config.variants or [NO_VARIANT]:
                theirs = _data(datasets[dataset.name], variants[variant.name])
                yield from _differences(f" of {dataset.name!r}", _data(dataset, variant), theirs)
            if checksum := _checksum(dataset):
                what = f"the checksum of the data of {dataset.name!r}"
                yield what, checksum[:12], described[dataset.name].sha256[:12]


def config_with_baselines(values: Mapping[str, Any]) -> Config:
    """Parse a config, and check it against each of its baselines.

    The first baseline fills in the keys that are left out.
    """
    names = as_list(values.get("baselines") or [])
    if names and isinstance(names[0], str):
        stored = Baseline(names[0]).study.config.as_json()
        # Only the score that it was tuned for needs its author's code here.
        measures = [name for name in stored["measures"] if name in MEASURE_NAMES]
        scores = [one for one in stored.get("scores", []) if one["name"] == stored["score"]]
        # A stored variant's limit on methods is about the baseline's own.
        stored["variants"] = [
            {key: value for key, value in keys_of(variant).items() if key != "methods"}
            for variant in stored["variants"]
        ]
        inherited = {key: stored[key] for key in stored if key not in NOT_INHERITED}
        values = {**inherited, "scores": scores, "measures": measures, **values}
        for key in ("datasets", "variants"):
            if isinstance(entries := values[key], list):
                values[key] = [_filled_in(entry, stored[key]) for entry in entries]
    config = parse_config(values)
    baselines = list(map(Baseline, config.baselines))
    for baseline in baselines:
        baseline.check(config)
    if config.rivals:
        _check_rivals(config, baselines)
    return config


def _filled_in(entry: Any, stored: list[Entry]) -> Any:
    """Give an entry the keys that it lacks, from the stored entry of the same name."""
    given = entry if isinstance(entry, dict) else {"name": entry}
    same = [keys for keys in map(keys_of, stored) if keys["name"] == str(given.get("name"))]
    return same[0] | given if same else entry


def _check_rivals(config: Config, baselines: list[Baseline]) -> None:
    """Refuse a rival that is not stored, or that has no results for one of the variants."""
    known = [method.name for baseline in baselines for method in baseline.study.methods]
    stored = set().union(*(baseline.cells for baseline in baselines))
    for rival in config.rivals:
        if rival not in known:
            raise InputError(f"rivals: {unknown('stored method', rival, known)}")
        for variant in config.variants or [NO_VARIANT]:
            if not any((one.name, variant.name, rival) in stored for one in config.datasets):
                within = f" under the variant {variant.name!r}" if variant.name else ""
                raise InputError(f"rivals: {rival!r} has no results on these data sets{within}")


def _differences(
    whose: str, ours: dict[str, Any], theirs: dict[str, Any]
) -> Iterator[tuple[str, Any, Any]]:
    for key in ours | theirs:
        yield f"{key}{whose}", ours.get(key, "not set"), theirs.get(key, "not set")


def _protocol(config: Config, outcome: OutcomeKind) -> dict[str, Any]:
    return {
        "score": config.own_score.model_dump() if config.own_score else config.score,
        "trials": config.trials,
        "vote": config.vote or usual_vote(config.scorer, outcome),
        "racing": config.racing,
        "ties": config.ties,
        "neighbors": sorted(config.neighbors),
    }


def _data(dataset: DatasetEntry, variant: Variant) -> dict[str, Any]:
    """Give the keys that decide the rows and their split.

    The checksum stands for the file and its reading.
    """
    unimportant = {
        "name",
        "file",
        "base",
        "datasets",
        "methods",
        "event",
        *ReadOptions.model_fields,
    }
    found: dict[str, Any] = {}
    for entry in (dataset, variant):
        found |= entry.model_dump(mode="json", exclude_defaults=True, exclude=unimportant)
    split = split_of(dataset, variant).model_dump(exclude_defaults=True)
    return {key: value for key, value in found.items() if value} | {
        "split": split,
        "base": dataset.origin,
    }


def _checksum(dataset: DatasetEntry) -> str | None:
    if dataset.file:
        return sha256_of(Path(dataset.file).expanduser())
    return None if dataset.openml else catalogue()[dataset.origin].recipe.source.sha256

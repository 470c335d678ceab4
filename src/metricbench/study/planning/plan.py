"""A study's plan: a config's tables and jobs. Snakemake makes it again on every cluster node.

Each file's name ends in a digest of all that decides its content. So a file that exists is up to
date, whatever its time stamp, and an edit to the config or the code runs just the jobs it affects.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from metricbench._utils.imports import allow_local_modules
from metricbench.data.outcome_kinds import check_serves
from metricbench.data.schema import ColumnEntry
from metricbench.errors import InputError
from metricbench.learners.method import Method
from metricbench.learners.registry import METHODS, method_at
from metricbench.study.planning.config import Config, DatasetEntry, MethodEntry, Variant
from metricbench.study.planning.digests import source_digest
from metricbench.study.planning.measures import MEASURE_NAMES, functions_for
from metricbench.study.planning.recipes import (
    NO_VARIANT,
    PlannedTable,
    ambiguity_of,
    plan_table,
    split_of,
)
from metricbench.study.planning.spec import ANY_ENCODING, Job
from metricbench.tuning.choices import tuning_of
from metricbench.tuning.spec import RAW, TUNED_ENCODING


@dataclass(frozen=True)
class Plan:
    config: Config
    tables: dict[str, PlannedTable]
    jobs: dict[str, Job]
    methods: dict[str, Method]
    """The methods as they are for the study's outcome, by their names in the config."""

    def storable(self, distances: bool) -> list[str]:
        """Name the distances, or else the classifiers, that a model's file can hold."""
        return [n for n, m in self.methods.items() if m.stored_as and m.is_distance == distances]

    @property
    def models(self) -> dict[str, str]:
        """The data sets that end in a model, with their tables: the user's own, if not altered."""
        own_files = {
            entry.name for entry in self.config.datasets if entry.file and not entry.is_altered
        }
        distances = self.storable(distances=True)
        return {
            job.dataset: job.table
            for job in self.jobs.values()
            if job.dataset in own_files and job.method in distances and not self.config.variants
        }


def make_plan(config: Config) -> Plan:
    allow_local_modules()
    methods, tables = _fitting_methods(config), {}
    jobs: dict[str, Job] = {}
    for dataset, variant in product(config.datasets, config.variants or [NO_VARIANT]):
        if not variant.applies_to(dataset):
            continue
        without_folds = _without_other_folds(dataset, variant, config.variants)
        table = plan_table(without_folds, variant, config.outcome)
        if "order" in config.scorer.needs and table.unordered_classes:
            raise InputError(
                f"score: {config.score} needs ordered classes, which {dataset.name!r} lacks"
            )
        for entry in config.methods:
            if entry.runs_on(dataset, variant):
                tables[table.name] = table
                jobs |= {job.name: job for job in _jobs(config, dataset, variant, entry, table)}
    if not jobs:
        raise InputError("the limits on methods and variants leave no job to run")
    _check_none_is_left_out(config, {job.method for job in jobs.values()})
    return Plan(config, tables, jobs, methods)


def _check_none_is_left_out(config: Config, planned: set[str]) -> None:
    """Refuse variants that take all of a method's jobs, since the report would lack a rival."""
    for entry in config.methods:
        would_run = any(entry.runs_on(dataset, NO_VARIANT) for dataset in config.datasets)
        if would_run and entry.name not in planned:
            raise InputError(
                f"variants: none applies to {entry.name!r}, so it would have no jobs; add it to a "
                "variant's methods, or give it a variant of its own"
            )


def _fitting_methods(config: Config) -> dict[str, Method]:
    """Give the methods for the study's outcome. Refuse any, or a score, that does not serve it."""
    outcome, whose = config.outcome, repr(config.datasets[0].name)
    check_serves(f"score: {config.score}", config.scorer.outcomes, outcome, whose)
    methods = {entry.name: _method_of(entry) for entry in config.methods}
    for name, method in methods.items():
        check_serves(f"methods: {name}", method.outcomes, outcome, whose)
    return {name: method.for_outcome(outcome) for name, method in methods.items()}


def _without_other_folds(
    dataset: DatasetEntry, variant: Variant, every: list[Variant]
) -> DatasetEntry:
    """Give the data set with the columns that hold other variants' folds ignored.

    Such a column is no feature in this variant.
    """
    applying = [one for one in every if one.applies_to(dataset)]
    folds = {one.split.column for one in applying if one.split}
    folds.add(split_of(dataset, NO_VARIANT).column)
    folds -= {split_of(dataset, variant).column, *(column.name for column in dataset.columns)}
    if not (dataset.file or dataset.openml):
        return dataset
    ignored = [ColumnEntry(name=name, kind="ignored") for name in folds if name]
    return dataset.model_copy(update={"columns": [*dataset.columns, *ignored]})


def _method_of(entry: MethodEntry) -> Method:
    if entry.estimator:
        return method_at(entry.name, entry.estimator)
    return METHODS[entry.base or entry.name]


def _jobs(
    config: Config, dataset: DatasetEntry, variant: Variant, entry: MethodEntry, table: PlannedTable
) -> Iterator[Job]:
    method = _method_of(entry).for_outcome(config.outcome)
    search = {
        name: choice.model_dump(exclude_defaults=True)
        for name, choice in entry.search.items()
        if name not in variant.settings
    }
    split = table.split.model_dump(exclude_defaults=True)
    for label, encoding in _encodings(method, table, entry.encodings or config.encodings).items():
        tuning = tuning_of(
            method,
            encoding=encoding,
            trials=entry.trials or config.trials,
            neighbors=config.neighbors,
            score=config.score,
            outcome=config.outcome,
            ties=config.ties,
            settings=entry.settings | variant.settings,
            search=search,
            vote=entry.vote,
            study_vote=config.vote,
            own_score=config.own_score,
            racing=config.racing,
        )
        job = Job(
            **vars(tuning),
            dataset=dataset.name,
            encoding=label,
            method=entry.name,
            seed=0,
            variant=variant.name,
            table=table.name,
            origin=dataset.origin,
            split=split,
            features=variant.features or dataset.features,
            measures=functions_for(method, config.measures, config.outcome),
            code="",
            draws_as=_draws_as(entry, method),
            own_measures=[name for name in config.measures if name not in MEASURE_NAMES],
            label_noise=_first_given(variant.label_noise, dataset.label_noise),
            slips=_first_given(variant.slips, dataset.slips),
            ambiguity=0.0 if table.recipe.discretise else ambiguity_of(dataset, variant),
            hides_class=dataset.hide_class,
        )
        yield from (replace(job, seed=seed, code=_code(job.modules)) for seed in config.seeds)


def _draws_as(entry: MethodEntry, method: Method) -> str:
    """Give the name that seeds a method's search and fits.

    Users' own estimators all draw alike, so that comparisons between them are paired too.
    """
    if not entry.estimator:
        return entry.base or entry.name
    for name, known in METHODS.items():
        if any(known.for_outcome(kind).estimator == method.estimator for kind in known.outcomes):
            return name
    return ""


def _first_given(*shares: float | None) -> float:
    return float(next((share for share in shares if share is not None), 0))


def _encodings(method: Method, table: PlannedTable, asked: list[str]) -> dict[str, str]:
    """Map each job's label to its encoding. Encodings that make no difference share one job."""
    found = {}
    for name in asked:
        if name == RAW and not method.built_in:
            found[RAW] = RAW
        elif method.input or table.no_ordinal:
            found[ANY_ENCODING] = "int"
        else:
            encoding = TUNED_ENCODING if name == RAW else name
            found[encoding] = encoding
    return found


@cache
def _code(modules: tuple[str, ...]) -> str:
    return source_digest(modules)

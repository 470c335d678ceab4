"""From a config to its tables and jobs. Snakemake repeats this on every cluster node.

Each file's name ends in a digest of all that decides its content. So a file that exists is up to
date, whatever its time stamp, and an edit to the config or the code runs just the jobs it affects.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from metricbench._utils.imports import allow_local_modules, module_of
from metricbench.errors import InputError
from metricbench.learners.method import Method
from metricbench.learners.registry import METHODS, method_at
from metricbench.study.config import Config, DatasetEntry, MethodEntry, Variant
from metricbench.study.digests import source_digest
from metricbench.study.measures.registry import functions_for
from metricbench.study.recipes import PlannedTable, plan_table
from metricbench.study.spec import ANY_ENCODING, TUNED_ENCODING, Job
from metricbench.tuning.scores import SCORES
from metricbench.tuning.spec import usual_vote

NO_VARIANT = Variant.model_construct(name="")


@dataclass(frozen=True)
class Plan:
    config: Config
    tables: dict[str, PlannedTable]
    jobs: dict[str, Job]
    methods: dict[str, Method]
    """By their names in the config."""

    @property
    def models(self) -> dict[str, str]:
        """The data sets that end in a model, with their tables: the user's own, if not altered."""
        own = {
            entry.name
            for entry in self.config.datasets
            if entry.file and not (entry.discretise or entry.features)
        }
        return {
            job.dataset: job.table
            for job in self.jobs.values()
            if job.dataset in own
            and self.methods[job.method].stored_as
            and not self.config.variants
        }


def make_plan(config: Config) -> Plan:
    allow_local_modules()
    tables = {}
    jobs: dict[str, Job] = {}
    for dataset, variant in product(config.datasets, config.variants or [NO_VARIANT]):
        if variant.datasets and dataset.name not in variant.datasets:
            continue
        table = plan_table(dataset, variant)
        if "order" in SCORES[config.score].needs and table.unordered_classes:
            raise InputError(
                f"score: {config.score} needs ordered classes, which {dataset.name!r} lacks"
            )
        for entry in config.methods:
            if _applies(entry, dataset, variant):
                tables[table.name] = table
                jobs |= {job.name: job for job in _jobs(config, dataset, variant, entry, table)}
    if not jobs:
        raise InputError("the limits on methods and variants leave no job to run")
    return Plan(config, tables, jobs, {entry.name: _method_of(entry) for entry in config.methods})


def _method_of(entry: MethodEntry) -> Method:
    if entry.estimator:
        return method_at(entry.name, entry.estimator)
    return METHODS[entry.base or entry.name]


def _applies(entry: MethodEntry, dataset: DatasetEntry, variant: Variant) -> bool:
    on_dataset = entry.datasets is None or dataset.name in entry.datasets
    return on_dataset and (variant.methods is None or entry.name in variant.methods)


def _jobs(
    config: Config, dataset: DatasetEntry, variant: Variant, entry: MethodEntry, table: PlannedTable
) -> Iterator[Job]:
    method = _method_of(entry)
    encodings = {
        name: ["int", "bin"] if name == TUNED_ENCODING else [name]
        for name in entry.encodings or config.encodings
    }
    if method.input or table.no_ordinal:
        encodings = {ANY_ENCODING: [method.input or "int"]}
    search = {
        name: choice.model_dump(exclude_defaults=True)
        for name, choice in entry.search.items()
        if name not in variant.settings
    }
    fixed = {name: value for name, value in method.settings.items() if name not in search}
    measures = functions_for(method, config.measures)
    runs = [method.estimator, *([method.space] if method.space else []), *measures]
    split = table.split.model_dump(exclude_defaults=True)
    for (encoding, encode_as), seed in product(encodings.items(), config.seeds):
        yield Job(
            dataset=dataset.name,
            encoding=encoding,
            method=entry.name,
            seed=seed,
            variant=variant.name,
            table=table.name,
            origin=dataset.origin,
            split=split,
            features=variant.features or dataset.features,
            encode_as=encode_as,
            estimator=method.estimator,
            built_in=method.built_in,
            space=method.space,
            settings=fixed | entry.settings | variant.settings,
            search=search,
            trials=(entry.trials or config.trials) if method.space or search else 1,
            ties=config.ties,
            neighbors=sorted(config.neighbors),
            score=config.score,
            vote=entry.vote or method.vote or config.vote or usual_vote(config.score),
            measures=measures,
            code=_code("metricbench.study.job", *map(module_of, runs)),
        )


@cache
def _code(*modules: str) -> str:
    return source_digest(modules)

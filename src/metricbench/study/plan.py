"""From a config to its tables and jobs. Snakemake repeats this on every cluster node.

Each file's name ends in a digest of all that decides its content. So a file that exists is up to
date, whatever its time stamp, and an edit to the config or the code runs just the jobs it affects.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from metricbench.data.catalogue import catalogue
from metricbench.data.schema import Recipe
from metricbench.errors import InputError
from metricbench.imports import allow_local_modules, module_of
from metricbench.study.config import Config, DatasetEntry, MethodEntry, Variant
from metricbench.study.registry import METHODS, Method
from metricbench.study.sources import source_digest
from metricbench.study.spec import ANY_ENCODING, Job, digest

NO_VARIANT = Variant.model_construct(name="")


@dataclass(frozen=True)
class Plan:
    config: Config
    tables: dict[str, tuple[str, Recipe]]
    """By table name: the data set's catalogue name, and its recipe."""
    jobs: dict[str, Job]


def make_plan(config: Config) -> Plan:
    allow_local_modules()
    tables, jobs = {}, {}
    for dataset, variant in product(config.datasets, config.variants or [NO_VARIANT]):
        if variant.datasets and dataset.name not in variant.datasets:
            continue
        recipe = _recipe(dataset, variant)
        code = _code("metricbench.data.prepare")
        table = f"{dataset.origin}-{digest([recipe.model_dump(), code])}"
        for entry in config.methods:
            if _applies(entry, dataset, variant):
                tables[table] = (dataset.origin, recipe)
                for job in _jobs(config, dataset, variant, entry, table, recipe):
                    jobs[job.name] = job
    if not jobs:
        raise InputError("the limits on methods and variants leave no job to run")
    return Plan(config, tables, jobs)


def method_of(entry: MethodEntry) -> Method:
    if entry.estimator:
        return Method(entry.name, entry.estimator)
    return METHODS[entry.base or entry.name]


def _applies(entry: MethodEntry, dataset: DatasetEntry, variant: Variant) -> bool:
    on_dataset = entry.datasets is None or dataset.name in entry.datasets
    return on_dataset and (variant.methods is None or entry.name in variant.methods)


def _recipe(dataset: DatasetEntry, variant: Variant) -> Recipe:
    recipe = catalogue()[dataset.origin].recipe
    kinds = dict.fromkeys(dataset.ordinal, "ordinal") | dict.fromkeys(dataset.nominal, "nominal")
    columns = tuple(
        column.model_copy(update={"kind": kinds.get(column.name, column.kind)})
        for column in recipe.columns
    )
    levels = variant.discretise or dataset.discretise
    ambiguity = dataset.ambiguity if variant.ambiguity is None else variant.ambiguity
    if levels and all(column.kind != "numeric" for column in recipe.all_columns):
        raise InputError(f"discretise: data set {dataset.name!r} has no numeric column")
    if (variant.features or dataset.features or 0) > len(recipe.all_columns):
        raise InputError(f"features: data set {dataset.name!r} has only {len(recipe.all_columns)}")
    if ambiguity and not levels:
        raise InputError(f"ambiguity: data set {dataset.name!r} needs discretise for that")
    return recipe.model_copy(
        update={
            "columns": columns,
            "drop_classes": tuple(sorted({*recipe.drop_classes, *dataset.drop_classes})),
            "discretise": levels,
            "ambiguity": ambiguity or 0.0,
        }
    )


def _jobs(
    config: Config,
    dataset: DatasetEntry,
    variant: Variant,
    entry: MethodEntry,
    table: str,
    recipe: Recipe,
) -> Iterator[Job]:
    method = method_of(entry)
    has_ordinal = recipe.discretise or any(column.kind == "ordinal" for column in recipe.columns)
    encodings = {encoding: encoding for encoding in entry.encodings or config.encodings}
    if method.encoding or not has_ordinal:
        encodings = {ANY_ENCODING: method.encoding or "int"}
    search = {
        name: choice.model_dump(exclude_defaults=True)
        for name, choice in entry.search.items()
        if name not in variant.settings
    }
    fixed = {name: value for name, value in method.settings.items() if name not in search}
    measures = sorted(path for name, path in method.measures.items() if name in config.measures)
    runs = [method.estimator, *([method.space] if method.space else []), *measures]
    split = variant.split or dataset.split or catalogue()[dataset.origin].split
    for (encoding, encode_as), seed in product(encodings.items(), config.seeds):
        yield Job(
            dataset=dataset.name,
            encoding=encoding,
            method=entry.name,
            seed=seed,
            variant=variant.name,
            table=table,
            origin=dataset.origin,
            split=split.model_dump(exclude_defaults=True),
            features=variant.features or dataset.features,
            encode_as=encode_as,
            estimator=method.estimator,
            space=method.space,
            settings=fixed | entry.settings | variant.settings,
            search=search,
            trials=(entry.trials or config.trials) if method.space or search else 1,
            ties=config.ties,
            neighbors=sorted(config.neighbors),
            measures=measures,
            code=_code("metricbench.study.job", *map(module_of, runs)),
        )


@cache
def _code(*modules: str) -> str:
    return source_digest(modules)

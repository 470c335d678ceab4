"""What makes a data set's typed table, once a variant has had its say."""

from dataclasses import dataclass
from pathlib import Path

import metricbench.data
from metricbench._utils.files import sha256_of
from metricbench.data.catalogue.entries import catalogue
from metricbench.data.catalogue.recipe import Recipe
from metricbench.data.schema import Column, FileOptions, FileRecipe, Split
from metricbench.errors import InputError
from metricbench.study import own_file
from metricbench.study.config import DatasetEntry, Variant
from metricbench.study.digests import source_digest
from metricbench.study.spec import digest


@dataclass(frozen=True)
class PlannedTable:
    origin: str
    recipe: Recipe | FileRecipe
    split: Split
    name: str
    no_ordinal: bool = False
    unordered_classes: bool = False
    """This and the last are false for a user's file, which the plan does not read."""


def plan_table(dataset: DatasetEntry, variant: Variant) -> PlannedTable:
    levels = variant.discretise or dataset.discretise
    ambiguity = (dataset.ambiguity if variant.ambiguity is None else variant.ambiguity) or 0.0
    if ambiguity and not levels:
        raise InputError(f"ambiguity: data set {dataset.name!r} needs discretise for that")
    table = (_of_file if dataset.file else _of_catalogue)(dataset, variant, levels, ambiguity)
    if dataset.group and not table.split.folds:
        raise InputError(f"group: data set {dataset.name!r} needs a split with folds for that")
    return table


def _of_file(
    dataset: DatasetEntry, variant: Variant, levels: int | None, ambiguity: float
) -> PlannedTable:
    assert dataset.file and dataset.target
    path = Path(dataset.file).expanduser()
    options = {name: getattr(dataset, name) for name in FileOptions.model_fields}
    options["columns"] = sorted(dataset.columns, key=lambda column: column.name)
    recipe = FileRecipe(
        file=str(path),
        sha256=sha256_of(path),
        options=FileOptions(**options),
        discretise=levels,
        ambiguity=ambiguity,
    )
    module, split = "metricbench.data.prepare_file", variant.split or dataset.split
    content = digest(
        [recipe.model_dump(exclude={"file"}), source_digest([module]), _vocabularies()]
    )
    split = split or Split(**own_file.SPLIT)
    return PlannedTable(dataset.origin, recipe, split, f"{dataset.origin}-{content}")


def _vocabularies() -> list[str]:
    """Checksums of the scales' words, which decide a table as its code does."""
    folder = Path(metricbench.data.__file__).parent / "inference" / "vocabularies"
    return [sha256_of(path) for path in sorted(folder.glob("*.yaml"))]


def _of_catalogue(
    dataset: DatasetEntry, variant: Variant, levels: int | None, ambiguity: float
) -> PlannedTable:
    entry = catalogue()[dataset.origin]
    kinds = {column.name: column.kind for column in dataset.columns}
    columns: tuple[Column, ...] = tuple(
        column.model_copy(update={"kind": kinds.get(column.name, column.kind)})
        for column in entry.columns
    )
    dropped = tuple(sorted({*entry.drop_classes, *dataset.drop_classes}))
    changes = {
        "columns": columns,
        "drop_classes": dropped,
        "discretise": levels,
        "ambiguity": ambiguity,
    }
    recipe = entry.recipe.model_copy(update=changes)
    used = [column.kind for column in recipe.all_columns if column.kind != "ignored"]
    if levels and "numeric" not in used:
        raise InputError(f"discretise: data set {dataset.name!r} has no numeric column")
    if (variant.features or dataset.features or 1) > len(used):
        raise InputError(f"data set {dataset.name!r} has only {len(used)} features")
    module, split = (
        "metricbench.data.catalogue.prepare",
        variant.split or dataset.split or entry.split,
    )
    name = f"{dataset.origin}-{digest([recipe.model_dump(), source_digest([module])])}"
    no_ordinal, unordered = not levels and "ordinal" not in used, recipe.target.kind != "ordinal"
    return PlannedTable(dataset.origin, recipe, split, name, no_ordinal, unordered)

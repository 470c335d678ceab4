"""The recipe for each data set's typed table, with a variant's changes applied."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import metricbench.data
from metricbench._utils.files import sha256_of
from metricbench.data.catalogue.entries import catalogue
from metricbench.data.catalogue.recipe import Recipe
from metricbench.data.outcome_kinds import OutcomeKind, check_serves
from metricbench.data.schema import Column, FileOptions, FileRecipe, OpenmlRecipe, Split
from metricbench.errors import InputError
from metricbench.study.planning import own_file
from metricbench.study.planning.config import DatasetEntry, Variant
from metricbench.study.planning.digests import source_digest
from metricbench.study.planning.spec import digest

NO_VARIANT = Variant.model_construct(name="")


@dataclass(frozen=True)
class PlannedTable:
    origin: str
    recipe: Recipe | FileRecipe | OpenmlRecipe
    split: Split
    name: str
    no_ordinal: bool = False
    unordered_classes: bool = False
    """Whether the classes lack an order.

    This and `no_ordinal` are false for a user's file, which the plan does not read.
    """

    @property
    def step(self) -> str:
        """The name of the step in `runner.steps` that makes the table."""
        steps = {Recipe: "prepare_set", FileRecipe: "prepare_file", OpenmlRecipe: "prepare_openml"}
        return next(step for kind, step in steps.items() if isinstance(self.recipe, kind))


def plan_table(
    dataset: DatasetEntry, variant: Variant, outcome: OutcomeKind = "classes"
) -> PlannedTable:
    levels = variant.discretise or dataset.discretise
    # With no thresholds to cross, the table stays as it is, and each job makes its answers slip.
    ambiguity = ambiguity_of(dataset, variant) if levels else 0.0
    is_sheet = dataset.file or dataset.openml
    if is_sheet:
        table = _of_sheet(dataset, variant, levels, ambiguity, outcome)
    else:
        table = _of_catalogue(dataset, variant, levels, ambiguity)
    if variant.label_noise or dataset.label_noise:
        check_serves("label_noise", ["classes", "numbers"], outcome, repr(dataset.name))
    if table.split.train_per_class:
        check_serves("split: train_per_class", ["classes"], outcome, repr(dataset.name))
    if table.split.column is not None and not is_sheet:
        raise InputError(f"split: a column of folds needs a file, which {dataset.name!r} is not")
    if dataset.group and not (table.split.folds or table.split.column):
        raise InputError(f"group: data set {dataset.name!r} needs a split with folds for that")
    return table


def ambiguity_of(dataset: DatasetEntry, variant: Variant) -> float:
    return (dataset.ambiguity if variant.ambiguity is None else variant.ambiguity) or 0.0


def split_of(dataset: DatasetEntry, variant: Variant) -> Split:
    if split := variant.split or dataset.split:
        return split
    if dataset.file or dataset.openml:
        return Split(**own_file.SPLIT)
    return catalogue()[dataset.origin].split


def _of_sheet(
    dataset: DatasetEntry,
    variant: Variant,
    levels: int | None,
    ambiguity: float,
    outcome: OutcomeKind,
) -> PlannedTable:
    options = {name: getattr(dataset, name) for name in FileOptions.model_fields}
    options["columns"] = sorted(dataset.columns, key=lambda column: column.name)
    split = split_of(dataset, variant)
    shared: dict[str, Any] = {"options": FileOptions(**options), "fold_column": split.column}
    shared |= {"discretise": levels, "ambiguity": ambiguity, "outcome": outcome}
    recipe: FileRecipe | OpenmlRecipe
    if dataset.openml:
        module, recipe = "metricbench.data.openml", OpenmlRecipe(data_id=dataset.openml, **shared)
    else:
        module, path = "metricbench.data.prepare_file", Path(str(dataset.file)).expanduser()
        recipe = FileRecipe(file=str(path), sha256=sha256_of(path), **shared)
    content = [recipe.model_dump(exclude={"file"}), source_digest([module]), _vocabularies()]
    return PlannedTable(dataset.origin, recipe, split, f"{dataset.origin}-{digest(content)}")


def _vocabularies() -> list[str]:
    """Hash the files of the scales' words, which decide a table as its code does."""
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
    if ambiguity_of(dataset, variant) and not levels and set(used) == {"numeric"}:
        raise InputError(f"ambiguity: {dataset.name!r} has only numbers, so it needs discretise")
    if (variant.features or dataset.features or 1) > len(used):
        raise InputError(f"data set {dataset.name!r} has only {len(used)} features")
    module, split = "metricbench.data.catalogue.prepare", split_of(dataset, variant)
    name = f"{dataset.origin}-{digest([recipe.model_dump(), source_digest([module])])}"
    no_ordinal, unordered = not levels and "ordinal" not in used, recipe.target.kind == "nominal"
    return PlannedTable(dataset.origin, recipe, split, name, no_ordinal, unordered)

"""A whole sheet as a typed table, with every decision on record."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from metricbench._utils.arrays import Ints
from metricbench.data.description import DescribedColumn, Description
from metricbench.data.inference.cells import Cells, cells_of, identities
from metricbench.data.inference.kinds import (
    Decision,
    missing_marks,
    quoted,
    why_ignored,
)
from metricbench.data.inference.leaks import gives_away
from metricbench.data.inference.stated import checked_values, decided
from metricbench.data.inference.target import target_of_column
from metricbench.data.limits import check_limit
from metricbench.data.reading.sheet import Cell, Sheet, from_frame
from metricbench.data.schema import Column
from metricbench.data.table import Table
from metricbench.errors import InputError, wording

FEW = 5  # rows of a class, or groups


def understand(
    sheet: Sheet, target: str, group: str | None, columns: Collection[Column], decimal: str | None
) -> Table:
    """`columns` are the user's corrections. The table's description has each decision."""
    stated = {sheet.find(column.name): column for column in columns}
    target = sheet.find(target, "target column")
    group = group and sheet.find(group, "group column")
    if group == target:
        raise InputError(f"{target!r} cannot be both the target and the group")
    cells = cells_of(sheet, list(sheet.columns), decimal)
    gaps = missing_marks(cells.values())
    outcome = decided(target, cells[target], sheet, stated.get(target), gaps)
    typed_target = target_of_column(cells.pop(target), outcome.column, target in stated)
    labels, labelled = typed_target.classes, typed_target.labelled
    cells = {name: column.of_rows(labelled) for name, column in cells.items()}
    groups = cells[group].groups() if group else None
    decisions = [
        Decision(Column(name=name, kind="ignored"), "the group")
        if name == group
        else _feature(name, column, sheet, stated.get(name), gaps)
        for name, column in cells.items()
    ]
    table = _table(cells, decisions, labels, groups)
    description = _description(sheet, cells, decisions, table)
    kind, unlabelled = "ordinal" if labels.cat.ordered else "nominal", int(np.sum(~labelled))
    if unlabelled:
        description.notes.append(wording(f"Left out {unlabelled} row(s) with no {target!r}."))
    if outcome.warning:
        description.warnings.append(f"{target!r}: {outcome.warning}.")
    column = outcome.column.model_copy(update={"kind": kind, "levels": tuple(table.class_names)})
    of_target = {"target": column, "rows_without_label": unlabelled}
    return replace(table, description=description.model_copy(update=of_target))


def understand_frame(
    frame: pd.DataFrame, labels: pd.Series, groups: Ints | None, infer: bool
) -> Table:
    """As `understand`, with the labels apart. Without `infer`, every column is numeric."""
    sheet = from_frame(frame)
    cells = cells_of(sheet, list(sheet.columns), None)
    gaps = missing_marks(cells.values())
    decisions = [
        _feature(name, column, sheet, None, gaps)
        if infer
        else Decision(Column(name=name, kind="numeric"), "an array's column")
        for name, column in cells.items()
    ]
    table = _table(cells, decisions, labels, groups)
    return replace(table, description=_description(sheet, cells, decisions, table))


def _feature(
    name: str, cells: Cells, sheet: Sheet, stated: Column | None, gaps: Collection[Cell]
) -> Decision:
    decision = decided(name, cells, sheet, stated, gaps)
    if not (stated and stated.kind) and (reason := why_ignored(decision.column, cells)):
        return Decision(Column(name=name, kind="ignored"), reason)
    return decision


def _table(
    cells: dict[str, Cells],
    decisions: list[Decision],
    labels: pd.Series,
    groups: Ints | None,
) -> Table:
    used = [decision.column for decision in decisions if decision.column.kind != "ignored"]
    if not used:
        reasons = "".join(f"; {d.column.name!r} is {d.reason}" for d in decisions[:3])
        raise InputError(f"no column is left to learn from{reasons}")
    for column in used:
        check_limit("levels", len(column.levels), "column", column.name)
    width = sum(len(column.levels) or 1 for column in used)
    check_limit("encoded columns", width, "the table")
    check_limit("encoded cells", width * len(labels), "the table")
    if groups is not None and groups.max() + 1 < FEW:
        raise InputError(f"there are only {groups.max() + 1} groups, and splitting needs {FEW}")
    features = pd.DataFrame(
        {column.name: checked_values(cells[column.name], column) for column in used}
    )
    return Table(features, labels, groups)


def _description(
    sheet: Sheet, cells: dict[str, Cells], decisions: list[Decision], table: Table
) -> Description:
    features, labels = table.features, table.target
    counts = labels.value_counts(sort=False)
    warnings = [f"{d.column.name!r}: {d.warning}." for d in decisions if d.warning] + [
        f"{name!r} alone gives the class away. If it is known only afterwards, make it ignored."
        for name, values in features.items()
        if gives_away(values, labels)
    ]
    if len(rare := counts.index[counts < FEW]):
        warnings.append(
            f"Fewer than {FEW} rows have the class {quoted(rare)}, so its scores mean little."
        )
    return Description(
        rows=len(labels),
        header=sheet.has_header,
        classes=list(counts.items()),
        columns=[_described(decision, sheet, cells) for decision in decisions],
        notes=list(sheet.notes),
        warnings=warnings,
    )


def _described(decision: Decision, sheet: Sheet, cells: dict[str, Cells]) -> DescribedColumn:
    column = decision.column
    counts, missing = cells[column.name].counts, identities(column.missing)
    answered = sum(count for answer, count in counts.items() if answer not in missing)
    declared = identities(sheet.categories.get(column.name, ()))
    return DescribedColumn(
        **dict(column),
        title=sheet.titles.get(column.name, ""),
        reason=decision.reason,
        has_other_levels=column.kind == "nominal" and not declared <= identities(column.levels),
        n_missing=len(cells[column.name]) - answered,
    )

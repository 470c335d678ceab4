"""A whole sheet as a typed table, with every decision on record."""

from collections.abc import Collection
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from metricbench._utils.arrays import Bools, Floats, Ints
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
from metricbench.data.inference.target import MANY_CLASSES, Target, no_target, target_of_column
from metricbench.data.inference.weights import checked_weights, looks_like_weights
from metricbench.data.limits import check_limit
from metricbench.data.reading.sheet import Cell, Sheet, as_cells, distinct_names, from_frame
from metricbench.data.schema import Column, FileOptions
from metricbench.data.table import Table
from metricbench.errors import InputError, wording

FEW = 5  # rows of a class, or groups


def understand(sheet: Sheet, options: FileOptions) -> Table:
    """The table's description has each decision. Without a target, every row stays."""
    stated = {sheet.find(column.name): column for column in options.columns}
    outcome, group, weight = _roles(sheet, options)
    cells = cells_of(sheet, list(sheet.columns), options.decimal)
    gaps = missing_marks(cells.values())
    target, of_target = no_target(len(sheet)), None
    if outcome:
        of_target = decided(outcome, cells[outcome], sheet, stated.get(outcome), gaps)
        is_stated = outcome in stated
        target = target_of_column(cells.pop(outcome), of_target.column, is_stated, options.cut)
    cells = {name: column.of_rows(target.labelled) for name, column in cells.items()}
    roles = {group: wording("the group"), weight: wording("the weight")}
    decisions = [
        Decision(Column(name=name, kind="ignored"), roles[name], is_id=name == group)
        if name in roles
        else _feature(name, column, sheet, stated.get(name), gaps)
        for name, column in cells.items()
    ]
    table = _table(sheet, cells, decisions, target, cells[group].groups() if group else None)
    if weight:
        table = replace(table, weights=_weights(sheet, weight, cells[weight], target.labelled))
    about = _description(sheet, cells, decisions, table, target, of_target)
    return replace(table, description=about.model_copy(update={"group": group, "weight": weight}))


def understand_frame(
    frame: pd.DataFrame, target: Target, groups: Any, infer: bool, weights: Any = None
) -> Table:
    """As `understand`, with the labels apart. Without `infer`, every column is numeric.

    `frame`, `groups` and `weights` have all the rows, whether labelled or not.
    """
    sheet, labelled = from_frame(frame), target.labelled
    cells = cells_of(sheet, list(sheet.columns), None)
    gaps = missing_marks(cells.values())
    cells = {name: column.of_rows(labelled) for name, column in cells.items()}
    decisions = [
        _feature(name, column, sheet, None, gaps)
        if infer
        else Decision(Column(name=name, kind="numeric"), wording("an array's column"))
        for name, column in cells.items()
    ]
    if groups is not None:
        groups = Cells(as_cells(groups)[labelled], ".").groups()
    table = _table(sheet, cells, decisions, target, groups)
    if weights is not None:
        if np.shape(weights) != labelled.shape:
            raise InputError(f"sample_weight has shape {np.shape(weights)}, not {labelled.shape}")
        given = Sheet({"sample_weight": as_cells(weights)})
        own = Cells(given.columns["sample_weight"][labelled], ".")
        table = replace(table, weights=_weights(given, "sample_weight", own, labelled))
    of_target = Decision(Column(name=target.classes.name), "") if target.labels else None
    about = _description(sheet, cells, decisions, table, target, of_target)
    return replace(table, description=about)


def _roles(sheet: Sheet, options: FileOptions) -> list[str | None]:
    """The columns of the target, the group and the weight."""
    if options.cut is not None and options.target is None:
        raise InputError("cut needs a target")
    given = {"target": options.target, "group": options.group, "weight": options.weight}
    found = {role: name and sheet.find(name, f"{role} column") for role, name in given.items()}
    for first, second in combinations(found, 2):
        if found[first] and found[first] == found[second]:
            raise InputError(f"{found[first]!r} cannot be both the {first} and the {second}")
    return list(found.values())


def weights_in(sheet: Sheet, name: str, labelled: Bools, decimal: str | None) -> Floats:
    """A second file's weights, for its labelled rows."""
    return _weights(sheet, name, cells_of(sheet, [name], decimal)[name].of_rows(labelled), labelled)


def _weights(sheet: Sheet, name: str, cells: Cells, labelled: Bools) -> Floats:
    @wording
    def cell_at(row: int) -> str:
        position = np.flatnonzero(labelled)[row]
        unit, numbers = sheet.row_numbers()
        text = sheet.texts(name)[position]
        return f"{unit} {numbers[position]} has {repr(text) if text else 'none'}"

    numbers = cells.typed(Column(name=name, kind="numeric"))[0].to_numpy()
    return checked_weights(numbers, wording(f"the weight {name!r}"), cell_at)


def _identifiers(sheet: Sheet, decisions: list[Decision], labelled: Bools) -> pd.DataFrame:
    names = [decision.column.name for decision in decisions if decision.is_id]
    unit, numbers = sheet.row_numbers()
    columns = zip(
        distinct_names([unit, *names], []), [numbers, *map(sheet.texts, names)], strict=True
    )
    return pd.DataFrame(dict(columns)).iloc[np.flatnonzero(labelled)]


def _feature(
    name: str, cells: Cells, sheet: Sheet, stated: Column | None, gaps: Collection[Cell]
) -> Decision:
    decision = decided(name, cells, sheet, stated, gaps)
    if stated and stated.kind:
        return decision
    return why_ignored(decision.column, cells) or decision


def _table(
    sheet: Sheet,
    cells: dict[str, Cells],
    decisions: list[Decision],
    target: Target,
    groups: Ints | None,
) -> Table:
    used = [decision.column for decision in decisions if decision.column.kind != "ignored"]
    if not used:
        reasons = "".join(wording(f"; {d.column.name!r} is {d.reason}") for d in decisions[:3])
        raise InputError(f"no column is left to learn from{reasons}")
    for column in used:
        check_limit("levels", len(column.levels), "column", column.name)
    width = sum(len(column.levels) or 1 for column in used)
    check_limit("encoded columns", width, "the table")
    check_limit("encoded cells", width * len(target.classes), "the table")
    if groups is not None and groups.max() + 1 < FEW:
        raise InputError(f"there are only {groups.max() + 1} groups, and splitting needs {FEW}")
    features = pd.DataFrame(
        {column.name: checked_values(cells[column.name], column) for column in used}
    )
    identifiers = _identifiers(sheet, decisions, target.labelled)
    return Table(features, target.classes, groups, identifiers=identifiers)


def _description(
    sheet: Sheet,
    cells: dict[str, Cells],
    decisions: list[Decision],
    table: Table,
    target: Target,
    of_target: Decision | None,
) -> Description:
    labels, column, unlabelled = table.target, None, int(np.sum(~target.labelled))
    notes = list(sheet.notes)
    if unlabelled:
        notes.append(wording(f"Left out {unlabelled} row(s) with no {labels.name!r}."))
    if of_target:
        kind = "ordinal" if labels.cat.ordered else "nominal"
        levels = tuple(table.class_names)
        column = of_target.column.model_copy(update={"kind": kind, "levels": levels})
    return Description(
        rows=len(labels),
        header=sheet.has_header,
        classes=list(labels.value_counts(sort=False).items()),
        columns=[_described(decision, sheet, cells) for decision in decisions],
        notes=notes,
        warnings=_warnings([*decisions, of_target] if of_target else decisions, table),
        target=column,
        rows_without_label=unlabelled,
        thresholds=target.thresholds,
    )


@wording
def _warnings(decisions: list[Decision], table: Table) -> list[str]:
    warnings = [f"{d.column.name!r}: {d.warning}." for d in decisions if d.warning]
    for name, values in table.features.items():
        if table.class_names and gives_away(values, table.target):
            warnings.append(
                f"{name!r} alone gives the class away. "
                "If it is known only afterwards, make it ignored."
            )
        numbers = pd.to_numeric(values.astype(object), errors="coerce").dropna().to_numpy(float)
        if table.weights is None and len(numbers) and looks_like_weights(name, numbers):
            warnings.append(f"{name!r} may hold survey weights. If so, name it with --weight.")
    counts = table.target.value_counts(sort=False)
    if len(rare := counts.index[counts < FEW]):
        warnings.append(
            f"Fewer than {FEW} rows have the class {quoted(rare)}, so its scores mean little."
        )
    if len(counts) > MANY_CLASSES and table.target.cat.ordered:
        warnings.append(f"There are {len(counts)} classes. For amounts, --cut makes fewer.")
    return warnings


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

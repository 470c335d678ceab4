"""Joining what a user states and a file declares with what is inferred, and the target's rules."""

from collections.abc import Collection

import pandas as pd

from metricbench.data.inference.cells import Cells, identities
from metricbench.data.inference.kinds import NON_ANSWER, Decision, decide, quoted
from metricbench.data.limits import check_limit
from metricbench.data.reading.sheet import Cell, Sheet, key
from metricbench.data.schema import Column
from metricbench.errors import InputError

MOST_NUMBERED_CLASSES = 30


def decided(
    name: str, cells: Cells, sheet: Sheet, stated: Column | None, gaps: Collection[Cell]
) -> Decision:
    """What the user states wins over what the file declares, and that over inference."""
    if stated:
        own = identities(stated.missing)
        gaps = own if stated.kind and stated.levels else {*gaps, *own} - identities(stated.levels)
    given = stated if stated and stated.kind else sheet.declared.get(name)
    inferred = decide(name, cells, gaps)
    if given is None:
        return inferred
    reason = "as the config says" if given is stated else "as the file declares"
    missing = {label for answer, label in cells.labels.items() if answer in gaps} | set(
        given.missing
    )
    levels = tuple(level for level in given.levels if not identities([level]) & set(gaps))
    if given.kind == "ordinal" and given is not stated:
        evasive = [level for level in levels if NON_ANSWER.fullmatch(key(level))]
        levels, missing = (
            tuple(level for level in levels if level not in evasive),
            missing | set(evasive),
        )
        reason += f"; {quoted(evasive)} read as missing" if evasive else ""
    if given.kind == "nominal" and not levels:
        answers = sorted(cells.labels, key=lambda answer: (isinstance(answer, str), answer))
        levels = tuple(cells.labels[answer] for answer in answers if answer not in gaps)
    elif given.kind != "ignored" and not levels:
        missing |= set(inferred.column.missing)
        if given.kind == "ordinal":
            levels = (
                inferred.column.levels
                if inferred.column.kind == "ordinal"
                else _numbers(name, cells, missing)
            )
    return Decision(
        Column(name=name, kind=given.kind, levels=levels, missing=sorted(missing)), reason
    )


def _numbers(name: str, cells: Cells, missing: set[str]) -> tuple[str, ...]:
    answers = [answer for answer, label in cells.labels.items() if label not in missing]
    if any(isinstance(answer, str) for answer in answers):
        raise InputError(
            f"the order of column {name!r} is not known; list its levels, lowest first"
        )
    return tuple(cells.labels[answer] for answer in sorted(answers))


def checked_values(cells: Cells, column: Column) -> pd.Series:
    if len(identities(column.levels)) < len(column.levels):
        raise InputError(f"column {column.name!r} lists a level twice, perhaps in another spelling")
    values, strays = cells.typed(column)
    if strays:
        among = "a number" if column.kind == "numeric" else "among its levels"
        raise InputError(
            f"column {column.name!r} has {quoted(strays)}, which is not {among}; add it to levels or to missing"
        )
    return values


def classes(cells: Cells, column: Column, stated: bool) -> pd.Series:
    if column.kind == "ignored":
        raise InputError(f"the target {column.name!r} cannot be ignored")
    if column.kind == "numeric":
        levels = _numbers(column.name, cells, set(column.missing))
        whole = all(float(level).is_integer() for level in levels)
        if len(levels) > min(MOST_NUMBERED_CLASSES if whole else 10, len(cells) / 3):
            raise InputError(
                f"the target {column.name!r} is continuous, with {len(levels)} different numbers; "
                "metricbench predicts classes, so group them into a few first"
            )
        column = column.model_copy(update={"kind": "ordinal", "levels": levels})
    labels = checked_values(cells, column)
    present = labels.dropna().unique().tolist()
    if len(present) < 2:
        found = f"only one class, {present[0]!r}" if present else "no value in any row"
        raise InputError(f"the target {column.name!r} has {found}")
    if len(present) == labels.count() > 3:
        raise InputError(f"the target {column.name!r} differs in every row; is it an id?")
    check_limit("classes", len(present), f"the target {column.name!r}")
    return labels if stated or len(present) > 2 else labels.cat.as_unordered()

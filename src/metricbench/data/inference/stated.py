"""Joining what a user states and a file declares with what is inferred."""

from collections.abc import Collection, Sequence
from itertools import takewhile

import pandas as pd

from metricbench.data.inference.cells import Cells, identities
from metricbench.data.inference.kinds import NON_ANSWER, Decision, decide, quoted, why_ignored
from metricbench.data.reading.sheet import Cell, Sheet, key
from metricbench.data.schema import Column
from metricbench.errors import InputError, wording


def decided(
    name: str, cells: Cells, sheet: Sheet, stated: Column | None, gaps: Collection[Cell]
) -> Decision:
    """What the user states wins over what the file declares, and that over inference."""
    gaps = {*gaps, *identities(stated.missing)} - identities(stated.levels) if stated else gaps
    found = decide(name, cells, gaps)
    if declared := sheet.declared.get(name):
        evasive = _evasive_ends(declared.levels)
        column = _completed(declared, found.column, cells, {*gaps, *identities(evasive)}, ())
        dropped = wording(f"; {quoted(column.missing)} read as missing") if column.missing else ""
        found = Decision(column, wording(f"as the file declares{dropped}"))
    if stated is None or stated.kind is None:
        return found
    if stated.kind == "ignored":
        as_stated = Decision(Column(name=name, kind="ignored"), wording("as the config says"))
        return why_ignored(found.column, cells) or as_stated
    column = _completed(stated, found.column, cells, gaps, sheet.code_order.get(name, ()))
    return found if column == found.column else Decision(column, wording("as the config says"))


def _evasive_ends(levels: Sequence[str]) -> list[str]:
    """Non-answers before and after a scale. One between two real answers is its midpoint."""
    return [
        level
        for end in (levels, levels[::-1])
        for level in takewhile(lambda level: NON_ANSWER.fullmatch(key(level)), end)
    ]


def _completed(
    given: Column, found: Column, cells: Cells, gaps: Collection[Cell], code_order: Sequence[str]
) -> Column:
    """`given`, with the levels and missing answers that it leaves open."""
    missing = {label for answer, label in cells.labels.items() if answer in gaps}
    levels = given.levels
    if given.kind == "nominal" and not levels:
        answers = sorted(cells.labels, key=lambda answer: (isinstance(answer, str), answer))
        levels = tuple(cells.labels[answer] for answer in answers)
    elif not levels:
        missing |= set(found.missing)
        if given.kind == "ordinal":
            known = found.levels if found.kind == "ordinal" else tuple(code_order)
            levels = known or sorted_numbers(found.name, cells, missing)
    levels = tuple(level for level in levels if identities([level]).isdisjoint(gaps))
    missing |= {label for label in given.missing if identities([label]).isdisjoint(cells.counts)}
    return Column(name=found.name, kind=given.kind, levels=levels, missing=tuple(sorted(missing)))


def sorted_numbers(name: str, cells: Cells, missing: set[str]) -> tuple[str, ...]:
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
        among = wording("a number" if column.kind == "numeric" else "among its levels")
        raise InputError(
            f"column {column.name!r} has {quoted(strays)}, which is not {among}; "
            "add it to levels or to missing"
        )
    return values

"""Rows to classify, read as the training rows were."""

from collections.abc import Sequence

import pandas as pd

from metricbench.data.inference.cells import Cells, cells_of
from metricbench.data.inference.kinds import MOST_RANKS, NON_ANSWER, quoted
from metricbench.data.inference.numbers import as_number
from metricbench.data.inference.scales import nearest_level
from metricbench.data.reading.sheet import Sheet, key
from metricbench.data.schema import Column
from metricbench.errors import InputError


def new_rows(
    sheet: Sheet, columns: Sequence[Column], decimal: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """The sheet's rows in the kinds and levels of earlier ones, and warnings about what is new."""
    try:
        names = [sheet.find(column.name) for column in columns]
    except InputError as error:
        raise InputError(f"the new rows lack a column that the model needs: {error}") from None
    cells, features, warnings = cells_of(sheet, names, decimal), {}, []
    for name, column in zip(names, columns, strict=True):
        own = cells[name]
        strays = own.typed(column, nearest=True)[1]
        if strays and name in sheet.other_form:
            other = Cells(sheet.other_form[name], ".")
            if len(fewer := other.typed(column, nearest=True)[1]) < len(strays):
                own, strays = other, fewer
        placed = _on_its_scale(strays, column)
        own = own.replaced(placed) if placed else own
        features[column.name], strays = own.typed(column, nearest=True)
        readings = {repr(answer): repr(level) for answer, level in placed.items()}
        readings |= {quoted(strays): "missing"} if strays else {}
        warnings += [
            f"{name!r} has {answers}, which training did not; read as {reading}."
            for answers, reading in readings.items()
        ]
    return pd.DataFrame(features), warnings


def _on_its_scale(answers: list[str], column: Column) -> dict[str, str]:
    """The levels that stand in for new answers. A bare number far from a scale may be a code."""
    words = [a for a in answers if as_number(a, ".") is None and not NON_ANSWER.fullmatch(key(a))]
    if column.kind != "ordinal" or len(words) > MOST_RANKS:
        return {}
    return {word: level for word in words if (level := nearest_level(word, column.levels))}

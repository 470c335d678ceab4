"""Rows to classify, read as the training rows were."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from metricbench._utils.arrays import Ints
from metricbench.data.description import Description
from metricbench.data.inference import cuts
from metricbench.data.inference.cells import Cells, cells_of
from metricbench.data.inference.kinds import MOST_RANKS, NON_ANSWER, NOT_A_VALUE, quoted
from metricbench.data.inference.numbers import as_number
from metricbench.data.inference.scales import nearest_level
from metricbench.data.inference.target import outcome_numbers
from metricbench.data.reading.sheet import Sheet, key
from metricbench.data.schema import Column
from metricbench.errors import InputError, wording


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
            wording(f"{name!r} has {answers}, which training did not; read as {reading}.")
            for answers, reading in readings.items()
        ]
    return pd.DataFrame(features), warnings


def new_classes(
    sheet: Sheet, about: Description, name: str | None = None, decimal: str | None = None
) -> Ints:
    """Each row's class as an index into a model's classes, or -1 where it has no label.

    The column is the one called `name`, or by default what the model's target was called.
    """
    classes = tuple(label for label, _ in about.classes)
    target = about.target or Column(name="y")
    name = sheet.find(name or target.name, "target column")
    cells = cells_of(sheet, [name], decimal)[name]
    gaps = [label for label in cells.labels.values() if NOT_A_VALUE.fullmatch(key(label))]
    missing = (*target.missing, *(gap for gap in gaps if key(gap) not in map(key, classes)))
    column = Column(name=name, kind="nominal", levels=classes, missing=missing)
    if about.thresholds:
        codes = cuts.class_codes(outcome_numbers(cells, column), about.thresholds)
        cells = Cells(np.array([*cuts.class_names(about.thresholds), ""], object)[codes], ".")
    values, strays = cells.typed(column)
    if strays and name in sheet.other_form and not about.thresholds:
        values, other_strays = Cells(sheet.other_form[name], ".").typed(column)
        strays = min(strays, other_strays, key=len)
    if strays:
        raise InputError(
            f"{name!r} has the class {quoted(strays)}, which the model lacks; "
            f"its classes are {quoted(classes, most=10)}"
        )
    return values.cat.codes.to_numpy(np.intp)


def _on_its_scale(answers: list[str], column: Column) -> dict[str, str]:
    """The levels that stand in for new answers. A bare number far from a scale may be a code."""
    words = [a for a in answers if as_number(a, ".") is None and not NON_ANSWER.fullmatch(key(a))]
    if column.kind != "ordinal" or len(words) > MOST_RANKS:
        return {}
    return {word: level for word in words if (level := nearest_level(word, column.levels))}

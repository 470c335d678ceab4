"""One column's distinct cells, and their values once the column's kind is known."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from metricbench.data.inference.numbers import as_limit, as_number, decimal_marks
from metricbench.data.reading.sheet import Cell, Sheet, as_text, key
from metricbench.data.schema import Column
from metricbench.errors import InputError

# These are never answers. Words such as "NA" and "None" can be, so each column decides on those.
NO_VALUE = re.compile(r"|\?|\.|#(n/a|nv|null!|value!|div/0!|ref!|num!|name\?)|\\n|<na>")


class Cells:
    """Cells that differ only in letter case, spacing or how a number is written are one answer."""

    def __init__(self, values: Any, decimal: str) -> None:
        self._index, distinct = pd.factorize(values)
        self._distinct: list[Cell] = distinct.tolist()
        self.decimal = decimal

    def __len__(self) -> int:
        return len(self._index)

    def identity(self, cell: Cell) -> Cell:
        number = as_number(cell, self.decimal)
        return key(cell) if number is None else number

    def of_rows(self, chosen: Any) -> "Cells":
        cells = np.array([*self._distinct, ""], object)[self._index[chosen]]
        return self if chosen.all() else Cells(cells, self.decimal)

    def replaced(self, by_label: dict[str, str]) -> "Cells":
        distinct = [
            by_label.get(self.labels.get(identity, ""), cell)
            for identity, cell in zip(self._identities, self._distinct, strict=True)
        ]
        return Cells(np.array([*distinct, ""], object)[self._index], self.decimal)

    def groups(self) -> Any:
        """A number from 0 for each distinct answer. A row with none is a group of its own."""
        answers = [*(i if i in self.counts else None for i in self._identities), None]
        codes = pd.factorize(np.array(answers, object)[self._index])[0]
        codes[codes < 0] = codes.max() + 1 + np.arange(np.sum(codes < 0))
        return codes

    @cached_property
    def _identities(self) -> list[Cell]:
        return [self.identity(cell) for cell in self._distinct]

    @cached_property
    def counts(self) -> Counter[Cell]:
        """How many rows give each answer: a number, or a text's key."""
        counts: Counter[Cell] = Counter()
        for identity, count in zip(self._identities, self._row_counts, strict=True):
            if not (isinstance(identity, str) and NO_VALUE.fullmatch(identity)):
                counts[identity] += count
        return counts

    @cached_property
    def labels(self) -> dict[Cell, str]:
        """Each answer's commonest spelling."""
        spellings = zip(self._row_counts, self._distinct, self._identities, strict=True)
        ranked = sorted(spellings, key=lambda one: (one[0], as_text(one[1]).swapcase()))
        return {
            i: as_text(cell if isinstance(i, str) else i)
            for _, cell, i in ranked
            if i in self.counts
        }

    @cached_property
    def _row_counts(self) -> list[int]:
        return np.bincount(self._index[self._index >= 0], minlength=len(self._distinct)).tolist()

    def typed(self, column: Column, nearest: bool = False) -> tuple[pd.Series, list[str]]:
        """The column's values, and the answers that it has no place for, which become missing.

        With `nearest`, a number up to one step from a level of a numeric scale takes that level.
        """
        missing = identities(column.missing)
        answers = [answer for answer in self.counts if answer not in missing]
        places: dict[Cell, float] = {}
        if column.kind == "numeric":
            numbers = (as_limit(a, self.decimal) if isinstance(a, str) else a for a in answers)
            places = {
                a: number for a, number in zip(answers, numbers, strict=True) if number is not None
            }
        else:
            levels = [_declared(level) for level in column.levels]
            known = {self.identity(level): p for p, level in enumerate(column.levels)}
            known |= {level: place for place, level in enumerate(levels)}
            places = {answer: known[answer] for answer in answers if answer in known}
            if nearest and column.kind == "ordinal" and not any(isinstance(v, str) for v in levels):
                scale = np.array(levels, float)
                for answer in (answer for answer in answers if not isinstance(answer, str)):
                    if np.abs(scale - answer).min() <= np.diff(np.sort(scale)).max(initial=0):
                        places[answer] = int(np.abs(scale - answer).argmin())
        values = np.array([*(places.get(i, np.nan) for i in self._identities), np.nan])[self._index]
        strays = [self.labels[answer] for answer in answers if answer not in places]
        if column.kind != "numeric":
            codes = np.nan_to_num(values, nan=-1).astype(int)
            values = pd.Categorical.from_codes(codes, list(column.levels), column.kind == "ordinal")
        return pd.Series(values, name=column.name), strays


def identities(labels: Iterable[str]) -> set[Cell]:
    return set(map(_declared, labels))


def _declared(label: str) -> Cell:
    """A schema writes its numbers with a point, whatever the file does."""
    number = as_number(label, ".")
    return key(label) if number is None else number


def cells_of(sheet: Sheet, names: list[str], decimal: str | None) -> dict[str, Cells]:
    """A column's own numbers decide its decimal mark; failing that, the other columns' do."""
    marks = {
        name: decimal_marks(pd.unique(values)) if values.dtype == object else (set(), None)
        for name, values in sheet.columns.items()
    }
    proofs = Counter(mark for proven, _ in marks.values() for mark in proven)
    in_file = set(proofs)
    if proofs[","] == 1 and sheet.usual_decimal:  # one column of "1,2" may list ticked options
        in_file.add(sheet.usual_decimal)
    found = {}
    for name in names:
        values, (proven, doubtful) = sheet.columns[name], marks[name]
        choices = {decimal} if decimal else proven or in_file
        if doubtful and len(choices) != 1:
            if choices or "," in doubtful or sheet.usual_decimal is None:
                raise InputError(
                    f"in column {name!r}, the mark in {doubtful!r} could set off decimals or "
                    "thousands; say which is the decimal mark with the option decimal"
                )
        elif len(choices) > 1:  # typed by several hands, but no cell is in doubt
            values = (
                np.array([_in_either_mark(cell) for cell in values], object) if proven else values
            )
        found[name] = Cells(values, choices.copy().pop() if len(choices) == 1 else ".")
    return found


def _in_either_mark(cell: Cell) -> Cell:
    number = as_number(cell, ",")
    return cell if number is None else number

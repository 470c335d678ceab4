"""Spreadsheets, Parquet, SPSS and Stata."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq
import pyreadstat
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from metricbench.data.limits import check_shape
from metricbench.data.reading.extra_rows import Row
from metricbench.data.reading.grid import TOP, find_table
from metricbench.data.reading.sheet import Sheet, as_cell, as_text, from_frame, key, tidy
from metricbench.data.schema import Column, ReadOptions
from metricbench.errors import InputError, unknown, wording


def read_workbook(path: Path, options: ReadOptions, expected: Collection[str]) -> Sheet:
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        if options.sheet is None:
            names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        elif options.sheet in book.sheet_names:
            names = [options.sheet]
        else:
            raise InputError(unknown("sheet", options.sheet, book.sheet_names))
        grids = {name: grid for name in names if (grid := _grid(book.get_sheet_by_name(name)))}
    wanted = set(map(key, expected))
    # A codebook names each column in a row of its own; the data's header names them all in one.
    hits = {
        name: max(
            (len(wanted & set(map(key, cells))), sum(c != "" for c in cells))
            for _, cells in grid[:TOP]
        )
        for name, grid in grids.items()
    }
    best = [name for name in grids if hits[name] == max(hits.values())]
    if len(best) > 1:
        raise InputError(
            f"the sheets {', '.join(map(repr, best))} all fit; pick one with the option sheet"
        )
    sheet = find_table(grids[best[0]] if best else [], expected, options.header)
    if len(grids) > 1:
        sheet.notes.insert(
            0, wording(f"Read the sheet {best[0]!r}. The option sheet picks another.")
        )
    return sheet


def _grid(sheet: Any) -> list[Row]:
    check_shape(sheet.height - 1, sheet.width)
    rows = enumerate(sheet.to_python(), 1 + (sheet.start or (0, 0))[0])
    return [(line, list(map(as_cell, row))) for line, row in rows if any(c != "" for c in row)]


def read_parquet(path: Path) -> Sheet:
    with pq.ParquetFile(path) as file:
        check_shape(file.metadata.num_rows, file.metadata.num_columns)
        frame = file.read().to_pandas()
    return from_frame(frame.reset_index() if any(frame.index.names) else frame)


def read_statistical(path: Path, kind: str) -> Sheet:
    """`kind` is sav, por or dta. Codes become their labels, and declared missing codes empty."""
    read = getattr(pyreadstat, f"read_{kind}")
    about = read(path, metadataonly=True)[1]
    check_shape(about.number_rows or 0, about.number_columns)
    frame, about = read(path)
    sheet = from_frame(frame)
    for name, original in zip(sheet.columns, frame.columns, strict=True):
        if title := about.column_names_to_labels.get(original):
            sheet.titles[name] = tidy(title)
        labels = {
            as_cell(code): tidy(label)
            for code, label in about.variable_value_labels.get(original, {}).items()
        }
        _apply_labels(sheet, name, labels, about.variable_measure.get(original))
    return sheet


def _apply_labels(sheet: Sheet, name: str, labels: dict[Any, str], measure: str | None) -> None:
    cells = [as_cell(value) for value in sheet.columns[name]]
    codes = sorted(set(cells) - {""})
    labelled, uses = (
        [code for code in codes if labels.get(code)],
        Counter(map(key, labels.values())),
    )
    texts = {code: as_text(code) for code in codes}
    named = texts | {
        code: labels[code] + (f" ({as_text(code)})" if uses[key(labels[code])] > 1 else "")
        for code in labelled
    }
    as_labels = np.array([named.get(cell, "") for cell in cells], object)
    # With labels on a scale's ends alone, or on a few special values, the numbers say more.
    if labelled and (len(labelled) > max(2, len(codes) / 2) or labelled == codes):
        sheet.other_form[name], sheet.columns[name], texts = sheet.columns[name], as_labels, named
        sheet.code_order[name] = list(named.values())
    elif labelled:
        sheet.other_form[name] = as_labels
        shown = ", ".join(f"{as_text(code)} is {labels[code]!r}" for code in labelled[:5])
        sheet.notes.append(wording(f"{name!r} is read as numbers, among which {shown}."))
    if measure == "ordinal":
        sheet.declared[name] = Column(name=name, kind="ordinal", levels=tuple(texts.values()))

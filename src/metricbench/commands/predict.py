"""Classifying a file's rows with a saved model."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

from metricbench.data.reading.formats import read_file
from metricbench.data.reading.sheet import Sheet, as_cell, as_text
from metricbench.data.schema import ReadOptions
from metricbench.errors import InputError
from metricbench.models.model_file import load_model


def predictions(
    model_file: Path, file: Path, options: ReadOptions, certify_up_to: int | None
) -> tuple[str, list[str]]:
    """As CSV, with the columns that the model leaves out, such as ids; and notes on the reading."""
    model = load_model(model_file)[0]
    if options.header is None and not model.description.header:
        options = options.model_copy(update={"header": False})
    sheet = read_file(file, options, [column.name for column in model.description.used_columns])
    X, warnings = model.encode(sheet, options.decimal)
    (codes, shares), classes = model.classify(X), model.table.class_names
    assert shares is not None
    columns: list[tuple[str, Iterable[object]]] = [
        ("line", sheet.lines) if sheet.lines else ("row", range(1, len(X) + 1)),
        *(
            (name, [as_text(as_cell(cell)) for cell in sheet.columns[sheet.find(name)]])
            for name in model.description.ignored_names
            if _has(sheet, name)
        ),
        ("predicted", [classes[code] for code in codes]),
        *([] if certify_up_to == 0 else [("certified", model.certify(X, certify_up_to))]),
        *(
            (f"p({name})", [f"{share:.6g}" for share in column])
            for name, column in zip(classes, shares.T, strict=True)
        ),
    ]
    output = io.StringIO()
    texts = ([as_spreadsheet_text(str(cell)) for cell in (name, *cells)] for name, cells in columns)
    csv.writer(output, lineterminator="\n").writerows(zip(*texts, strict=True))
    return output.getvalue(), sheet.notes + warnings


def as_spreadsheet_text(text: str) -> str:
    """Guarded by an apostrophe if a spreadsheet would run it as a formula."""
    return (
        f"'{text}" if re.match(r"[=+@-]", text) and not re.fullmatch(r"[-+]?[\d.]+", text) else text
    )


def _has(sheet: Sheet, name: str) -> bool:
    try:
        return bool(sheet.find(name))
    except InputError:
        return False

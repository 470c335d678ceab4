"""Classifying a file's rows with a saved model."""

import csv
import io
import re
from pathlib import Path

from metricbench.data.reading.files import read_file
from metricbench.data.reading.sheet import Sheet, as_cell, as_text
from metricbench.data.schema import ReadOptions
from metricbench.errors import InputError
from metricbench.models.files import load_model


def predictions(model: Path, file: Path, options: ReadOptions) -> tuple[str, list[str]]:
    """As CSV, with the columns that the model leaves out, such as ids; and notes on the reading."""
    predictor = load_model(model)[0]
    if options.header is None and not predictor.table.about["header"]:
        options = options.model_copy(update={"header": False})
    sheet = read_file(file, options, [column.name for column in predictor.columns])
    X, warnings = predictor.encode(sheet, options.decimal)
    shares, classes = predictor.probabilities(X), predictor.table.target.cat.categories.tolist()
    left_out = [c["name"] for c in predictor.table.about["columns"] if c["kind"] == "ignored"]
    ids = [name for name in left_out if _has(sheet, name)]
    id_cells = [
        [as_text(as_cell(cell)) for cell in sheet.columns[sheet.find(name)]] for name in ids
    ]
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(
        map(
            as_spreadsheet_text,
            [
                "line" if sheet.lines else "row",
                *ids,
                "predicted",
                *(f"p({name})" for name in classes),
            ],
        )
    )
    for place, row in enumerate(shares):
        texts = [*(cells[place] for cells in id_cells), classes[row.argmax()]]
        writer.writerow(
            [
                sheet.lines[place] if sheet.lines else place + 1,
                *map(as_spreadsheet_text, texts),
                *(f"{share:.6g}" for share in row),
            ]
        )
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

"""Rows inside a table that are no records. Each function notes what it takes out."""

import re

from metricbench.data.reading.sheet import Cell, as_text, key
from metricbench.errors import wording

Row = tuple[int, list[Cell]]
"""Its line in the file, and its cells."""

NUMBER = re.compile(r"[-+(]?[\d.,]*\d[\d.,]*(e[-+]?\d+)?[%)]?")
GAP = re.compile(r"\?|n/?a|")
SUMMARY = re.compile(
    r"(grand |sub-? ?)?(totals?|sum|summe|gesamt|average|mean|median|sd|std|stdev|min|max|n|count)"
    r"( ?[:(].*)?"
)
# What Qualtrics and SurveyMonkey write under their headers.
SUBHEADING = re.compile(r'\{"importid":.*|(open-ended )?response')
SAMPLE = 500


@wording
def first_text(row: Row) -> str:
    return repr(next(as_text(cell) for cell in row[1] if cell != "")[:40])


def is_numeric(cell: Cell) -> bool:
    """Or a gap among numbers."""
    return bool(NUMBER.fullmatch(key(cell)) or GAP.fullmatch(key(cell)))


def without_extra_rows(rows: list[Row], names: list[Cell], notes: list[str]) -> list[Row]:
    kept = [row for row in rows if row[1] != names and not _is_comment(row[1], len(names))]
    if len(kept) < len(rows):
        notes.append(
            wording(f"Skipped {len(rows) - len(kept)} comment(s) or repeat(s) of the header.")
        )
    depth = max((p + 1 for p in range(min(len(kept), 3)) if _is_subheading(kept[p:])), default=0)
    for row in kept[:depth] if any(names) else ():
        notes.append(wording(f"Skipped line {row[0]} as part of the header, {first_text(row)}."))
        kept.pop(0)
    while kept and _is_footer(kept, len(names)):
        row = kept.pop()
        notes.append(wording(f"Skipped line {row[0]} below the table, {first_text(row)}."))
    return kept


def _is_comment(cells: list[Cell], width: int) -> bool:
    return len(cells) < width and str(cells[0]).startswith(("# ", "// "))


def _column(rows: list[Row], place: int) -> list[Cell]:
    return [cells[place] for _, cells in rows if place < len(cells) and cells[place] != ""]


def _is_subheading(rows: list[Row]) -> bool:
    """Questions or units: words that no other row has, even over columns of numbers."""
    cells = {place: cell for place, cell in enumerate(rows[0][1]) if cell != ""}
    if len(cells) > 1 and not any(key(cell).strip("-") for cell in cells.values()):
        return True  # a rule under the header, or dashes for "no unit"
    if sum(bool(SUBHEADING.fullmatch(key(cell))) for cell in cells.values()) > len(cells) / 2:
        return not any(cells[place] in _column(rows[1:SAMPLE], place) for place in cells)
    if len(rows) < 10 or any(NUMBER.fullmatch(key(cell)) for cell in cells.values()):
        return False
    below = {place: _column(rows[1:SAMPLE], place) for place in cells}
    over_numbers = [
        p for p in cells if below[p] and not is_numeric(cells[p]) and all(map(is_numeric, below[p]))
    ]
    return bool(over_numbers) and not any(cells[place] in below[place] for place in cells)


def _is_footer(rows: list[Row], width: int) -> bool:
    (place, lead), *others = ((p, key(cell)) for p, cell in enumerate(rows[-1][1]) if cell != "")
    looks_so: object
    if others:
        looks_so = SUMMARY.fullmatch(lead) and all(is_numeric(cell) for _, cell in others)
    else:
        sentence = ":" in lead or len(lead.split()) > 2 or len(rows[-1][1]) < width
        looks_so = (
            width > 2
            and place == 0
            and not is_numeric(lead)
            and (sentence or SUMMARY.fullmatch(lead))
        )
    # "Average" or "N" may be an answer: surely so if others give it, and maybe among few rows.
    plain = not others or len(rows) > 10 or "total" in lead
    return bool(looks_so and plain and lead not in map(key, _column(rows[:-1], place)))

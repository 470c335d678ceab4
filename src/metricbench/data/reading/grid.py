"""Finding the table in a grid of cells, among titles, empty rows, totals and footnotes."""

import re
from collections import Counter
from collections.abc import Collection

from metricbench.data.limits import check_shape
from metricbench.data.reading.extra_rows import Row, first_text, is_numeric, without_extra_rows
from metricbench.data.reading.sheet import Cell, Sheet, as_text, from_rows, key
from metricbench.errors import InputError, wording

TOP = 30  # the rows among which a header is looked for
RULE = re.compile(r"[-=_:+| ]{3,}|[,;]*")


def find_table(rows: list[Row], expected: Collection[str], header: bool | None) -> Sheet:
    """`expected` are names that the header may have, which is the surest way to find it."""
    rows = [row for row in rows if any(not RULE.fullmatch(as_text(cell)) for cell in row[1])]
    if not rows:
        raise InputError("the file is empty")
    check_shape(len(rows) - 1, max(_end(cells) for _, cells in rows))
    notes: list[str] = []
    named = None if header is False else _row_naming(rows, expected)
    start = _first_full_row(rows) if named is None else named
    if header is False:  # then a line with all its separators is a record, however empty
        start = next(p for p in range(start + 1) if len(rows[p][1]) >= len(rows[start][1]))
    if start:
        notes.append(
            wording(f"Skipped {start} line(s) above the table, starting {first_text(rows[0])}.")
        )
    rows = rows[start:]
    if header is None:
        header = named is not None or not _is_data(rows)
    if header:
        names, rows = _names(rows[0][1], rows[1:]), rows[1:]
    else:
        width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
        names = [""] * width
    rows = without_extra_rows(rows, names, notes)
    body = _rectangular(rows, len(names), notes)
    used = [p for p, name in enumerate(names) if name != "" or any(row[p] != "" for row in body)]
    names = [names[p] if header else str(p + 1) for p in used]
    sheet = from_rows(names, [[row[p] for p in used] for row in body], notes)
    sheet.has_header, sheet.lines = header, [line for line, _ in rows]
    return sheet


def _filled(cells: list[Cell]) -> int:
    return len(cells) - cells.count("")


def _end(cells: list[Cell]) -> int:
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1] != ""), 0)


def _first_full_row(rows: list[Row]) -> int:
    counts = sorted(_filled(cells) for _, cells in rows[: 10 * TOP])
    usual = counts[len(counts) * 3 // 4]
    return next(place for place, (_, cells) in enumerate(rows) if _filled(cells) > usual / 2)


def _row_naming(rows: list[Row], expected: Collection[str]) -> int | None:
    # A number proves nothing: it is how the columns of a file without a header are named.
    wanted = {key(name) for name in expected if not name.isdigit()}
    first = _first_full_row(rows)
    hits = {
        p: len(wanted & set(map(key, rows[p][1])))
        for p in range(first, min(len(rows), first + TOP))
    }
    best = max(hits, key=lambda place: hits[place])
    # One hit below the first full row counts only if it is not just an answer in that column.
    return best if hits[best] and (best == first or not _is_data(rows[best:])) else None


def _is_data(rows: list[Row]) -> bool:
    """Whether most of the first row's cells are numbers, or answers that other rows give too."""
    first, alike = rows[0][1], 0
    for place, cell in enumerate(first):
        below = (
            key(cells[place]) for _, cells in rows[1:500] if place < len(cells) and cells != first
        )
        alike += cell != "" and (is_numeric(cell) or key(cell) in below)
    return alike > _filled(first) / 2


def _names(header: list[Cell], rows: list[Row]) -> list[Cell]:
    """R writes row names under no heading, so that every row is one longer than the header."""
    lengths = {len(cells) for _, cells in rows}
    if lengths == {len(header) + 1} and any(cells[-1] != "" for _, cells in rows):
        if len({cells[0] for _, cells in rows}) == len(rows):
            return ["", *header]
        return [*header, ""]
    return header


def _rectangular(rows: list[Row], width: int, notes: list[str]) -> list[list[Cell]]:
    for line, cells in rows:
        if _end(cells) > width:
            raise InputError(
                f"line {line} has {_end(cells)} cells, but the table has {width} columns; put "
                "quotes around a value that contains the separator, or give the option separator"
            )
    if short := [line for line, cells in rows if len(cells) < width]:
        notes.append(
            wording(
                f"{len(short)} line(s) end early, from line {short[0]}; the rest counts as empty."
            )
        )
    return [(cells + [""] * (width - len(cells)))[:width] for _, cells in rows]

"""Numbers as people write them: 1,234.5 and 1.234,5, with currency signs, percents and spaces."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache

from metricbench.data.reading.sheet import Cell

DECORATION = re.compile(r"[$€£¥₹%]|^(usd|eur|gbp|chf)|(usd|eur|gbp|chf)$", re.IGNORECASE)
PATTERNS = {
    decimal: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{group} ']\d{{3}})+|[1-9]\d?(,\d\d)+,\d{{3}})"
        rf"([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?",
        re.ASCII,
    )
    for decimal, group in (".,", ",.")
}


@lru_cache(maxsize=2**16)
def as_number(cell: Cell, decimal: str) -> float | None:
    if not isinstance(cell, str):
        return cell if math.isfinite(cell) else None
    text = re.sub(r"^[-\u2212\u2013] *", "-", DECORATION.sub("", cell).strip())
    if negative := re.fullmatch(r"\( ?(.+?) ?\)|(.*\d)-", text):  # as accountants write them
        text = f"-{negative[1] or negative[2]}"
    if not PATTERNS[decimal].fullmatch(text):
        return None
    number = float(re.sub(f"[^-+\\deE{decimal}]", "", text).replace(",", "."))
    return number if math.isfinite(number) else None


def decimal_marks(cells: Iterable[Cell]) -> tuple[set[str], str | None]:
    """The marks that some cell proves, and a cell such as 1,234 whose value depends on the mark."""
    proven, doubtful = set(), None
    for cell in cells:
        if isinstance(cell, str) and ("," in cell or "." in cell):
            point, comma = as_number(cell, "."), as_number(cell, ",")
            if point is not None and comma is not None:
                doubtful = doubtful or (cell if point != comma else None)
            elif point is not None or comma is not None:
                proven.add("." if comma is None else ",")
    return proven, doubtful

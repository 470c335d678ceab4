"""Numbers as people write them: 1,234.5 and 1.234,5, with currency signs, percents and spaces."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache

from metricbench.data.reading.sheet import Cell, as_text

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
        return _rounded(cell)
    text = re.sub(r"^[-\u2212\u2013] *", "-", DECORATION.sub("", cell).strip())
    if negative := re.fullmatch(r"\( ?(.+?) ?\)|(.*\d)-", text):  # as accountants write them
        text = f"-{negative[1] or negative[2]}"
    if not PATTERNS[decimal].fullmatch(text):
        return None
    return _rounded(float(re.sub(f"[^-+\\deE{decimal}]", "", text).replace(",", ".")))


def as_limit(text: str, decimal: str) -> float | None:
    """The 5 of a result such as "<5", which is beyond what could be measured."""
    bounded = re.fullmatch(r"(?:[<>]=?|[≤≥]) ?(.+)", text)
    return as_number(bounded[1], decimal) if bounded else None


def _rounded(number: float) -> float | None:
    """To the digits that a level's name has, so that 0.1 + 0.2 and 0.3 are one answer."""
    return float(as_text(number)) if math.isfinite(number) else None


def decimal_marks(cells: Iterable[Cell]) -> tuple[set[str], str | None]:
    """The marks that some cell proves, and a cell such as 1,234 whose value depends on the mark."""
    proven, doubtful = set(), None
    for cell in cells:
        if isinstance(cell, str) and ("," in cell or "." in cell):
            point, comma = as_number(cell, "."), as_number(cell, ",")
            if point is not None and cell.startswith(("$", "£")) and "," in cell:
                proven.add(".")
            elif point is not None and comma is not None:
                doubtful = doubtful or (cell if point != comma else None)
            elif point is not None or comma is not None:
                proven.add("." if comma is None else ",")
    return proven, doubtful

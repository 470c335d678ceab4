"""Deciding one column's kind and levels, with the reason in words."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from metricbench.data.inference.cells import Cells
from metricbench.data.inference.numbers import as_limit
from metricbench.data.inference.scales import natural_order
from metricbench.data.reading.sheet import Cell, as_text
from metricbench.data.schema import Column
from metricbench.errors import wording
from metricbench.features.layout import Kind

MOST_RANKS = 11  # a scale from 0 to 10
NOT_A_VALUE = re.compile(r"n/?a|n\.a\.?|nan|null|nil|-+|missing|#?n/d|[-+]?inf(inity)?")
NON_ANSWER = re.compile(
    rf"{NOT_A_VALUE.pattern}|unknown|dk|inap|(i )?(don'?t|do not) know|not (applicable|available|"
    r"known|sure|stated|recorded|answered)|no (answer|response|opinion)|prefer not to (say|answer)|"
    r"refused|declined|unsure|can'?t say"
)
ID_NAME = re.compile(r"(.*[\W_])?(id|uuid|identifier)|id[\W_].*|(case|subject|patient|resp|user)id")
COUNTER_NAME = re.compile(
    r"((case|record|row|line|serial|subject|patient|participant|respondent|student|customer|"
    r"interview|sample|study|hospital|phone)[\W_]*)?(no|nr|num|number|index|row|code|key|#)\.?"
    r"|unnamed.*|mrn"
)
MEASURE_NAME = re.compile(
    r"(.*[\W_])?(age|years?|days|score|income|salary|weight|height)([\W_].*)?"
)
DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?[- ][a-z]{3,9}[- ]\d{2,4}|"
    r"([a-z]+, )?[a-z]{3,9}\.? \d\d?, \d{4})([ t].*)?|\d\d?:\d\d(:\d\d)?( ?[ap]m)?"
)


@dataclass(frozen=True)
class Decision:
    column: Column
    reason: str
    warning: str = ""
    is_id: bool = False


def plain_name(name: str) -> str:
    """In lower case, with spaces between its words."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]", " ", name).casefold()


@wording
def quoted(labels: Iterable[str], most: int = 4) -> str:
    labels = list(labels)
    more = f" and {len(labels) - most} more" if len(labels) > most else ""
    return ", ".join(repr(label[:40]) for label in labels[:most]) + more


def missing_marks(columns: Iterable[Cells]) -> set[Cell]:
    """Words such as "NA" that stand among numbers, and so are how this file marks a gap."""
    marks: set[Cell] = set()
    for cells in columns:
        words = [answer for answer in cells.counts if isinstance(answer, str)]
        if len(words) < len(cells.counts) and all(map(NOT_A_VALUE.fullmatch, words)):
            marks.update(words)
    return marks


def decide(name: str, cells: Cells, gaps: Collection[Cell]) -> Decision:
    """A kind for any column. `gaps` are the answers already known to mean that there is none."""
    answers = [answer for answer in cells.counts if answer not in gaps]
    numbers = sorted(answer for answer in answers if not isinstance(answer, str))
    words = [answer for answer in answers if isinstance(answer, str)]
    evasive = [word for word in words if NON_ANSWER.fullmatch(word)]

    def decision(
        kind: Kind,
        reason: str,
        levels: Iterable[str] = (),
        dropped: Iterable[Cell] = (),
        warning: str = "",
    ) -> Decision:
        missing = sorted(cells.labels[a] for a in {*dropped, *gaps} if a in cells.counts)
        reason += wording(f"; {quoted(missing)} read as missing") if missing else ""
        return Decision(
            Column(name=name, kind=kind, levels=tuple(levels), missing=tuple(missing)),
            reason,
            warning,
        )

    def labels(chosen: Iterable[Cell]) -> list[str]:
        return [cells.labels[answer] for answer in chosen]

    odd = [word for word in words if word not in evasive and word != "none"]
    rows = sum(cells.counts[answer] for answer in answers)
    if len(numbers) > MOST_RANKS and (
        len(odd) <= len(numbers) / 4 or sum(map(cells.counts.__getitem__, odd)) <= rows / 10
    ):
        limits = [word for word in odd if as_limit(word, cells.decimal) is not None]
        readings = {
            wording("missing"): [word for word in odd if word not in limits],
            wording("that limit"): limits,
        }
        warning = "; ".join(
            wording(f"{quoted(labels(found))} among its numbers read as {what}")
            for what, found in readings.items()
            if found
        )
        dropped = [word for word in words if word not in limits]
        return decision(
            "numeric",
            wording("numbers"),
            (),
            dropped,
            warning or _list_warning(cells, numbers) or _code_warning(numbers),
        )
    if numbers and len(words) == len(evasive):
        whole = all(number.is_integer() for number in numbers)
        if (
            (whole and numbers[-1] - numbers[0] < MOST_RANKS)
            or (whole and 4 * len(numbers) <= rows)
            or len(numbers) == 2
        ):
            return decision(
                "ordinal", wording("a few numbers"), labels(numbers), words, _code_warning(numbers)
            )
        return decision(
            "numeric",
            wording("numbers"),
            (),
            words,
            _list_warning(cells, numbers) or _code_warning(numbers),
        )
    for left_out in ([], evasive) if len(answers) <= 100 else ():
        order = natural_order(labels(answer for answer in answers if answer not in left_out))
        if order and (len(order) > 2 or not left_out):
            return decision("ordinal", wording("a known scale, or ranges"), order, left_out)
    kept = [word for word in words if word in evasive or word == "none"]
    reason = wording(
        "no order is known" + (f"; {quoted(labels(kept))} kept as an answer" if kept else "")
    )
    warning = _stray_warning(cells, [answer for answer in answers if answer not in evasive])
    return decision("nominal", reason, labels([*numbers, *sorted(words)]), (), warning)


@wording
def _stray_warning(cells: Cells, answers: list[Cell]) -> str:
    """About one or two answers, such as typing slips, without which there would be an order."""
    rarest = sorted(answers, key=lambda answer: cells.counts[answer])[:12]
    for strays in (*combinations(rarest, 1), *combinations(rarest[:4], 2)):
        rest = [cells.labels[answer] for answer in answers if answer not in strays]
        if 2 < len(rest) <= 100 and natural_order(rest):
            names = quoted(cells.labels[answer] for answer in strays)
            return f"nominal, though it would have an order without {names}"
    return ""


@wording
def _list_warning(cells: Cells, numbers: list[float]) -> str:
    """About "1,2" and "2,3", where the digits after the comma are always the higher."""
    pairs = [as_text(number).partition(".")[::2] for number in numbers if not number.is_integer()]
    if cells.decimal == "," and pairs and all(len(a + b) == 2 and a < b for a, b in pairs):
        return "read with decimal commas; if it lists ticked options, give the option decimal '.'"
    return ""


@wording
def _code_warning(numbers: list[float]) -> str:
    """About a 99 or a -9 that stands far from the other numbers."""
    for end, others in ((numbers[-1], numbers[:-1]), (numbers[0], numbers[1:])):
        nines = re.fullmatch(r"-[789]|9|-?9+[789]", f"{end:g}") and len(others) > 1
        if nines and np.abs(np.array(others) - end).min() >= max(others[-1] - others[0], 3):
            return f"{end:g} may be a code for no answer; if so, list it under missing"
    return ""


def why_ignored(column: Column, cells: Cells) -> Decision | None:
    """The decision to leave out a column that cannot describe a new row."""

    def ignored(reason: str, is_id: bool = False) -> Decision:
        return Decision(Column(name=column.name, kind="ignored"), reason, is_id=is_id)

    answers = [answer for answer, label in cells.labels.items() if label not in column.missing]
    rows, name = (
        sum(cells.counts[answer] for answer in answers),
        re.sub("(?<=[a-z])(?=[A-Z])", " ", column.name).casefold(),
    )
    if len(answers) < 2:
        return ignored(wording("the same in every row" if answers else "empty"))
    if ID_NAME.fullmatch(name) and len(answers) > min(MOST_RANKS, rows / 2):
        advice = wording("; if rows with one id belong together, name it as group")
        return ignored(wording("an id" + (advice if len(answers) < rows else "")), is_id=True)
    if (
        sum(cells.counts[a] for a in answers if isinstance(a, str) and DATE.fullmatch(a))
        > 0.9 * rows
    ):
        return ignored(
            wording("dates or times; a number made from them, such as an age, can be used")
        )
    if column.kind == "nominal" or (column.kind == "ordinal" and isinstance(answers[0], str)):
        if len(answers) > max(rows / 2, 8):
            short = sum(len(str(answer).split()) <= 3 for answer in answers) > 0.9 * len(answers)
            is_id = short and rows > 0.9 * len(cells)
            return ignored(wording("an id or free text: most of its values occur once"), is_id)
        once = [a for a in answers if cells.counts[a] == 1 and len(str(a).split()) > 3]
        return ignored(wording("free text")) if len(once) > max(len(answers) / 2, 8) else None
    values = cells.typed(column.model_copy(update={"kind": "numeric"}))[0].dropna().to_numpy()
    if len(values) > 8 and np.all(values == np.rint(values)) and len(answers) > 0.95 * rows:
        steps = np.diff(values)
        counting = np.ptp(values) < 1.5 * len(values) or np.all(steps > 0) or np.all(steps < 0)
        counting = counting and (len(values) > 30 or np.all(steps == 1))
        if COUNTER_NAME.fullmatch(name) or (counting and not MEASURE_NAME.fullmatch(name)):
            return ignored(wording("an id: whole numbers that count the rows"), is_id=True)
    return None

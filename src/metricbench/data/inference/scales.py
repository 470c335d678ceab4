"""The order of answers that are ranges or points on a common scale. Never the alphabet's."""

import re
from collections.abc import Callable, Sequence

from metricbench.data.inference.vocabulary import OPPOSITES, SCALES, STRENGTHS
from metricbench.data.reading.sheet import key

NEUTRAL = re.compile(r"neutral|undecided|neither\b.*|indifferent|no opinion|unsure|not sure")
BELOW = r"<=?|≤|under|less than|fewer than|below|up to|younger than"
ABOVE = r">=?|≥|over|more than|greater than|above|at least|older than"
RANGE = re.compile(
    rf"(?:(?:stage|grade|level|aged?|between|from) )?(?:({BELOW})|({ABOVE}))? ?[\[(]?[$€£]?"
    r"(-?\d{1,3}(?:[,. ]\d{3})+(?!\d)|-?\d+(?:[.,]\d+)?)(.*)"
)
RANGE_WORDS = re.compile(
    rf"\b({BELOW}|{ABOVE}|and up|to|and|or|more|less|fewer|older|younger|plus|old|st|nd|rd|th)\b"
)
DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30.4, "year": 365}

Ranks = list[float] | list[tuple[float, int]] | None


def natural_order(levels: list[str]) -> list[str] | None:
    """The levels from lowest to highest, or None unless each has a place of its own."""
    keys = [key(level) for level in levels]
    words = [re.sub(r"[-_.,/]+", " ", text.replace("'", "")).split() for text in keys]
    shared = (
        set.intersection(*({word.rstrip("s") for word in level} for level in words))
        if words
        else set()
    )
    attempts: list[tuple[Callable[[list[str]], Ranks], list[str]]] = [
        (_on_ranges, keys),
        (_on_two_poles, [" ".join(level) for level in words]),
        (_on_a_scale, [" ".join(level) for level in words]),
        # "Low risk" and "high risk" differ as "low" and "high" do.
        (
            _on_a_scale,
            [" ".join(w for w in level if w.rstrip("s") not in shared) for level in words],
        ),
    ]
    for rank, texts in attempts if len(levels) > 1 else ():
        if (ranks := rank(texts)) and len(set(ranks)) == len(levels):
            return [level for _, level in sorted(zip(ranks, levels, strict=True))]
    return None


def nearest_level(answer: str, levels: Sequence[str]) -> str | None:
    """The level next to a new answer on their common scale; between two, the lower."""
    order = natural_order([*levels, answer]) or []
    known = [level for level in order if level != answer]
    if known not in (list(levels), list(levels)[::-1]):
        return None
    return known[max(order.index(answer) - 1, 0)]


def _on_a_scale(texts: list[str]) -> Ranks:
    if len(texts) == 2 and max(map(len, texts)) == 1:  # M and S may as well be married and single
        return None
    for scale in SCALES:
        places = {word: float(place) for place, step in enumerate(scale) for word in step}
        if "very" in places:
            places[""] = places["very"] - 0.5  # "important", beside "very important"
        if all(text in places for text in texts):
            return [places[text] for text in texts]
    return None


def _on_two_poles(texts: list[str]) -> Ranks:
    for positive, negatives in OPPOSITES.items():
        places = {
            phrase.strip(): float(sign * strength)
            for pole, sign in [(positive, 1), *((word, -1) for word in negatives.split())]
            for adverb, strength in STRENGTHS.items()
            for phrase in (f"{adverb} {pole}", f"{pole} {adverb}")
        }
        if all(text in places or NEUTRAL.fullmatch(text) for text in texts):
            return [places.get(text, 0.0) for text in texts]
    return None


def _on_ranges(texts: list[str]) -> Ranks:
    """By the first number in "5-9", "under 18", "65+", "6 months" or "1 - poor"."""
    ends = {"none": -float("inf"), "never": -float("inf"), "more": float("inf")}
    ranks, units = [], set()
    for text in texts:
        if text in ends:
            ranks.append((ends[text], 0))
            continue
        if not (match := RANGE.fullmatch(text)):
            return None
        below, above, digits, rest = match.groups()
        grouped = re.fullmatch(r"-?[1-9]\d{0,2}([,. ]\d{3})+", digits)
        number = float(re.sub(r"[,. ]", "", digits) if grouped else digits.replace(",", "."))
        if not re.fullmatch(r" ?[-=.:()] ?[^\W\d]\D*", rest):  # a code's label has no unit
            # Only beside a currency does m mean millions.
            rest = rest if re.search("[$€£]", text) else re.sub(r"(?<![a-z])m\b", " metre", rest)
            factor, unit = _factor_and_unit(number, rest)
            number *= factor
            units.add(unit)
        lower = below or re.search(r"(or|and) (less|fewer|under|younger|below)", rest)
        ranks.append((number, -1 if lower else int(bool(above or rest))))
    return ranks if len(units - {""}) <= 1 and not set(texts) <= set(ends) else None


def _factor_and_unit(number: float, rest: str) -> tuple[float, str]:
    """What the words after a number multiply it by, and the unit that is left: "500k a year"."""
    factor = 1.0
    # In "1-5k" the k is for both ends, but in "500-1k" only for the second.
    multiple = re.match(r"(?: ?(?:-|to) ?[$€£]?(\d+(?:\.\d+)?))? ?([km])\b", rest)
    if multiple and number <= float(multiple[1] or number):
        factor = {"k": 1e3, "m": 1e6}[multiple[2]]
    plain = RANGE_WORDS.sub("", re.sub(r"\d+[km]?\b|\d|^ ?[km]\b", " ", rest))
    words = [word.rstrip("s") for word in re.findall(r"[^\W\d]+", plain)]
    if periods := [word for word in words if word in DAYS]:
        rate = len(periods) > 1 or "/" in rest or bool({"per", "a", "each", "every"} & set(words))
        if rate and len(periods) > 1:
            factor *= DAYS[periods[0]]
        factor *= 1 / DAYS[periods[-1]] if rate else DAYS[periods[0]]
        words = ["rate" if rate else "duration"]
    return factor, " ".join(dict.fromkeys(words))

"""What is said to the user: errors that need no traceback, and the mark on other messages."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import TypeVar

AFFECTS_RESULTS = False

Wording = TypeVar("Wording")


class InputError(ValueError):
    """Something that the user supplied is wrong, and the message says what.

    It is a `ValueError`. Commands show its message without a traceback.
    """


def wording(text: Wording) -> Wording:
    """Mark a message, or a function that only writes one, so that editing it refits nothing.

    What is raised or warned of needs no mark. `study.digests` has the rule.
    """
    return text


def unknown(what: str, name: object, valid: Iterable[str]) -> str:
    """A message that names a wrong choice and the nearest valid one."""
    by_lower = {choice.lower(): choice for choice in valid}
    nearest = get_close_matches(str(name).lower(), by_lower, n=1, cutoff=0)
    hint = f"; did you mean {by_lower[nearest[0]]!r}?" if nearest else ""
    return f"unknown {what} {name!r}{hint}"

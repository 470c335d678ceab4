"""What a search is told, as plain data."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Tuning:
    """A method, and how to tune it."""

    estimator: str
    built_in: bool
    space: str | None
    settings: dict[str, Any]
    search: dict[str, Any]
    encode_as: list[str]
    trials: int
    neighbors: list[int]
    ties: str
    score: str

"""What a search is told, as plain data."""

from dataclasses import dataclass
from typing import Any

from metricbench.tuning.scores import SCORES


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
    vote: str
    """One of "top_k" or "soft"; or "own" for a distance that has a vote of its own."""


VOTES = ("top_k", "soft")


def usual_vote(score: str) -> str:
    """Raw shares of k votes are poor probabilities, so no distance is judged by them unasked."""
    return "soft" if "probabilities" in SCORES[score].needs else "top_k"

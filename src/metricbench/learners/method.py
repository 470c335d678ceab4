"""`Method`: all that is known of a method without importing it."""

from dataclasses import dataclass, field
from typing import Any

AFFECTS_RESULTS = False  # the plan copies into each job the fields that do


@dataclass(frozen=True)
class Cost:
    """A rough guess at one fit's needs, for a cluster's scheduler."""

    seconds: float = 0.05
    per_column: float = 0.0
    per_cell: float = 2e-5
    per_pair: float = 2e-7
    megabytes: int = 1000

    def fit_seconds(self, rows: float, columns: float) -> float:
        by_column = self.per_column + self.per_cell * rows
        return self.seconds + by_column * columns + self.per_pair * rows**2


@dataclass(frozen=True)
class Method:
    title: str
    estimator: str
    """As "module:Class"."""
    space: str | None = None
    """As "module:function", which takes the training data and gives the stages of the search."""
    settings: dict[str, Any] = field(default_factory=dict)
    racing_settings: dict[str, Any] = field(default_factory=dict)
    """Those that stop its solver sooner, in a study with `racing`."""
    input: str | None = None
    """The one encoding that it reads. By default it takes those of the study, or of its entry."""
    vote: str | None = None
    """It is "own" if it settles its probabilities itself, so that no vote is chosen for it."""
    takes_gaps: bool = False
    """Whether it gets NaN for a missing ordinal or numeric answer, in place of the median."""
    stored_as: str | None = None
    """The class that a model's file holds it as, as "module:Class". Without one it is not saved."""
    is_distance: bool = True
    records: tuple[str, ...] = ()
    """What it keeps of its training, which decides the measures that apply to it."""
    built_in: bool = True
    exported: bool = True
    """Whether its class is a public name of `metricbench`."""
    extra: str | None = None
    """The optional package that it needs, which is also the name of its extra."""
    gpu: bool = False
    cost: Cost = Cost()
    colour: str | None = None
    reference: str = ""
    """For the report's paragraph on methods to cite."""
    note: str = ""
    """For the report to say about it."""

    @property
    def class_name(self) -> str:
        return self.estimator.rpartition(":")[2]

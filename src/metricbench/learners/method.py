"""`Method`: all that is known of a method without importing it."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from metricbench.data.outcome_kinds import OutcomeKind


@dataclass(frozen=True)
class Cost:
    """The seconds and memory of one trial on one fold, as sums of terms, with the search's size.

    Those of a file's usual methods are measured, and `benchmarks/estimate.py` checks them.
    """

    seconds: float = 0.01
    per_column: float = 0.0
    per_cell: float = 0.0
    per_pair: float = 0.0
    """Of a row that it fits or classifies, and a training row."""
    per_pair_and_question: float = 0.0
    per_cubed_column: float = 0.0
    per_gram_term: float = 0.0
    """Of the table times its transpose, whichever way round gives the smaller matrix."""
    per_row_and_class: float = 0.0
    per_batch_pair: float = 0.0
    """Of rows in one of up to four batches of up to 500, for each class."""
    per_changed_pair: float = 5e-8
    """Of a changed test row and a training row, in the measure `robustness`."""
    grid: int | None = None
    """How many settings there are to try, if they are few."""
    pilots: int = 0
    """How many are tried first, in a stage of their own."""
    without_racing: float = 1.0
    """How many times longer a fit takes without its `racing_settings`."""
    megabytes: int = 1000
    """What a cluster job asks for beyond its arrays."""
    floats_per_pair: float = 0.0
    """How many n x n matrices it holds at once."""
    floats_per_squared_column: float = 0.0
    floats_per_row_and_class: float = 0.0

    def fit_floats(self, rows: float, columns: float, classes: int) -> float:
        return (
            self.floats_per_pair * rows**2
            + self.floats_per_squared_column * columns**2
            + self.floats_per_row_and_class * rows * classes
        )

    def fit_seconds(
        self, rows: float, queries: float, columns: float, questions: float, classes: int
    ) -> float:
        pairs = rows * (rows + queries)
        return (
            self.seconds
            + self.per_column * columns
            + self.per_cell * (rows + queries) * columns
            + (self.per_pair + self.per_pair_and_question * questions) * pairs
            + self.per_cubed_column * columns**3
            + self.per_gram_term * rows * columns * min(rows, columns)
            + self.per_row_and_class * rows * (classes - 1)
            + self.per_batch_pair * min(rows, 2000) * min(rows, 500) * classes
        )


ROUGH_COST = Cost(seconds=0.05, per_cell=2e-5, per_pair=2e-7)


@dataclass(frozen=True)
class Look:
    """How every plot draws a method, in Matplotlib's notation."""

    colour: str
    marker: str | tuple[int, int, int]


@dataclass(frozen=True)
class Method:
    title: str
    estimator: str
    """As "module:Class"."""
    space: str | None = None
    """As "module:function", which takes the training data and gives the stages of the search."""
    outcomes: dict[OutcomeKind, dict[str, Any]] = field(default_factory=lambda: {"classes": {}})
    """The kinds of outcome that it serves, each with the fields that differ for that kind."""
    settings: dict[str, Any] = field(default_factory=dict)
    racing_settings: dict[str, Any] = field(default_factory=dict)
    """Those that make its solver quicker, in a study with `racing`."""
    input: str | None = None
    """The one encoding that it reads. By default it takes those of the study, or of its entry."""
    votes_itself: bool = False
    """Whether it predicts by itself, so that no neighbour vote is chosen for it."""
    takes_gaps: bool = False
    """Whether it gets NaN for a missing ordinal or numeric answer, in place of the median."""
    stored_as: str | None = None
    """Its kind in a model's file: a key of `STORED_CLASSES`. Without one it is not saved."""
    is_distance: bool = True
    records: tuple[str, ...] = ()
    """What it keeps of its training, which decides the measures that apply to it."""
    built_in: bool = True
    exported: bool = True
    """Whether its class is a public name of `metricbench`."""
    extra: str | None = None
    """The extra that installs the optional package that it needs."""
    gpu: bool = False
    cost: Cost = ROUGH_COST
    look: Look | None = None
    reference: str = ""
    """For the report's paragraph on methods to cite."""
    note: str = ""
    """For the report to say about it."""

    def for_outcome(self, kind: OutcomeKind) -> Self:
        """Give the method as it is for a kind of outcome that it serves."""
        return replace(self, **self.outcomes[kind], outcomes={kind: {}})

    @property
    def class_name(self) -> str:
        return self.estimator.rpartition(":")[2]

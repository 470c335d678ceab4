"""Where a catalogue set comes from, and how its typed table is made."""

from typing import Literal

from metricbench._utils.config_model import Strict
from metricbench.data.schema import Column, Label


class Source(Strict):
    """A file inside a wheel. `labels` is another, with the classes, if this one lacks them."""

    wheel: str
    member: str
    sha256: str
    format: Literal["text", "mnist"] = "text"
    separator: str = ","
    skip_lines: int = 0
    rows: int | None = None
    labels: "Source | None" = None


class Recipe(Strict):
    """Everything that decides the typed table of a catalogue set."""

    source: Source
    columns: tuple[Column, ...] = ()
    numbered_columns: int = 0
    """How many numeric columns follow those, named by their position."""
    target: Column
    merge_classes: dict[Label, tuple[Label, ...]] = {}
    sample: dict[Label, int] = {}
    """How many rows of each class to draw. Other classes are left out."""
    drop_classes: tuple[Label, ...] = ()
    discretise: int | None = None
    ambiguity: float = 0.0

    @property
    def all_columns(self) -> tuple[Column, ...]:
        places = range(len(self.columns), len(self.columns) + self.numbered_columns)
        return *self.columns, *(Column(name=str(place + 1), kind="numeric") for place in places)

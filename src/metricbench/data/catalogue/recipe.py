"""Where a catalogue set comes from, and how its typed table is made."""

from typing import Literal

from metricbench._utils.config_model import Strict
from metricbench.data.schema import Column, Label


class Source(Strict):
    """A file inside a wheel. `labels` is another, with the classes, if this one lacks them."""

    wheel: str
    member: str
    sha256: str
    format: Literal["text", "mnist", "r_frame"] = "text"
    separator: str = ","
    skip_lines: int = 0
    rows: int | None = None
    labels: "Source | None" = None
    names: tuple[str, ...] = ()
    """For a text file's columns, so that a recipe can pick them by name, as from an R frame."""
    blank_means: dict[str, Label] = {}
    """By column of an R frame, a real answer that its pickle stores as a gap."""


class Recipe(Strict):
    """Everything that decides the typed table of a catalogue set."""

    source: Source
    where: dict[str, Label] = {}
    """Keep only the rows that have these values, by column."""
    one_row_per: str | None = None
    """Keep only the first row with each value of this column, such as a family's number."""
    columns: tuple[Column, ...] = ()
    """Picked by name if the source has names. Otherwise all of them, in order, before the class."""
    numbered_columns: int = 0
    """How many numeric columns follow those, named by their position."""
    target: Column
    """Rows that lack it are left out."""
    cuts: tuple[float, ...] = ()
    """To cut a number into the target's levels: the highest value of each but the last."""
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

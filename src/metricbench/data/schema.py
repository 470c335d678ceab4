"""Plain descriptions of data: where a file is, what its columns mean, and how rows are split."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from metricbench.layout import Kind
from metricbench.strict import Strict, numbers_from_text


def _whole_number_as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _share_or_count(value: Any) -> Any:
    value = numbers_from_text(value)
    if (type(value) is int and value >= 1) or (type(value) is float and 0 < value < 1):
        return value
    raise ValueError(f"must be a share between 0 and 1, or a whole number of rows, not {value!r}")


Label = Annotated[str, BeforeValidator(_whole_number_as_text)]
Count = Annotated[int, Field(ge=1, strict=True), BeforeValidator(numbers_from_text)]
Size = Annotated[int | float, BeforeValidator(_share_or_count)]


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


class Column(Strict):
    name: str
    kind: Kind
    levels: tuple[Label, ...] = ()


class Recipe(Strict):
    """Everything that decides a typed table."""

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


class Split(Strict):
    """Sizes, as shares of all rows or as counts. Parts left out divide the remaining rows."""

    train: Size | None = None
    train_per_class: Count | None = None
    validation: Size | None = None
    test: Size | None = None
    refit: bool = False
    """Whether the winner is fitted again, on the training and validation rows together."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if (self.train is None) == (self.train_per_class is None):
            raise ValueError("give either train or train_per_class")
        sizes = (self.train, self.validation, self.test)
        total = round(sum(size for size in sizes if isinstance(size, float)), 9)
        if total > 1 or (total == 1 and not all(isinstance(size, float) for size in sizes)):
            raise ValueError(f"the shares add up to {total:g}, which leaves too few rows")
        return self

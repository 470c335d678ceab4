"""How a user's table was understood. It is stored as JSON with the table, and with its models."""

from typing import Any, Literal

from metricbench._utils.config_model import Strict
from metricbench.data.schema import Column


class DescribedColumn(Column):
    kind: Literal["ordinal", "nominal", "numeric", "ignored"]
    title: str
    """The question behind a short name, or ""."""
    reason: str
    has_other_levels: bool = False
    """Whether the data declare nominal levels that no row has."""
    n_missing: int


class Description(Strict):
    rows: int
    header: bool
    classes: list[tuple[str, int]]
    """Each class with its number of rows."""
    columns: list[DescribedColumn]
    notes: list[str]
    warnings: list[str]
    target: Column | None = None
    rows_without_label: int | None = None
    thresholds: tuple[float, ...] | None = None
    """Where a numeric target was cut into its classes."""
    group: str | None = None
    weight: str | None = None
    """This and the last are names of columns."""

    @property
    def used_columns(self) -> list[DescribedColumn]:
        return [column for column in self.columns if column.kind != "ignored"]

    @property
    def ignored_names(self) -> list[str]:
        return [column.name for column in self.columns if column.kind == "ignored"]

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)

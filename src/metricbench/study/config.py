"""A study's config. Every selection is a list, because Snakemake merges mappings."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    ValidationError,
    model_validator,
)

from metricbench.data.catalogue import catalogue
from metricbench.data.schema import Count, Label, Split
from metricbench.errors import InputError, unknown
from metricbench.strict import Strict, numbers_from_text, one_line
from metricbench.study.registry import MEASURES, METHODS

ENCODINGS = ("int", "bin")
NAME = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,59}"


def _file_name(name: str) -> str:
    if not re.fullmatch(NAME, name):
        raise ValueError(
            f"{name!r} becomes part of a path, so it must be up to 60 letters, digits, '_', '.' "
            "or '-', and start with a letter or digit"
        )
    return name


def _one_of(what: str, valid: Iterable[str]) -> BeforeValidator:
    def check(name: Any) -> Any:
        if not isinstance(name, str) or name not in valid:
            raise ValueError(unknown(what, name, valid))
        return name

    return BeforeValidator(check)


def _no_repeats(entries: list[Any]) -> list[Any]:
    seen = set()
    for name in (getattr(entry, "name", entry) for entry in entries):
        if name in seen:
            raise ValueError(f"{name!r} is listed twice")
        seen.add(name)
    return entries


Name = Annotated[Label, AfterValidator(_file_name)]
NUMBERS = BeforeValidator(numbers_from_text)
Seed = Annotated[int, Field(ge=0, lt=2**32, strict=True), NUMBERS]
Settings = Annotated[dict[str, JsonValue], NUMBERS]
Encoding = Annotated[str, _one_of("encoding", ENCODINGS)]
DISTINCT = AfterValidator(_no_repeats)
SOME = Field(min_length=1)


class Named(Strict):
    name: Name

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, entry: Any) -> Any:
        return {"name": entry} if isinstance(entry, str | int) else entry


class Preparation(Named):
    """What a data set's entry and a variant can both change about the data."""

    split: Split | None = None
    features: Count | None = None
    discretise: Annotated[int, Field(ge=2, le=100, strict=True), NUMBERS] | None = None
    ambiguity: Annotated[float, Field(ge=0, le=1, strict=True), NUMBERS] | None = None


class DatasetEntry(Preparation):
    base: str | None = None
    ordinal: list[Label] = []
    nominal: list[Label] = []
    drop_classes: list[Label] = []

    @property
    def origin(self) -> str:
        return self.base or self.name

    @model_validator(mode="after")
    def _in_catalogue(self) -> Self:
        if self.origin not in catalogue():
            raise ValueError(unknown("data set", self.origin, catalogue()))
        entry = catalogue()[self.origin]
        columns = [column.name for column in entry.columns]
        _check_among("column", self.ordinal + self.nominal, columns)
        _no_repeats(self.ordinal + self.nominal)
        for column in entry.columns:
            if column.kind == "numeric" and column.name in self.ordinal + self.nominal:
                raise ValueError(f"column {column.name!r} is numeric; use discretise")
        _check_among("class", self.drop_classes, entry.target.levels)
        if len(set(entry.target.levels) - set(self.drop_classes)) < 2:
            raise ValueError("drop_classes leaves fewer than two classes")
        return self


class Choice(Strict):
    """The values that a search draws from: a list of them, or an interval."""

    values: Annotated[list[JsonValue], SOME] | None = None
    low: Annotated[float, Field(allow_inf_nan=False)] | None = None
    high: Annotated[float, Field(allow_inf_nan=False)] | None = None
    log: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, choice: Any) -> Any:
        if not isinstance(choice, list | dict):
            raise ValueError(f"must be a list of values, or low and high, not {choice!r}")
        return numbers_from_text({"values": choice} if isinstance(choice, list) else choice)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.values is not None:
            if self.model_fields_set != {"values"}:
                raise ValueError("give a list of values or an interval, not both")
        elif self.low is None or self.high is None or self.low >= self.high:
            raise ValueError("an interval needs low, and a high above it")
        elif self.log and self.low <= 0:
            raise ValueError(f"low must be above 0 on a log scale, not {self.low:g}")
        return self


class MethodEntry(Named):
    base: str | None = None
    estimator: str | None = None
    settings: Settings = {}
    search: dict[str, Choice] = {}
    trials: Count | None = None
    datasets: Annotated[list[Label], SOME] | None = None
    encodings: Annotated[list[Encoding], SOME, DISTINCT] | None = None

    @model_validator(mode="after")
    def _defined(self) -> Self:
        if self.estimator is None:
            _check_among("method", [self.base or self.name], METHODS)
        elif self.base is not None:
            raise ValueError("give base or estimator, not both")
        elif not re.fullmatch(r"\w+(\.\w+)*[.:]\w+", self.estimator):
            raise ValueError(f"estimator must look like 'module:Class', not {self.estimator!r}")
        for name in self.settings.keys() & self.search.keys():
            raise ValueError(f"{name!r} is in both settings and search")
        return self


class Variant(Preparation):
    settings: Settings = {}
    datasets: Annotated[list[Label], SOME] | None = None
    methods: Annotated[list[Label], SOME] | None = None


class Config(Strict):
    name: Name
    datasets: Annotated[list[DatasetEntry], SOME, DISTINCT]
    encodings: Annotated[list[Encoding], SOME, DISTINCT]
    methods: Annotated[list[MethodEntry], SOME, DISTINCT]
    seeds: Annotated[list[Seed], SOME, DISTINCT]
    trials: Count
    ties: Annotated[str, _one_of("tie rule", ("share", "first"))] = "share"
    neighbors: Annotated[list[Count], SOME, DISTINCT] = [3]
    measures: Annotated[list[Annotated[str, _one_of("measure", MEASURES)]], DISTINCT] = []
    variants: Annotated[list[Variant], DISTINCT] = []

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.name.lower() == "reference":
            raise ValueError("the name 'reference' is taken by the committed results")
        # Built-in names stay valid in a limit, so that a study can be cut down without an error.
        datasets = [*(dataset.name for dataset in self.datasets), *catalogue()]
        methods = [*(method.name for method in self.methods), *METHODS]
        limited: list[MethodEntry | Variant] = [*self.methods, *self.variants]
        for entry in limited:
            _check_among("data set", entry.datasets or [], datasets)
        for variant in self.variants:
            _check_among("method", variant.methods or [], methods)
        return self


def _check_among(what: str, names: Iterable[str], valid: Iterable[str]) -> None:
    for name in names:
        if name not in valid:
            raise ValueError(unknown(what, name, valid))


def parse_config(values: Mapping[str, Any]) -> Config:
    try:
        return Config.model_validate(dict(values))
    except ValidationError as error:
        raise InputError(one_line(error, values)) from None

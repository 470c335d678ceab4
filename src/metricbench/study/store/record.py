"""`StudyRecord`: what a study's files say of it, typed.

It reads any release's JSON, and writes the same again. It is not checked against today's methods
and data sets, so a study opens without the code that it ran.
"""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from metricbench.data.description import Description, origin_of
from metricbench.data.outcome_kinds import OutcomeKind
from metricbench.errors import InputError
from metricbench.study.store.folder import StudyFolder

Entry = str | dict[str, Any]
"""An entry of a config's list, as a user would write it: a name alone, or its keys."""


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")

    def but(self, **changes: Any) -> Self:
        """Give a copy with these fields changed."""
        return self.model_copy(update=changes)

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)


class ScoreRecord(Record):
    function: str
    name: str
    lower_is_better: bool
    probabilities: bool


class ConfigRecord(Record):
    """The keys of `Config`. One that an earlier release lacked has the value that it implied."""

    name: str
    datasets: list[Entry]
    encodings: list[str]
    methods: list[Entry]
    seeds: list[int]
    trials: int
    ties: str
    neighbors: list[int]
    score: str
    measures: list[str]
    variants: list[Entry]
    vote: str | None = None
    scores: list[ScoreRecord] = []
    baselines: list[str] = []
    rivals: list[str] = []
    control: str | None = None
    racing: bool = False


class DatasetRecord(Record):
    name: str
    title: str
    credit: str
    note: str
    class_names: list[str] = []
    table: dict[str, Any] | None = None
    """What the typed table's header says about it, once that table exists."""

    @property
    def description(self) -> Description | None:
        """The account of how the data were understood. A catalogue set has none."""
        return origin_of(self.table or {})[0]

    @property
    def sha256(self) -> str:
        return (self.table or {}).get("sha256", "")


class MethodRecord(Record):
    name: str
    title: str
    note: str
    reference: str = ""
    baseline: str | None = None
    """The stored study that the method's results were joined from."""


class Sweep(Record):
    """The one number in which the variants differ."""

    setting: str
    values: dict[str, int | float]
    """The setting's values, by the variants' names."""


class StudyRecord(Record):
    config: ConfigRecord
    datasets: list[DatasetRecord]
    methods: list[MethodRecord]
    sweep: Sweep | None
    outcome: OutcomeKind = "classes"
    score_code: dict[str, str] = {}
    """A digest of the code of each of the user's scores."""
    control: str | None = None
    """The method that is tested against each of the others."""

    def dataset(self, name: str) -> DatasetRecord:
        return next(dataset for dataset in self.datasets if dataset.name == name)


class Manifest(Record):
    """A study as it was planned, which is all that the steps after its jobs are told."""

    study: StudyRecord
    jobs: list[dict[str, Any]]
    """The fields of each `Job`, which may be those of an earlier release."""
    storable: dict[str, list[str]] = {}
    """The "distances" and the "classifiers" that a model's file can hold."""
    bases: dict[str, str] = {}
    """The built-in method behind each method of the config."""


def keys_of(entry: Entry) -> dict[str, Any]:
    return {"name": entry} if isinstance(entry, str) else entry


def read_record(folder: StudyFolder) -> StudyRecord:
    """Read the record of a finished study, from the header of its scores."""
    from metricbench._utils import parquet  # only now, since it imports pyarrow

    return StudyRecord(**parquet.read(folder.collected("scores"), "scores", [])[1]["study"])


def read_manifest(folder: StudyFolder) -> Manifest:
    if (path := folder.manifest) is None:
        raise InputError(f"{folder} has no list of its jobs in plan/")
    return Manifest.model_validate_json(path.read_bytes())

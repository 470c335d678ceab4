"""A study's config. Every selection is a list, because Snakemake merges mappings."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    model_validator,
)

from metricbench._utils.config_model import Strict, numbers_from_text, validated
from metricbench._utils.imports import IMPORT_PATH, name_in
from metricbench.data.catalogue.entries import catalogue
from metricbench.data.outcome_kinds import OutcomeKind
from metricbench.data.schema import (
    ColumnEntry,
    Count,
    FileOptions,
    Label,
    ReadOptions,
    Split,
    as_list,
)
from metricbench.errors import unknown
from metricbench.learners.registry import METHODS
from metricbench.study.planning.measures import MEASURE_NAMES, USUAL_MEASURES
from metricbench.study.planning.outcomes import outcome_of_study
from metricbench.tuning.defaults import PLAIN_SCORES
from metricbench.tuning.own_score import OwnScore
from metricbench.tuning.score import Score
from metricbench.tuning.scores import SCORES
from metricbench.tuning.spec import RAW, TUNED_ENCODING, VOTES

ENCODINGS = ("int", "bin", TUNED_ENCODING, RAW)
NO_CONTROL = "none"
NAME = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,59}"


def _file_name(name: str) -> str:
    if not re.fullmatch(NAME, name):
        raise ValueError(
            f"{name!r} becomes part of a path, so it must be up to 60 letters, digits, '_', '.' "
            "or '-', and start with a letter or digit"
        )
    return name


def _one_of(what: str, valid: Iterable[str], or_own: bool = False) -> BeforeValidator:
    def check(name: Any) -> Any:
        if or_own and re.fullmatch(IMPORT_PATH, str(name)):
            return name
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
Measure = Annotated[str, _one_of("measure", MEASURE_NAMES, or_own=True)]
Share = Annotated[float, Field(ge=0, le=1, strict=True), NUMBERS]
VoteName = Annotated[str, _one_of("vote", VOTES)]
DISTINCT = AfterValidator(_no_repeats)
SOME = Field(min_length=1)


class Named(Strict):
    name: Name
    """A built-in name, or one of your own."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, entry: Any) -> Any:
        return {"name": entry} if isinstance(entry, str | int) else entry


class Preparation(Named):
    """What a data set's entry and a variant can both change about the data."""

    split: Split | None = None
    """By default, the catalogue's; for a file, `{test: 0.25, folds: 3}`."""
    features: Count | None = None
    """Keep only this many features, drawn anew for each seed."""
    discretise: Annotated[int, Field(ge=2, le=100, strict=True), NUMBERS] | None = None
    """Cut each numeric feature into this many levels of equal frequency, over all rows."""
    ambiguity: Share | None = None
    """As `slips`, but in the test rows too. With `discretise`, it is the share of each numeric
    feature's values that cross a threshold, and the values nearest a threshold are those that
    move."""
    label_noise: Share | None = None
    """The chance that a training or validation row gets another class, drawn at random, or
    another row's number."""
    slips: Share | None = None
    """The chance that an answer in a training or validation row moves: by one ordinal step, to
    another nominal level, or by half a standard deviation."""

    @property
    def is_altered(self) -> bool:
        """Whether the study sees other answers or labels than the data have."""
        return any([self.features, self.discretise, self.ambiguity, self.label_noise, self.slips])


class DatasetEntry(FileOptions, Preparation):
    base: str | None = None
    """The catalogue set that this one alters."""
    drop_classes: list[Label] = []
    """Classes of a catalogue set to leave out. For a file, list them as the target's `missing`."""
    hide_class: bool = False
    """Study a catalogue set as if it had [no outcome](no-outcome.md#how-distances-are-ranked)."""
    file: str | None = None
    """A file of your own, relative to the working directory."""
    columns: Annotated[list[ColumnEntry], DISTINCT] = []
    """Corrections to columns. For a catalogue set, only `kind` can change."""
    openml: Count | None = None
    """In place of a file, the id of an OpenML data set. Its target is OpenML's by default."""

    @property
    def origin(self) -> str:
        return self.base or self.name

    @model_validator(mode="after")
    def _defined(self) -> Self:
        if self.openml:
            for key in ("file", "base", "drop_classes", "hide_class", *ReadOptions.model_fields):
                if getattr(self, key) != type(self).model_fields[key].default:
                    raise ValueError(f"{key} does not go with openml")
        elif self.file is None:
            self._check_against_catalogue()
        elif self.base or self.drop_classes or self.hide_class:
            raise ValueError("base, drop_classes and hide_class are for catalogue sets, not a file")
        return self

    def _check_against_catalogue(self) -> None:
        for option in FileOptions.model_fields:
            if option != "columns" and getattr(self, option) not in (None, ()):
                raise ValueError(f"{option} needs a file")
        _check_among("data set", [self.origin], catalogue())
        entry = catalogue()[self.origin]
        if self.hide_class and not entry.target.levels:
            raise ValueError(f"hide_class: the outcome of {self.origin!r} is numeric")
        kinds = {column.name: column.kind for column in entry.columns}
        _check_among("column", [column.name for column in self.columns], kinds)
        for column in self.columns:
            if (
                column.kind is None
                or column.levels
                or column.missing
                or column.also
                or column.separator
            ):
                raise ValueError(f"give column {column.name!r} a kind, and nothing else")
            if column.kind != "ignored" and (column.kind == "numeric") != (
                kinds[column.name] == "numeric"
            ):
                raise ValueError(
                    f"column {column.name!r} is {kinds[column.name]}, and cannot be {column.kind}"
                )
        _check_among("class", self.drop_classes, entry.target.levels)
        if self.drop_classes and len(set(entry.target.levels) - set(self.drop_classes)) < 2:
            raise ValueError("drop_classes leaves fewer than two classes")


class Choice(Strict):
    """The values that a search draws from: a list of them, or an interval."""

    values: Annotated[list[JsonValue], SOME] | None = None
    """The values to try. A plain list means this."""
    low: Annotated[float, Field(allow_inf_nan=False)] | None = None
    """The interval's start."""
    high: Annotated[float, Field(allow_inf_nan=False)] | None = None
    """The interval's end."""
    log: bool = False
    """Draw uniformly on a log scale."""
    integer: bool = False
    """Draw whole numbers, from `low` to `high` inclusive."""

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
        elif self.integer and (self.low % 1 or self.high % 1):
            raise ValueError("with integer, low and high must be whole numbers")
        return self

    @property
    def extremes(self) -> list[Any]:
        """The listed values, or the interval's ends."""
        ends = [self.low or 0.0, self.high or 0.0]
        return self.values or ([int(end) for end in ends] if self.integer else [*ends])


class Resources(Strict):
    runtime: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    """Minutes. By default three times the estimate, and at least an hour for your own code."""
    mem_mb: Count | None = None
    """Megabytes of memory. By default the estimate."""
    gpu: Annotated[int, Field(ge=0)] | None = None
    """The number of GPUs to ask for. By default none."""


class MethodEntry(Named):
    base: str | None = None
    """The built-in method that this one alters."""
    estimator: str | None = None
    """Your own scikit-learn transformer, classifier or regressor, as `module:Class`."""
    settings: Settings = {}
    """Arguments to fix. The search does not tune them."""
    search: dict[str, Choice] = {}
    """Arguments to tune, beside or in place of the method's own."""
    trials: Count | None = None
    """Overrides the study's `trials`."""
    datasets: Annotated[list[Label], SOME] | None = None
    """Run the method on these data sets only."""
    encodings: Annotated[list[Encoding], SOME, DISTINCT] | None = None
    """Overrides the study's `encodings`."""
    vote: VoteName | None = None
    """Overrides the study's `vote`, and the method's own vote."""
    title: Annotated[Label, Field(min_length=1, max_length=60)] | None = None
    """What tables and plots call the method. By default its name."""
    resources: Resources = Resources()
    """What a cluster gives each of the method's jobs. Changing this refits nothing."""

    @model_validator(mode="after")
    def _defined(self) -> Self:
        if self.estimator is None:
            _check_among("method", [self.base or self.name], METHODS)
        elif self.base is not None:
            raise ValueError("give base or estimator, not both")
        elif not re.fullmatch(IMPORT_PATH, self.estimator):
            raise ValueError(f"estimator must look like 'module:Class', not {self.estimator!r}")
        for name in self.settings.keys() & self.search.keys():
            raise ValueError(f"{name!r} is in both settings and search")
        return self

    def runs_on(self, dataset: DatasetEntry, variant: "Variant") -> bool:
        """Say whether the method's limits and the variant's leave it jobs on a data set."""
        on_dataset = self.datasets is None or dataset.name in self.datasets
        in_variant = variant.methods is None or self.name in variant.methods
        return on_dataset and in_variant and variant.applies_to(dataset)


class Variant(Preparation):
    settings: Settings = {}
    """Arguments to fix in every method that the variant applies to."""
    datasets: Annotated[list[Label], SOME] | None = None
    """Apply the variant to these data sets only."""
    methods: Annotated[list[Label], SOME] | None = None
    """Apply the variant to these methods only. The variants must leave every method some jobs."""

    def applies_to(self, dataset: DatasetEntry) -> bool:
        return self.datasets is None or dataset.name in self.datasets


class Config(Strict):
    name: Name
    """Results go to `results/<name>/`."""
    datasets: Annotated[list[DatasetEntry], SOME, DISTINCT]
    """Catalogue names, or data set entries."""
    encodings: Annotated[list[Encoding], SOME, DISTINCT]
    """Any of [`int`, `bin`](methods.md#encodings), `tuned` and `raw`. With `tuned`, each job
    chooses between `int` and `bin`. With `raw`, your own estimator gets the typed DataFrame, and a
    built-in method runs as with `tuned`."""
    methods: Annotated[list[MethodEntry], SOME, DISTINCT]
    """Method names, or method entries."""
    seeds: Annotated[list[Seed], SOME, DISTINCT]
    """One split of each data set per seed."""
    trials: Count
    """The most settings that a job tries. A pilot stage, such as MLadv's choice of a learning
    rate, is not counted."""
    ties: Annotated[str, _one_of("tie rule", ("share", "first"))] = "share"
    """`share` or `first`: how kNN treats equal distances."""
    neighbors: Annotated[list[Count], SOME, DISTINCT] = [3]
    """The values of k that each trial chooses among."""
    score: str = ""
    """What to tune for and rank by: one of the [scores](#scores), or one of your own. The default
    is `accuracy` for classes, `rmse` for numbers, and `log_loss` with no outcome."""
    measures: Annotated[list[Measure], DISTINCT] = USUAL_MEASURES
    """What else to record: any of the [measures](#measures), or
    [your own](extending.md#your-own-score-or-measure) as `module:function`."""
    variants: Annotated[list[Variant], DISTINCT] = []
    """Labelled sets of overrides. The whole study runs once for each."""
    vote: VoteName | None = None
    """How neighbours vote: `top_k` or [`soft`](methods.md#votes). The default is `soft` if the
    score needs probabilities, or the outcome is numeric."""
    scores: Annotated[list[OwnScore], DISTINCT] = []
    """[Your own scores](#your-own-scores). Adding one refits nothing."""
    baselines: Annotated[list[Label], BeforeValidator(as_list), DISTINCT] = []
    """[Stored results to join](benchmarking.md): a published study's name, a folder, or a list of
    those. The first baseline supplies the keys that you leave out, also those of a data set or a
    variant that you name. It does not supply `name`, `methods`, `rivals` or `control`."""
    rivals: Annotated[list[Label], BeforeValidator(as_list), DISTINCT] = []
    """The stored methods to join. By default, all that the baselines have."""
    control: Label | None = None
    """The one of `methods` that [is tested against each other method](statistics.md#a-control)
    across the data sets. By default the first with an `estimator`, or with `baselines`, the first
    of all. With `none`, all pairs are tested."""
    racing: bool = False
    """[A quicker search](methods.md#racing): poor settings are dropped after a fold, and slow
    solvers stop sooner."""

    @model_validator(mode="before")
    @classmethod
    def _score_by_path(cls, values: Any) -> Any:
        """Expand `score: module:function` to an entry of `scores`, and that entry's name."""
        if isinstance(values, dict) and re.fullmatch(IMPORT_PATH, str(path := values.get("score"))):
            listed = as_list(values.get("scores") or [])
            for entry in listed:
                if isinstance(entry, dict) and entry.get("function") == path:
                    return values | {"score": entry.get("name") or name_in(str(path))}
            others = [entry for entry in listed if entry != path]
            return values | {"score": name_in(str(path)), "scores": [*others, path]}
        return values

    @property
    def outcome(self) -> OutcomeKind:
        """The kind of outcome that all the data sets have."""
        return self._outcome

    @cached_property
    def _outcome(self) -> OutcomeKind:  # under a public name, it would be listed among the keys
        return outcome_of_study(self)

    @property
    def control_method(self) -> str | None:
        """The method that the study sets out to test, if it has one."""
        if self.control:
            return None if self.control == NO_CONTROL else self.control
        likely = [entry for entry in self.methods if entry.estimator]
        likely += self.methods if self.baselines else []
        return likely[0].name if likely else None

    @property
    def own_score(self) -> OwnScore | None:
        """The entry of `score`, if that is the user's."""
        return next((entry for entry in self.scores if entry.name == self.score), None)

    @property
    def scorer(self) -> Score:
        return self.own_score.score if self.own_score else SCORES[self.score]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.name.lower() == "reference":
            raise ValueError("the name 'reference' is taken by the committed results")
        if "score" not in self.model_fields_set:
            self.__dict__["score"] = PLAIN_SCORES[self.outcome]  # the model is frozen
        if self.score not in (scores := [*SCORES, *(entry.name for entry in self.scores)]):
            raise ValueError(f"score: {unknown('score', self.score, scores)}")
        if not self.scorer.tunable:
            raise ValueError(f"score: {self.score} alone does not rank methods; crps allows for it")
        # Built-in names stay valid in a limit, so that a study can be cut down without an error.
        datasets = [*(dataset.name for dataset in self.datasets), *catalogue()]
        methods = [*(method.name for method in self.methods), *METHODS]
        limited: list[MethodEntry | Variant] = [*self.methods, *self.variants]
        for entry in limited:
            _check_among("data set", entry.datasets or [], datasets)
        for variant in self.variants:
            _check_among("method", variant.methods or [], methods)
        if self.rivals and not self.baselines:
            raise ValueError("rivals: these are stored methods, so they need baselines")
        if self.control not in (
            None,
            NO_CONTROL,
            *(names := [method.name for method in self.methods]),
        ):
            raise ValueError(f"control: {unknown('method', self.control, names)}")
        return self


def _check_among(what: str, names: Iterable[str], valid: Iterable[str]) -> None:
    for name in names:
        if name not in valid:
            raise ValueError(unknown(what, name, valid))


def parse_config(values: Mapping[str, Any]) -> Config:
    return validated(Config, dict(values))

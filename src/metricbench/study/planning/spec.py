"""`Job`: everything that decides a job's result."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from metricbench._utils.imports import module_of
from metricbench.tuning.spec import Tuning

LABELS = ("dataset", "encoding", "method", "seed", "variant")
ANY_ENCODING = "any"


def canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def digest(value: Any) -> str:
    return hashlib.sha256(canonical(value).encode()).hexdigest()[:16]


@dataclass(frozen=True, kw_only=True)
class Job(Tuning):
    dataset: str
    encoding: str
    method: str
    seed: int
    variant: str
    table: str
    """The name of the job's typed table, which ends in a digest of what made the table."""
    origin: str
    """The name that seeds the split."""
    split: dict[str, Any]
    features: int | None
    measures: list[str]
    """The functions that measure the job's winner, as "module:function"."""
    code: str
    """A digest of the source that the job runs."""
    draws_as: str
    """The name that seeds the search and the fits, so that renaming a method changes nothing."""
    own_measures: list[str]
    label_noise: float
    slips: float
    ambiguity: float = 0.0
    """The chance that an answer slips, in any row. A discretised table has its own ambiguity."""
    hides_class: bool = False

    @property
    def own_code(self) -> list[str]:
        """The import paths of the user's code that the job runs."""
        estimator = [] if self.built_in else [self.estimator]
        score = [self.own_score["function"]] if self.own_score else []
        return [*estimator, *score, *self.own_measures]

    @property
    def modules(self) -> tuple[str, ...]:
        """The modules that `code` covers, with all that they import."""
        paths = filter(
            None, [self.estimator, self.space, self.score_list, *self.measures, *self.own_code]
        )
        return "metricbench.study.jobs.job", *map(module_of, paths)

    @property
    def labels(self) -> dict[str, Any]:
        return {label: getattr(self, label) for label in LABELS}

    @property
    def name(self) -> str:
        """The path of the job's file, without the suffix. Any change to the job changes it."""
        return name_of(vars(self))

    def to_json(self) -> str:
        return canonical(vars(self))


def name_of(job: dict[str, Any]) -> str:
    """Name a job from its fields, which may be those of an earlier release."""
    parts = [job["encoding"], job["variant"], f"seed{job['seed']}", digest(job)]
    return f"{job['dataset']}/{job['method']}/{'-'.join(filter(None, parts))}"

"""The built-in methods, as plain data: naming one imports no numeric library."""

from dataclasses import dataclass, field
from typing import Any

LEARNERS = "metricbench.learners"
CURVES = {"curves": "metricbench.measures.curves:curves"}


@dataclass(frozen=True)
class Method:
    title: str
    estimator: str
    """As "module:Class". A transformer, a classifier, or an estimator with `dissimilarity`."""
    space: str | None = None
    """As "module:function", which takes the training data and gives the stages of the search."""
    settings: dict[str, Any] = field(default_factory=dict)
    encoding: str | None = None
    """The one encoding that it reads, if the choice makes no difference to it."""
    measures: dict[str, str] = field(default_factory=dict)
    """What a study may ask it to record, each as "module:function"."""
    note: str = ""


METHODS = {
    "euclidean": Method("Euclidean", f"{LEARNERS}.fixed:Euclidean"),
    "lmnn": Method(
        "LMNN", f"{LEARNERS}.lmnn:LMNN", f"{LEARNERS}.lmnn:search_space", measures=CURVES
    ),
    "lmnn_nearest": Method(
        "LMNN-nearest",
        f"{LEARNERS}.lmnn:LMNN",
        f"{LEARNERS}.lmnn:search_space",
        settings={"n_impostors": 10},
        measures=CURVES,
        note="LMNN on the triplets that MLadv uses: only each row's 10 nearest impostors.",
    ),
    "mladv": Method(
        "MLadv", f"{LEARNERS}.mladv:MLadv", f"{LEARNERS}.mladv:search_space", measures=CURVES
    ),
}

MEASURES = sorted({name for method in METHODS.values() for name in method.measures})

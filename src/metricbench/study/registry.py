"""The built-in methods, as plain data: naming one imports no numeric library."""

from dataclasses import dataclass, field
from typing import Any

CURVES = {"curves": "metricbench.measures.curves:curves"}
DEEP_MEASURES = {
    "curves": "metricbench.learners.deep.measures:curves",
    "bound": "metricbench.learners.deep.measures:bound_and_risks",
}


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
    storable: bool = True
    """Whether it gives a distance that a model's file can hold."""
    note: str = ""


def _own(
    title: str, module: str, name: str, space: str | None = "search_space", **more: Any
) -> Method:
    home = f"metricbench.learners.{module}"
    return Method(title, f"{home}:{name}", space and f"{home}:{space}", **more)


METHODS = {
    "euclidean": _own("Euclidean", "fixed", "Euclidean", None),
    "level_metric": _own(
        "LevelMetric", "level_metric", "LevelMetric", encoding="int", measures=CURVES
    ),
    "lmnn": _own("LMNN", "lmnn", "LMNN", measures=CURVES),
    "lmnn_nearest": _own(
        "LMNN-nearest",
        "lmnn",
        "LMNN",
        settings={"n_impostors": 10},
        measures=CURVES,
        note="LMNN on the triplets that MLadv uses: only each row's 10 nearest impostors.",
    ),
    "mladv": _own(
        "MLadv",
        "mladv",
        "MLadv",
        measures=CURVES
        | {
            "snapshots": "metricbench.measures.snapshots:snapshots",
            "bound": "metricbench.measures.mladv_bound:bound_and_risks",
        },
    ),
    "ord_lmnn": _own(
        "Ord-LMNN",
        "ord_lmnn",
        "OrdLMNN",
        encoding="int",
        measures=CURVES,
        note="A reconstruction from an author's draft code. It assumes MLadv's triplets, a margin "
        "of 1 and fixed one-hot nominal columns, and fits the metric and thresholds together.",
    ),
    "drift": _own(
        "DRIFT",
        "drift",
        "DRIFT",
        measures=CURVES,
        note="A reconstruction that no formula or code of its authors confirms. It assumes a "
        "Gaussian disturbance per triplet, MLadv's triplets, and a grid of our own.",
    ),
    "aml": _own(
        "AML",
        "aml",
        "AML",
        measures=CURVES,
        note="A reimplementation of its authors' program, with the exact gradient. The number of "
        "pairs and the grid are assumed.",
    ),
    "arml": _own(
        "ARML",
        "arml",
        "ARML",
        measures=CURVES,
        note="A reimplementation of its authors' program. They tune nothing; the grid is ours.",
    ),
    "normal_dml": _own("NormalDML", "deep.methods", "NormalDML", measures=DEEP_MEASURES),
    "dml_cons": _own("DMLCons", "deep.methods", "DMLCons", measures=DEEP_MEASURES),
    "adrodml": _own("ADroDML", "deep.methods", "ADroDML", "adaptive_space", measures=DEEP_MEASURES),
    "majority": _own(
        "Majority class", "yardsticks", "DummyClassifier", None, encoding="int", storable=False
    ),
    "hamming": _own("Hamming", "fixed", "Hamming", None, encoding="int"),
    "manhattan": _own("Manhattan", "fixed", "Manhattan", None, encoding="int"),
    "gower": _own("Gower", "fixed", "Gower", None, encoding="int"),
    "mvdm": _own("MVDM", "mvdm", "MVDM", encoding="int"),
    "gmml": _own("GMML", "gmml", "GMML"),
    "nca": _own(
        "NCA",
        "yardsticks",
        "NeighborhoodComponentsAnalysis",
        "nca_space",
        settings={"init": "identity"},
    ),
    "metric_learn_lmnn": _own("metric-learn LMNN", "peers", "PeerLMNN", "lmnn_space"),
    "itml": _own("ITML", "peers", "PeerITML", "itml_space"),
    "logistic_regression": _own(
        "Logistic regression",
        "yardsticks",
        "LogisticRegression",
        "logistic_space",
        settings={"max_iter": 1000},
        storable=False,
    ),
    "random_forest": _own(
        "Random forest",
        "yardsticks",
        "RandomForestClassifier",
        "forest_space",
        settings={"n_estimators": 200},
        storable=False,
    ),
}

USUAL_MEASURES = ["details", "robustness"]  # which every method has
MEASURES = sorted({*USUAL_MEASURES}.union(*(method.measures for method in METHODS.values())))

# The study that a user's own file gets unless they say otherwise.
OWN_DATA: dict[str, Any] = {
    "methods": [
        "majority",
        "euclidean",
        "gower",
        "logistic_regression",
        "mvdm",
        "ord_lmnn",
        "mladv",
        "level_metric",
    ],
    "split": {"test": 0.25, "folds": 3},
    "n_splits": 10,
    "trials": 16,
    "neighbors": [1, 3, 5, 9, 15, 25],
}

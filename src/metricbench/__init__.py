"""A benchmark of metric learning, over a library of scikit-learn estimators."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from metricbench.data.encoding import LevelEncoder as LevelEncoder
    from metricbench.learners.aml import AML as AML
    from metricbench.learners.deep.methods import ADroDML as ADroDML
    from metricbench.learners.deep.methods import DMLCons as DMLCons
    from metricbench.learners.deep.methods import NormalDML as NormalDML
    from metricbench.learners.drift import DRIFT as DRIFT
    from metricbench.learners.level_metric import LevelMetric as LevelMetric
    from metricbench.learners.lmnn import LMNN as LMNN
    from metricbench.learners.mladv import MLadv as MLadv
    from metricbench.learners.ord_lmnn import OrdLMNN as OrdLMNN
    from metricbench.models.classifier import MetricClassifier as MetricClassifier
    from metricbench.neighbors.classifier import NeighborsClassifier as NeighborsClassifier

# Lazy, because Snakemake builds the plan on every cluster node and needs no numeric library for it.
_HOMES = {
    "ADroDML": "learners.deep.methods",
    "AML": "learners.aml",
    "DMLCons": "learners.deep.methods",
    "DRIFT": "learners.drift",
    "LMNN": "learners.lmnn",
    "LevelEncoder": "data.encoding",
    "LevelMetric": "learners.level_metric",
    "MLadv": "learners.mladv",
    "MetricClassifier": "models.classifier",
    "NeighborsClassifier": "neighbors.classifier",
    "NormalDML": "learners.deep.methods",
    "OrdLMNN": "learners.ord_lmnn",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'metricbench' has no attribute {name!r}")
    return getattr(import_module(f"metricbench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

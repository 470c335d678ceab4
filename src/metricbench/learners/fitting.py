"""From a method's path and settings to a `Predictor`, whether it is built in or not."""

import inspect
from typing import Any

from metricbench._utils.arrays import Floats, Ints
from metricbench._utils.checks import learnable_codes
from metricbench._utils.imports import load
from metricbench.learners.base import Learner
from metricbench.learners.external.adapter import adapted
from metricbench.learners.predictors import Predictor


def make_estimator(path: str, settings: dict[str, Any], **context: Any) -> Any:
    """The estimator at `path`, given those parts of the `context` that it has arguments for."""
    factory = load(path)
    accepted = inspect.signature(factory).parameters
    return factory(**{key: context[key] for key in context if key in accepted} | settings)


def fit_predictor(estimator: Any, X: Floats, codes: Ints, built_in: bool = True) -> Predictor:
    """A user's subclass of a learner is not `built_in`, since it may have changed the distance."""
    learnable_codes(codes)
    estimator.fit(X.copy(), codes.copy())  # an outside estimator may work in place
    if built_in and isinstance(estimator, Learner):
        return estimator._predictor(X, codes)
    return adapted(estimator, X, codes)

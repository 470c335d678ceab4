"""scikit-learn's own estimators, with the spaces that they are tuned over."""

from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.neighbors import NeighborhoodComponentsAnalysis

from metricbench._utils.arrays import Floats, Ints
from metricbench.features.layout import Layout
from metricbench.learners.external.whitened_logistic import LogisticRegression
from metricbench.learners.space import Stage

__all__ = [
    "DummyClassifier",
    "DummyRegressor",
    "LogisticRegression",
    "NeighborhoodComponentsAnalysis",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "Ridge",
]
STRENGTHS = [10 ** (power / 2) for power in range(-4, 7)]  # logistic regression's C


def logistic_space(X: Floats, codes: Ints, layout: Layout) -> list[Stage]:
    return [Stage({"C": STRENGTHS})]


def ridge_space(X: Floats, y: Floats, layout: Layout) -> list[Stage]:
    return [Stage({"alpha": [10 ** (power / 2) for power in range(-4, 9)]})]


def forest_space(X: Floats, codes: Ints, layout: Layout) -> list[Stage]:
    return [Stage({"max_features": ["sqrt", 0.7], "min_samples_leaf": [1, 3, 8]})]


def regression_forest_space(X: Floats, y: Floats, layout: Layout) -> list[Stage]:
    """List the forest's settings to try. A mean needs larger leaves than a majority does."""
    return [Stage({"max_features": [1 / 3, 0.7], "min_samples_leaf": [2, 5, 12]})]


def nca_space(X: Floats, codes: Ints, layout: Layout) -> list[Stage]:
    """List NCA's settings to try. It has no penalty, so only stopping early curbs overfitting."""
    return [Stage({"max_iter": [1, 2, 5, 15, 50]})]

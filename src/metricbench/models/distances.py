"""A fitted distance as plain numbers, and back. No estimator's inner state is part of the format.

There are five kinds: a linear map, LevelMetric's map, Ord-LMNN's intervals, a ReLU network, and the
formulas that are worked out again from the training rows.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from metricbench.arrays import Floats, Ints
from metricbench.errors import InputError
from metricbench.layout import Layout
from metricbench.learners.fixed import Euclidean, Gower, Hamming, Manhattan
from metricbench.learners.level_basis import LevelMap, Ramps
from metricbench.learners.mvdm import MVDM
from metricbench.learners.ord_lmnn import OrdLMNN

FORMULAS = {formula.__name__: formula for formula in (Euclidean, Gower, Hamming, Manhattan, MVDM)}


@dataclass(frozen=True)
class LinearMap:
    components_: Floats
    _additive = True

    def transform(self, X: Floats) -> Floats:
        return X @ self.components_.T


@dataclass(frozen=True)
class Network:
    """As the deep methods transform, but without importing torch."""

    input_low_: Floats
    input_scale_: Floats
    weights_: list[Floats]

    def transform(self, X: Floats) -> Floats:
        X = np.clip((X - self.input_low_) * self.input_scale_, 0, 1)
        for W in self.weights_:
            X = np.maximum(X, 0) @ W[:, :-1].T + W[:, -1]
        return X


def as_numbers(estimator: Any) -> dict[str, Any]:
    if type(estimator) in FORMULAS.values():
        settings = {name: v for name, v in estimator.get_params().items() if name != "layout"}
        return {"kind": "formula", "name": type(estimator).__name__, "settings": settings}
    if isinstance(fitted := getattr(estimator, "_map", estimator), LevelMap):
        arrays = vars(fitted.ramps) | {"projection": fitted.projection, "weights": fitted.weights}
        return {"kind": "levels"} | {name: array.tolist() for name, array in arrays.items()}
    if isinstance(estimator, OrdLMNN):
        return {
            "kind": "intervals",
            "metric": estimator.metric_.tolist(),
            "widths": estimator.widths_.tolist(),
        }
    if hasattr(estimator, "input_scale_"):
        low, scale = estimator.input_low_.tolist(), estimator.input_scale_.tolist()
        return {
            "kind": "network",
            "low": low,
            "scale": scale,
            "weights": [W.tolist() for W in estimator.weights_],
        }
    if hasattr(estimator, "components_"):
        return {"kind": "linear", "components": estimator.components_.tolist()}
    raise InputError(f"only a distance can be saved, and {type(estimator).__name__} gives none")


def from_numbers(stored: dict[str, Any], X: Floats, codes: Ints, layout: Layout) -> Any:
    if stored["kind"] == "formula":
        estimator = FORMULAS[stored["name"]](**stored["settings"])
        if "layout" in estimator.get_params():
            estimator.set_params(layout=layout)
        return estimator.fit(X, codes)
    if stored["kind"] == "levels":
        ramps = Ramps(
            np.array(stored["columns"], np.intp), *map(np.array, (stored["lows"], stored["highs"]))
        )
        return LevelMap(ramps, np.array(stored["projection"]), np.array(stored["weights"]))
    if stored["kind"] == "intervals":
        return OrdLMNN(layout=layout)._solved(
            X, np.array(stored["metric"]), np.array(stored["widths"], ndmin=2)
        )
    if stored["kind"] == "network":
        weights = [np.array(W) for W in stored["weights"]]
        return Network(np.array(stored["low"]), np.array(stored["scale"]), weights)
    return LinearMap(np.array(stored["components"]))

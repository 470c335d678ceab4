"""A learned distance in the user's terms: which questions matter, and how far apart levels are."""

from typing import Any

import numpy as np
import pandas as pd

from metricbench._utils.arrays import Floats
from metricbench.features.layout import Feature
from metricbench.models.model import Model

MOST_ROWS = 300
MOST_LEVELS = 12  # a larger table of distances is not read


def explain(model: Model) -> list[dict[str, Any]]:
    """Per question, most important first: its `share`, and its `levels` with their `distances`.

    A share is how far rows move, in mean squared distance, when they swap just that answer with
    other rows. Distances are scaled so that the largest of any question is 1.
    """
    X, random = model.encoder._encode(model.table.features), np.random.RandomState(0)
    rows, partners = (X[random.randint(len(X), size=MOST_ROWS)] for _ in range(2))
    questions: list[dict[str, Any]] = []
    for feature in model.encoder.layout_:
        swapped = rows.copy()
        swapped[:, feature.columns] = partners[:, feature.columns]
        moves = np.diag(model.distance.separation(rows, swapped))
        listed = 0 < len(feature.levels) <= MOST_LEVELS
        questions.append(
            {
                "name": feature.name,
                "share": float(np.mean(moves**2)),
                "levels": list(feature.levels) if listed else [],
                "distances": _between_levels(model, feature) if listed else np.zeros((0, 0)),
            }
        )
    total = sum(question["share"] for question in questions) or 1
    largest = max(question["distances"].max(initial=0) for question in questions) or 1
    return [
        question
        | {
            "share": question["share"] / total,
            "distances": (question["distances"] / largest).tolist(),
        }
        for question in sorted(questions, key=lambda question: -question["share"])
    ]


def _between_levels(model: Model, feature: Feature) -> Floats:
    """Between rows that differ in this answer alone. Only in a network do the others matter."""
    rows = model.table.features.iloc[[0] * len(feature.levels)].copy()
    rows[feature.name] = pd.Categorical(feature.levels, dtype=rows[feature.name].dtype)
    X = model.encoder._encode(rows)
    return model.distance.separation(X, X)

"""A learned distance in the user's terms: which questions matter, and how far apart levels are."""

from typing import Any

import numpy as np
import pandas as pd

from metricbench.arrays import Floats
from metricbench.layout import Feature
from metricbench.models.predictor import Predictor

MOST_ROWS = 300
MOST_LEVELS = 12  # a larger table of distances is not read


def explain(predictor: Predictor) -> list[dict[str, Any]]:
    """Per question, most important first: its `share`, and its `levels` with their `distances`.

    A share is how far rows move, in mean squared distance, when they swap just that answer with
    other rows. Distances are scaled so that the largest of any question is 1.
    """
    X, random = predictor.model.X, np.random.RandomState(0)
    rows, partners = (X[random.randint(len(X), size=MOST_ROWS)] for _ in range(2))
    questions: list[dict[str, Any]] = []
    for feature in predictor.encoder.layout_:
        swapped = rows.copy()
        swapped[:, feature.columns] = partners[:, feature.columns]
        moves = np.diag(predictor.model.distances(rows, swapped))
        listed = 0 < len(feature.levels) <= MOST_LEVELS
        questions.append(
            {
                "name": feature.name,
                "share": float(np.mean(moves**2)),
                "levels": list(feature.levels) if listed else [],
                "distances": _between_levels(predictor, feature) if listed else np.zeros((0, 0)),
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


def _between_levels(predictor: Predictor, feature: Feature) -> Floats:
    """Between rows that differ in this answer alone. Only in a network do the others matter."""
    rows = predictor.table.features.iloc[[0] * len(feature.levels)].copy()
    rows[feature.name] = pd.Categorical(feature.levels, dtype=rows[feature.name].dtype)
    X = predictor.encoder.transform(rows)
    return predictor.model.distances(X, X)

"""The fitted model: an encoder, a distance or classifier, and a vote."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from metricbench._utils.arrays import Floats, Ints
from metricbench.data.description import Description
from metricbench.data.encoding import LevelEncoder
from metricbench.data.inference.new_rows import new_rows
from metricbench.data.reading.sheet import Sheet
from metricbench.data.table import Table
from metricbench.errors import InputError
from metricbench.features.moves import Moves
from metricbench.learners.predictors import Predictor
from metricbench.neighbors.distance import Distance
from metricbench.neighbors.knn import Classified
from metricbench.neighbors.votes import Vote
from metricbench.tuning.spec import Tuning
from metricbench.tuning.splits import stratified_folds
from metricbench.tuning.tuner import Tuner

ROWS_SHOWN = 10  # of a vote in which every training row has a say


@dataclass(frozen=True)
class Model:
    table: Table
    """The rows that it was fitted to."""
    encoder: LevelEncoder
    predictor: Predictor
    vote: Vote
    method: str
    settings: dict[str, Any]

    @property
    def description(self) -> Description:
        assert self.table.description, "only a user's table ends in a model"
        return self.table.description

    @property
    def distance(self) -> Distance:
        if self.predictor.distance is None:
            raise InputError(f"{self.method} is a classifier, and has no distance")
        return self.predictor.distance

    def encode(self, sheet: Sheet, decimal: str | None = None) -> tuple[Floats, list[str]]:
        """The sheet's rows as the model reads them, and warnings about answers new to it."""
        features, warnings = new_rows(sheet, self.description.used_columns, decimal)
        return self.encoder._encode(features), warnings

    def classify(self, X: Floats) -> Classified:
        """Labels are indices into the table's classes."""
        return self.predictor.classify(X, [self.vote])[0]

    def certify(self, X: Floats, up_to: int | None = None) -> Ints:
        """For each row, how many answers can change without changing its class."""
        open_ended = {c.name for c in self.description.columns if c.has_other_levels}
        moves = Moves.of_layout(self.encoder.layout_, open_ended)
        return self.predictor.certify(X, self.vote, moves, up_to)

    def voters(self, X: Floats, count: int | None = None) -> pd.DataFrame:
        """For each row of X, the training rows that vote on it, or the `count` nearest."""
        if self.predictor.distance is None:
            raise InputError(f"{self.method} does not classify by neighbours")
        if count and count > len(self.table.target):
            raise InputError(
                f"{count} neighbours were asked for, and the model has only "
                f"{len(self.table.target)} training rows"
            )
        if count is None and self.vote.n_neighbors is None:
            count = min(ROWS_SHOWN, len(self.table.target))
        found = self.predictor.voters(X, self.vote, count)
        rows, distances, votes = (np.concatenate(part) for part in zip(*found, strict=True))
        queries = np.repeat(np.arange(len(X)), [len(voters.rows) for voters in found])
        return pd.DataFrame(
            {"row": queries, "neighbor": rows, "distance": distances, "vote": votes}
        )


def fit_model(method: str, tuning: Tuning, table: Table, n_folds: int, seed: int) -> Model:
    """Tune by cross-validation on all the rows, then fit the winner to them."""
    everything, tuner = np.arange(len(table.target)), Tuner(tuning, table, seed)
    outcome = tuner.tune(stratified_folds(table, everything, n_folds, seed))
    if (winner := outcome.winner) is None:
        raise InputError(f"{method} could not be fitted: {outcome.trials[-1].reason}")
    encoder, (rows,) = tuner.encoded(winner.encoding, everything)
    predictor = tuner.fit(winner.settings, encoder, rows)
    return Model(table, encoder, predictor, winner.vote, method, tuning.settings | winner.settings)

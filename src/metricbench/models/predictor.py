"""A fitted method together with the table that it was fitted to."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from metricbench.arrays import Floats, Ints
from metricbench.data.encoding import LevelEncoder
from metricbench.data.inference.new_rows import new_rows
from metricbench.data.reading.sheet import Sheet
from metricbench.data.schema import Column
from metricbench.data.table import Table
from metricbench.errors import InputError
from metricbench.levels import find_levels
from metricbench.moves import Moves
from metricbench.study.model import Model
from metricbench.study.spec import Tuning
from metricbench.study.splits import stratified_folds
from metricbench.study.tuning import Tuner


@dataclass(frozen=True)
class Predictor:
    table: Table
    encoder: LevelEncoder
    model: Model
    method: str
    settings: dict[str, Any]
    neighbors: int | None
    ties: str

    @property
    def columns(self) -> list[Column]:
        """What new rows must have."""
        described = self.table.about["columns"]
        fields = [{name: column[name] for name in Column.model_fields} for column in described]
        return [Column(**column) for column in fields if column["kind"] != "ignored"]

    def encode(self, sheet: Sheet, decimal: str | None = None) -> tuple[Floats, list[str]]:
        """The sheet's rows as the model reads them, and warnings about answers new to it."""
        features, warnings = new_rows(sheet, self.columns, decimal)
        return self.encoder.transform(features), warnings

    def probabilities(self, X: Floats) -> Floats:
        """A column per class of the table. The first largest is the prediction."""
        return self.model.probabilities(X, self.neighbors or 1, self.ties)

    def certify(self, X: Floats, up_to: int | None = None) -> Ints:
        """For each row, how many answers can change without changing its class."""
        described = self.table.about["columns"]
        open_ended = {column["name"] for column in described if column.get("has_other_levels")}
        moves = Moves(find_levels(X, self.encoder.layout_, only_int=False), open_ended=open_ended)
        return self.model.certify(X, moves, self.neighbors or 1, self.ties, up_to)

    def voters(self, X: Floats) -> pd.DataFrame:
        """For each row of X, the training rows that vote on it, nearest first."""
        if self.neighbors is None:
            raise InputError(f"{self.method} does not classify by neighbours")
        found = self.model.voters(X, self.neighbors, self.ties)
        rows, distances, votes = (np.concatenate(part) for part in zip(*found, strict=True))
        queries = np.repeat(np.arange(len(X)), [len(voters[0]) for voters in found])
        return pd.DataFrame(
            {"row": queries, "neighbor": rows, "distance": distances, "vote": votes}
        )


def fit_predictor(method: str, tuning: Tuning, table: Table, n_folds: int, seed: int) -> Predictor:
    """Tune by cross-validation on all the rows, then fit the winner to them."""
    everything, tuner = np.arange(len(table.target)), Tuner(tuning, table, seed)
    outcome = tuner.tune(stratified_folds(table, everything, n_folds, seed))
    if (winner := outcome.winner) is None:
        raise InputError(f"{method} could not be fitted: {outcome.trials[-1].reason}")
    encoder, (rows,) = tuner.encoded(winner.encoding, everything)
    model, settings = tuner.refit(winner, encoder, rows), tuning.settings | winner.settings
    return Predictor(table, encoder, model, method, settings, winner.neighbors, tuning.ties)

"""A model's file: its training rows as Parquet, and its distance as JSON in the metadata.

Loading one imports and runs nothing that the file names.
"""

from pathlib import Path
from typing import Any

import numpy as np

from metricbench import storage
from metricbench.data.encoding import LevelEncoder
from metricbench.data.table import save_table, stored_table
from metricbench.errors import InputError
from metricbench.models.distances import as_numbers, from_numbers
from metricbench.models.explain import explain
from metricbench.models.predictor import Predictor
from metricbench.study.model import Model


def save_model(predictor: Predictor, path: Path, **more: Any) -> None:
    save_table(
        predictor.table,
        path,
        "model",
        distance=as_numbers(predictor.model.estimator),
        method=predictor.method,
        encoding=predictor.encoder.encoding,
        settings=predictor.settings,
        neighbors=predictor.neighbors,
        ties=predictor.ties,
        questions=explain(predictor),
        **more,
    )


def load_model(path: Path) -> tuple[Predictor, dict[str, Any]]:
    """The model, and its file's metadata."""
    stored, header = storage.read(path, "model")
    try:
        table = stored_table(stored, header)
        encoder = LevelEncoder(header["encoding"]).fit(table.features)
        X, codes = encoder.transform(table.features), table.target.cat.codes.to_numpy(np.intp)
        model = Model(from_numbers(header["distance"], X, codes, encoder.layout_), X, codes)
        chosen = (header[name] for name in ("method", "settings", "neighbors", "ties"))
        return Predictor(table, encoder, model, *chosen), header
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged ({error!r})") from None

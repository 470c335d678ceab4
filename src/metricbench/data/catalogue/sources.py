"""Reading a catalogue source, once its checksum has been verified."""

import gzip
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from metricbench.data.catalogue.download import fetch
from metricbench.data.catalogue.recipe import Source


def read_source(name: str, source: Source) -> pd.DataFrame:
    """Its cells as text, or as numbers for images. The class is the last column."""
    path = fetch(name, source)
    if source.format == "mnist":
        return _read_mnist(path)
    cells = pd.read_csv(
        path,
        sep=source.separator,
        header=None,
        skiprows=source.skip_lines,
        nrows=source.rows,
        skipinitialspace=True,
        dtype=object,
        na_filter=False,  # "None" and "NA" can be answers
    )
    if source.labels:
        cells = pd.concat([cells, read_source(name, source.labels)], axis=1, ignore_index=True)
    return cells


class _ArraysOnly(pickle.Unpickler):
    """A pickle can run any code; this one may only rebuild NumPy arrays."""

    def find_class(self, module: str, name: str) -> Any:
        allowed = {
            "_reconstruct": np.empty(0).__reduce__()[0],
            "ndarray": np.ndarray,
            "dtype": np.dtype,
        }
        if module.partition(".")[0] != "numpy" or name not in allowed:
            raise pickle.UnpicklingError(f"{module}.{name} is not an array")
        return allowed[name]


def _read_mnist(path: Path) -> pd.DataFrame:
    with gzip.open(path) as file:
        images, digits = zip(*_ArraysOnly(file, encoding="latin1").load(), strict=True)
    return pd.DataFrame(np.vstack(images)).assign(digit=np.concatenate(digits).astype(str))

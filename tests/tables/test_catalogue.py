import gzip
import pickle

import numpy as np
import pandas as pd
import pytest
from made_up import survey

from metricbench import LevelEncoder
from metricbench.data.catalogue.entries import catalogue
from metricbench.data.catalogue.prepare import prepare
from metricbench.data.catalogue.sources import _read_mnist
from metricbench.data.discretise import discretise
from metricbench.data.table import Table
from metricbench.data.table_file import load_table, save_table

# Rows, classes and columns in the bin encoding, from the sets' own descriptions.
SHAPES = {
    "car": (1728, 4, 21),
    "nursery": (12958, 4, 27),
    "hayes_roth": (132, 3, 15),
    "lymphography": (142, 2, 57),
    "lev": (1000, 5, 20),
    "swd": (1000, 4, 31),
    "magic": (19020, 2, 10),
    "wine_quality": (4898, 7, 11),
    "wine_quality_binary": (4898, 2, 11),
    "mnist_8v9": (2016, 2, 784),
    "hiva_stand_in": (540, 2, 1617),
    "era": (1000, 9, 4 * 15),
    "cmc": (1473, 3, 24),
    "german": (1000, 2, 71),
    "esl": (488, 9, 34),
    "balance": (625, 3, 20),
    "breast": (277, 2, 43),
    "post_operative": (87, 3, 23),
    "flare": (1066, 6, 42),
    "cleveland": (297, 5, 28),
    "dermatology": (358, 6, 32 * 4 + 2 + 1),
    "mammographic": (830, 2, 19),
}


@pytest.mark.parametrize("name", catalogue())
def test_each_set_has_its_published_shape(name):
    table = prepare(name, catalogue()[name].recipe)
    X = LevelEncoder("bin").fit_transform(table.features)
    assert (len(X), table.target.nunique(), X.shape[1]) == SHAPES[name]
    assert catalogue()[name].rows == len(X)
    assert not table.target.isna().any()


def test_merged_and_drawn_classes_have_their_counts():
    def counts(name):
        return prepare(name, catalogue()[name].recipe).target.value_counts().to_dict()

    assert counts("wine_quality_binary") == {"good": 3258, "poor": 1640}
    assert counts("hiva_stand_in") == {"inactive": 405, "active": 135}


def test_answers_declared_missing_are_gaps():
    table = prepare("mammographic", catalogue()["mammographic"].recipe)
    assert table.features.isna().sum().tolist() == [6, 0, 0, 0, 0]  # five of 0, and one of 55


def test_a_pickle_of_anything_but_arrays_is_refused(tmp_path):
    (tmp_path / "images").write_bytes(gzip.compress(pickle.dumps(print)))
    with pytest.raises(pickle.UnpicklingError, match="print"):
        _read_mnist(tmp_path / "images")


def test_a_stored_table_keeps_kinds_order_unused_levels_and_gaps(tmp_path):
    frame, y = survey()
    frame["pain"] = frame["pain"].cat.set_categories(["none", "low", "medium", "high"])
    frame.loc[3] = np.nan
    target = pd.Series(pd.Categorical.from_codes(y, ["z", "a"]), name="outcome")
    save_table(Table(frame, target), tmp_path / "table.parquet")
    stored = load_table(tmp_path / "table.parquet")
    pd.testing.assert_frame_equal(stored.features, frame)
    pd.testing.assert_series_equal(stored.target, target)


def test_levels_have_equal_frequency():
    levels = discretise(pd.Series(np.random.default_rng(0).lognormal(size=100)), 5)
    assert levels.value_counts().to_dict() == dict.fromkeys("12345", 20)


def test_ambiguity_moves_the_values_nearest_a_threshold_across_it():
    values = pd.Series([0, 1, 4.9, 5.1, 9, 10])
    assert "".join(discretise(values, 2)) == "111222"
    assert "".join(discretise(values, 2, ambiguity=1 / 3)) == "112122"


def test_equal_values_share_a_level():
    assert "".join(discretise(pd.Series([0.0] * 7 + [1, 2, 3]), 5)) == "1111111233"

"""Large arrays inside JSON. As text, their numbers would take twice the room and longer to read."""

from base64 import b64decode, b64encode
from typing import Any

import numpy as np

AFFECTS_RESULTS = False


def packed(values: dict[str, Any]) -> dict[str, Any]:
    """An array becomes its shape and its little-endian 64-bit floats, row by row, in base64."""
    return {
        name: {"shape": value.shape, "base64": b64encode(value.astype("<f8").tobytes()).decode()}
        if isinstance(value, np.ndarray)
        else value
        for name, value in values.items()
    }


def unpacked(values: dict[str, Any]) -> dict[str, Any]:
    return {
        name: np.frombuffer(b64decode(value["base64"]), "<f8").reshape(value["shape"])
        if isinstance(value, dict)
        else value
        for name, value in values.items()
    }

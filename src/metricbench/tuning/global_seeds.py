"""Seeding the generators that a user's code may draw from without being given a seed."""

import random
import sys
from collections.abc import Callable
from typing import TypeVar

import numpy as np

Result = TypeVar("Result")


def with_global_seeds(seed: int, function: Callable[[], Result]) -> Result:
    """Call `function` with the global generators of Python, NumPy and torch at `seed`."""
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    # Importing torch takes seconds, so it is seeded only where the user's code needs it.
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)
    result = function()
    if torch is None and "torch" in sys.modules:
        return with_global_seeds(seed, function)
    return result

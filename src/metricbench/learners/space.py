"""Search spaces. A method's is a function from its training data to a list of stages."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from metricbench._utils.arrays import Floats, Ints
from metricbench.features.layout import Layout


@dataclass(frozen=True)
class Stage:
    """One round of a search. Its winner's values of `choices` hold in the later rounds.

    `choices` maps a setting to a list of values or to a SciPy distribution. The last stage draws
    the study's number of trials. An earlier one tries every combination, so it takes only lists.
    `fixed` are settings that apply in this stage alone.
    """

    choices: dict[str, Any]
    fixed: dict[str, Any] = field(default_factory=dict)


Space = Callable[[Floats, Ints, Layout], list[Stage]]

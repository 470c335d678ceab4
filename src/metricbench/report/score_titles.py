"""How scores are shown. One that is not listed goes by its name, with three decimals."""

import math
from dataclasses import dataclass

from metricbench.tuning.scores import SCORES

TITLES = {
    "macro_f1": "macro F1",
    "mae": "mean absolute error",
    "brier": "Brier score",
    "roc_auc": "AUC",
    "rps": "ranked probability score",
}
RANGES = {"roc_auc": (0, 1), "quadratic_kappa": (-1, 1)}
PERCENTAGES = {"accuracy", "balanced_accuracy", "macro_f1"}


@dataclass(frozen=True)
class ShownScore:
    name: str

    @property
    def title(self) -> str:
        return TITLES.get(self.name, self.name.replace("_", " "))

    @property
    def percent(self) -> bool:
        return self.name in PERCENTAGES

    @property
    def sign(self) -> int:
        return SCORES[self.name].sign

    def number(self, value: float, more_digits: int = 0) -> str:
        if math.isnan(value):
            return "–"
        if self.percent:
            return f"{100 * value:z.{1 + more_digits}f}"
        return f"{value:z.{3 + more_digits}f}"

    def within_range(self, values: list[float]) -> list[float]:
        """An interval from a mean and its error can reach beyond what the score can be."""
        low, high = RANGES.get(self.name, (0, 1) if self.percent else (-math.inf, math.inf))
        return [min(max(value, 0 if self.sign < 0 else low), high) for value in values]

    @property
    def label(self) -> str:
        title = self.title[0].upper() + self.title[1:]
        return f"{title} (%)" if self.percent else title

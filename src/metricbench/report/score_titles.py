"""How scores are shown. One that is not listed goes by its name, with three decimals."""

from dataclasses import dataclass

from metricbench.tuning.scores import SCORES

TITLES = {
    "macro_f1": "macro F1",
    "mae": "mean absolute error",
    "brier": "Brier score",
    "roc_auc": "AUC",
    "rps": "ranked probability score",
}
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

    @property
    def label(self) -> str:
        title = self.title[0].upper() + self.title[1:]
        return f"{title} (%)" if self.percent else title

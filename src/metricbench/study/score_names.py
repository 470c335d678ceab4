"""The scores that a study can tune for, as plain data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Score:
    title: str
    percent: bool = True
    sign: int = 1
    """-1 if lower is better."""
    needs_order: bool = False

    @property
    def label(self) -> str:
        return self.title[0].upper() + self.title[1:] + " (%)" * self.percent


SCORES = {
    "accuracy": Score("accuracy"),
    "balanced_accuracy": Score("balanced accuracy"),
    "macro_f1": Score("macro F1"),
    "mae": Score("mean absolute error", percent=False, sign=-1, needs_order=True),
    "quadratic_kappa": Score("quadratic kappa", percent=False, needs_order=True),
}

"""The built-in data sets, as catalogue.yaml declares them."""

from functools import cache
from pathlib import Path

import yaml

from metricbench.data.schema import Recipe, Split


class Entry(Recipe):
    title: str
    rows: int
    credit: str
    note: str = ""
    split: Split = Split(train=0.2)

    @property
    def recipe(self) -> Recipe:
        return Recipe(**{name: getattr(self, name) for name in Recipe.model_fields})


@cache
def catalogue() -> dict[str, Entry]:
    entries = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    return {name: Entry(**entry) for name, entry in entries.items()}

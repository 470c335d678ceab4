"""The built-in data sets, as the files in sets/ declare them."""

from functools import cache
from pathlib import Path

import yaml

from metricbench.data.catalogue.recipe import Recipe
from metricbench.data.schema import Split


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
    return {
        name: Entry(**entry)
        for path in sorted(Path(__file__).with_name("sets").glob("*.yaml"))
        for name, entry in yaml.safe_load(path.read_text(encoding="utf-8")).items()
    }

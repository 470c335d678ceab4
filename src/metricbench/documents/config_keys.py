"""The config's keys, from the models that check them."""

import json

from pydantic import BaseModel

from metricbench.data.schema import Column, Split
from metricbench.study.config import Choice, Config, DatasetEntry, MethodEntry, Variant

MODELS: dict[str, type[BaseModel]] = {
    "study": Config,
    "dataset": DatasetEntry,
    "column": Column,
    "split": Split,
    "method": MethodEntry,
    "choice": Choice,
    "variant": Variant,
}


def keys_table(name: str) -> str:
    lines = ["| Key | Default | Meaning |", "|---|---|---|"]
    for key, field in MODELS[name].model_fields.items():
        default = (
            "required"
            if field.is_required()
            else f"`{json.dumps(field.default)}`" * bool(field.default)
        )
        lines.append(f"| `{key}` | {default} | {field.description} |")
    return "\n".join(lines)

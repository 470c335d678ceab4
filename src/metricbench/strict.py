"""The base of every model that is read from YAML: frozen, and closed to unknown keys."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from metricbench.errors import unknown


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        if isinstance(values, dict):
            for key in values:
                if key not in cls.model_fields:
                    raise ValueError(unknown("key", key, cls.model_fields))
        return values

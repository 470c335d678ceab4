"""Import strings: "module:name", or "module.name"."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

AFFECTS_RESULTS = False


def module_of(path: str) -> str:
    return path.replace(":", ".").rpartition(".")[0]


def load(path: str) -> Any:
    allow_local_modules()
    return getattr(import_module(module_of(path)), path.replace(":", ".").rpartition(".")[2])


def allow_local_modules() -> None:
    """Let a user's method sit in the working directory, where it cannot hide a library."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))

"""Parquet files that say what they are, in which version of their format."""

import json
from json import JSONDecodeError
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from metricbench._utils.files import atomic
from metricbench.errors import InputError

AFFECTS_RESULTS = False

KEY = b"metricbench"
VERSIONS = {"table": 2, "job": 2, "scores": 2, "measures": 1, "trials": 2, "model": 2}


def write(path: Path, kind: str, table: pa.Table, **about: Any) -> None:
    """Write `table` atomically, with the format's name and version and `about` in its metadata."""
    header = json.dumps({"format": kind, "version": VERSIONS[kind], **about})
    with atomic(path) as partial:
        pq.write_table(
            table.replace_schema_metadata({KEY: header}),
            partial,
            compression="zstd",
            write_page_checksum=True,
        )


def read(path: Path, kind: str, columns: list[str] | None = None) -> tuple[pa.Table, Any]:
    """A file's table and metadata, provided that it is of this kind and a version known here."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            about = json.loads((file.schema_arrow.metadata or {}).get(KEY, "{}"))
            if about.get("format") != kind:
                raise InputError(f"{path} is not a metricbench {kind} file")
            if about["version"] > VERSIONS[kind]:
                raise InputError(
                    f"{path} has format version {about['version']}, and this metricbench reads "
                    f"up to {VERSIONS[kind]}; upgrade it"
                )
            return file.read(columns, use_threads=False), about
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except (OSError, pa.ArrowException, JSONDecodeError, UnicodeError, KeyError) as error:
        raise InputError(f"{path} is damaged ({error}); delete it and run again") from None

"""Choosing a reader by a file's first bytes, since its name is often wrong."""

from collections.abc import Collection
from pathlib import Path

from metricbench.data.limits import check_limit
from metricbench.data.reading.binary import read_parquet, read_statistical, read_workbook
from metricbench.data.reading.sheet import Sheet
from metricbench.data.reading.text import read_text
from metricbench.data.schema import ReadOptions
from metricbench.errors import InputError, wording


def read_file(path: Path, options: ReadOptions, expected: Collection[str]) -> Sheet:
    """`expected` are column names, by which the right sheet and the header are found."""
    try:
        check_limit("bytes", path.stat().st_size)
        sheet = _read(path, options, expected)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except MemoryError:
        raise
    except Exception as error:  # each library has its own errors for a damaged file
        cause = wording(
            str(error) if isinstance(error, InputError) else f"it is damaged or locked ({error})"
        )
        raise InputError(f"cannot read {path}: {cause}") from None
    if not len(sheet):
        raise InputError(f"cannot read {path}: it has a header but no rows")
    return sheet


def _read(path: Path, options: ReadOptions, expected: Collection[str]) -> Sheet:
    with path.open("rb") as file:
        start = file.read(600)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(path, options, expected)
    if start.startswith(b"PAR1") and b"\0" in start:
        return read_parquet(path)
    if start.startswith((b"$FL2", b"$FL3")):
        return read_statistical(path, "sav")
    if b"SPSSPORT" in start.translate(None, b"\r\n"):
        return read_statistical(path, "por")
    if start.startswith(b"<stata_dta>") or path.suffix.lower() == ".dta":
        return read_statistical(path, "dta")
    return read_text(path.read_bytes(), options, expected)

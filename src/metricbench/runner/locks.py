"""Telling a lock that a killed run left behind from that of a live run, which Snakemake cannot."""

import atexit
import shlex
from pathlib import Path

from filelock import FileLock, Timeout


def mark_as_running(study_folder: str) -> None:
    """The system lets go of this lock when the process ends, however it ends."""
    lock = _lock(study_folder)
    lock.acquire()
    atexit.register(lock.release)


def lock_advice(study_folder: str, command: list[str]) -> str:
    """What to do about a lock that would stop this Snakemake command, or "" if there is none."""
    locks = Path(".snakemake", "locks").glob("*.output.lock")
    if "--unlock" in command or not any(f"{study_folder}/" in _text(lock) for lock in locks):
        return ""
    try:
        with _lock(study_folder).acquire(blocking=False):
            unlock = shlex.join([*command, "--unlock"])
    except Timeout:
        return f"Another run is working on {study_folder}. Wait for it, or stop it."
    return (
        f"A run that was killed left {study_folder} locked. Run this, then run again:\n  {unlock}"
    )


def _lock(study_folder: str) -> FileLock:
    return FileLock(Path(".snakemake", f"{Path(study_folder).name}.running"))


def _text(lock: Path) -> str:
    try:
        return lock.read_text(errors="replace")
    except FileNotFoundError:  # its run has just ended
        return ""

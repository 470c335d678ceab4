"""Errors whose message is meant for the user, and is shown without a traceback."""

import errno
import sys
from collections.abc import Callable, Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something that the user supplied is wrong, and the message says what."""


def unknown(what: str, name: object, valid: Iterable[str]) -> str:
    """A message that names a wrong choice and the nearest valid one."""
    by_lower = {choice.lower(): choice for choice in valid}
    nearest = get_close_matches(str(name).lower(), by_lower, n=1, cutoff=0)
    hint = f"; did you mean {by_lower[nearest[0]]!r}?" if nearest else ""
    return f"unknown {what} {name!r}{hint}"


def exit_on_input_error(main: Callable[..., object], *arguments: object) -> None:
    try:
        main(*arguments)
    except InputError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EACCES, errno.EROFS):
            raise
        sys.exit(f"Error: {error}")

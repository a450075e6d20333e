"""What commands print."""

import json
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from shortlist.core import InputError
from shortlist.workflows.runtime.progress import Progress


def report(figures: Mapping[str, object], lines: Iterable[str], *, as_json: bool) -> None:
    text = json.dumps(figures, allow_nan=False) if as_json else "\n".join(lines)
    encoding = sys.stdout.encoding or "utf-8"
    try:
        if text:
            print(text.encode(encoding, errors="replace").decode(encoding), flush=True)
    except OSError as error:
        # Python would try again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        raise InputError(
            f"Could not write to standard output: {error.strerror}. Check that the disk has room."
        ) from error


def terminal_progress() -> Progress:
    """One line that rewrites itself, and nothing at all in a pipe or a log."""

    def show(message: str, fraction: float | None) -> None:
        if sys.stderr.isatty():
            print(f"{message:<60}", end="\r", file=sys.stderr, flush=True)

    return Progress(show)


def tell(notices: Iterable[str], about: str = "") -> None:
    """Notices go to standard error, so that they are seen beside --json too."""
    for notice in notices:
        print(f"{about}: {notice}" if about else notice, file=sys.stderr)


@contextmanager
def telling_warnings() -> Iterator[None]:
    """The library's warnings, such as of a skipped file, become plain lines."""
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always", UserWarning)
        yield
    terminal_progress().step("")
    tell(str(notice.message) for notice in notices if notice.category is UserWarning)

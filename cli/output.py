"""What commands print."""

import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

from shortlist.core import InputError, MeanUtility, Scaling, Shift
from shortlist.core.numerics.arrays import Floats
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


def scaling_figures(steps: Iterable[object]) -> dict[str, object]:
    scaling = next((step for step in steps if isinstance(step, Scaling)), None)
    method = scaling and scaling.method
    return {
        "scaling": method,
        "temperature": scaling.temperature if scaling and method == "temperature" else None,
    }


def utility_figures(earned: MeanUtility) -> dict[str, object]:
    return {
        "mean_utility": earned.measured,
        "mean_utility_interval": earned.interval,
        "expected_utility": earned.expected,
    }


def shift_figures(shift: Shift | None) -> dict[str, object]:
    return {
        "shift_p_value": shift and shift.p_value,
        "shifted": shift and shift.shifted,
        "over_represented": shift and [asdict(each) for each in shift.over_represented],
    }


def mix_figures(classes: Sequence[str], shares: Floats | None) -> dict[str, object]:
    if shares is None:
        return {"adapted": False, "mix": None}
    pairs = zip(classes, shares.tolist(), strict=True)
    return {"adapted": True, "mix": [{"name": name, "share": share} for name, share in pairs]}


def tell(notices: Iterable[str], about: str = "") -> None:
    """Notices go to standard error, so that they are seen beside --json too."""
    for notice in notices:
        print(f"{about}: {notice}" if about else notice, file=sys.stderr)

"""Results in plain sentences, for the pages and the command line alike."""

from collections.abc import Sequence

from shortlist.core import Evaluation, Gain, RejectEvaluation
from shortlist.core.evaluation import Basis


def percent(share: float | None, decimals: int = 1) -> str:
    """A percentage that never rounds to “none” or “all” when it is neither.

    >>> percent(0.0323), percent(0.0001), percent(0.99999), percent(0), percent(None)
    ('3.2%', '<0.1%', '>99.9%', '0%', 'no data')
    """
    if share is None:
        return "no data"
    step = 10.0**-decimals
    if share < 1e-12 or share >= 1:
        return f"{max(share, 0):.0%}"
    if share * 100 < step / 2:
        return f"<{step:.{decimals}f}%"
    if share * 100 >= 100 - step / 2:
        return f">{100 - step:.{decimals}f}%"
    return f"{share:.{decimals}%}"


def counted(count: float, noun: str) -> str:
    """
    >>> counted(1, "name"), counted(2.0, "name"), counted(1.254, "name"), counted(3000, "class")
    ('1 name', '2 names', '1.25 names', '3,000 classes')
    """
    number = f"{count:,.2f}".rstrip("0").rstrip(".")
    return f"{number} {noun}{'' if number == '1' else 'es' if noun.endswith('s') else 's'}"


def some_of(items: Sequence[object], most: int = 5) -> str:
    """
    >>> some_of("abc", most=2)
    'a, b and 1 more'
    """
    shown = ", ".join(map(str, items[:most]))
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown


def basis_note(basis: Basis, n_labelled: int, interval: tuple[float, float] | None = None) -> str:
    if basis == "expected":
        return "Expected by the model, not measured: there are no labels to check it against."
    note = f"Measured on {counted(n_labelled, 'labelled sample')}"
    if basis == "in_sample":
        note += ", the same ones that set the cut"
    else:
        note += " that played no part in setting the cut"
    if interval is not None:
        note += f" (95% interval {percent(interval[0])} to {percent(interval[1])})"
    return note + "."


def sets_sentence(result: Evaluation) -> str:
    lists = f"Lists hold {counted(result.mean_size, 'name')} on average"
    if result.error is None:
        missed = percent(result.expected_error)
        return f"{lists}, and the model expects them to miss the right one {missed} of the time."
    return f"{lists}, and miss the right one {percent(result.error)} of the time."


def gain_sentence(gain: Gain, *, exact: bool = False) -> str:
    """`exact` says that the probabilities are true, so that expected errors need no hedge."""
    opening = f"With {counted(gain.mean_size, 'name')} per sample on average,"
    fixed = f"a fixed top-{gain.k} list"
    average, top = gain.expected_average_k_error, gain.expected_top_k_error
    if not exact:
        if gain.average_k_error is None or gain.top_k_error is None:
            return (
                f"{opening} the model expects to miss the right one {percent(average)} of the "
                f"time; with {fixed}, {percent(top)}."
            )
        average, top = gain.average_k_error, gain.top_k_error
    return (
        f"{opening} the right one is missed {percent(average)} of the time; {fixed} misses "
        f"{percent(top)}."
    )


def gain_basis(gain: Gain, n_labelled: int, *, exact: bool = False) -> str:
    if exact:
        return "Exact: this example’s true probabilities are known."
    if gain.basis == "expected":
        return basis_note(gain.basis, 0)
    return (
        f"Measured on all {counted(n_labelled, 'labelled sample')}. Their scores, but not their "
        "labels, also set the cut."
    )


def gain_verdict(gain: Gain, *, exact: bool = False) -> str:
    """Whether adaptive lists are worth it here, from the share of misses that they avoid."""
    measured = not exact and gain.top_k_error is not None
    top = (gain.top_k_error if measured else gain.expected_top_k_error) or 0
    saved = (gain.gain if measured else gain.expected_gain) or 0
    misses = "the misses" if measured or exact else "the misses that the model expects"
    if saved < -1e-12:
        return (
            f"Top-{gain.k} did better on these labels. That happens by chance, or when the model "
            "gives the right name too low a probability."
        )
    if top < 1e-9:
        return f"Keep top-{gain.k}: it already misses nothing, so there is nothing to gain."
    if saved / top < 0.005:
        return f"Keep top-{gain.k}: letting lists vary in length avoids none of {misses}."
    avoided = f"avoid {percent(saved / top, 0)} of {misses} of top-{gain.k}"
    if not (measured or exact):
        avoided = f"avoid {percent(saved / top, 0)} of top-{gain.k}’s misses, the model expects"
    if saved / top < 0.15:
        return f"Adaptive lists help only a little here: they {avoided}."
    return f"Adaptive lists pay off here: for no more reading, they {avoided}."


def reject_sentence(result: RejectEvaluation) -> str:
    if result.expected_selective_error is None:
        return "Every sample is rejected, so nothing is answered."
    opening = f"Rejecting {percent(result.rejection_rate)} of the samples"
    if result.selective_error is None:
        return (
            f"{opening}, the model expects {percent(result.expected_selective_error)} of the "
            "remaining answers to be wrong."
        )
    return (
        f"{opening} leaves {percent(result.selective_error)} of the answers wrong; answering "
        f"every sample gets {percent(result.top_1_error)} wrong."
    )

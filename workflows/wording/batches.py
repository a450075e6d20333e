"""What is said about a batch that is unlike the calibration samples, and about its counts."""

from collections.abc import Sequence

import numpy as np

from shortlist.core import Count, Shift
from shortlist.core.names.class_names import some_of
from shortlist.core.numerics.arrays import Floats
from shortlist.workflows.wording.formatting import counted, percent

RECALIBRATE = "Calibrate on labelled samples from the same place"
UNTESTED = (
    "This rule was saved without its counts of best names, so the batch cannot be checked against "
    "its calibration. Fit and save it again to get that check."
)


def shift_warning(shift: Shift | None, remedy: str = f"{RECALIBRATE}.") -> list[str]:
    """Empty unless the batch is shifted."""
    if shift is None or not shift.shifted:
        return []
    names = [
        f"{each.name} ({_share(each.share)} here, {_share(each.calibration_share)} there)"
        for each in shift.over_represented
    ]
    return [
        "This batch has another mix of names than the calibration samples, so an error that was "
        "promised or measured on those may not hold here. Over-represented: "
        f"{some_of(names, 3)}. {remedy}"
    ]


def no_shift_note(shift: Shift) -> str:
    return (
        f"The best names of these {counted(shift.n, 'sample')} come in a mix like the "
        "calibration’s, as far as a test can tell. It cannot see samples that are harder in "
        "another way."
    )


def adapted_note(classes: Sequence[str], shares: Floats, n_renamed: int) -> str:
    columns = np.argsort(-shares, kind="stable")[:5]
    mix = ", ".join(f"{classes[at]} {_share(shares[at])}" for at in columns if shares[at] >= 0.01)
    return (
        f"Adapted to this batch{f', whose mix is estimated as {mix}' * bool(mix)}"
        f"{' and others' * bool(mix and shares[columns].sum() < 0.95)}. That changed "
        f"{counted(n_renamed, 'best name')}. The guarantee is approximate, and a list can change "
        "when the batch does."
    )


def _share(share: float) -> str:
    return percent(share, 0 if share >= 0.095 else 1)


def present(counts: Sequence[Count]) -> list[Count]:
    """The classes that are named or estimated at least once, commonest first."""
    found = (each for each in counts if each.named or each.count >= 0.5)
    return sorted(found, key=lambda each: (-each.count, -each.named))


def count_range(count: Count) -> str:
    low, high = count.count_interval
    return f"{low:,} to {high:,}" if low < high else f"{low:,}"


def counts_sentence(counts: Sequence[Count]) -> str:
    most = present(counts)[0]
    return (
        f"The commonest is {most.name}: about {most.count:,.0f} of "
        f"{sum(each.named for each in counts):,} (95% interval {count_range(most)}), where "
        f"counting best names gives {most.named:,}."
    )


def counts_notes(counts: Sequence[Count]) -> list[str]:
    notes = [
        f"Estimated, from the model’s confusions on "
        f"{counted(sum(each.n_calibration for each in counts), 'labelled sample')}. Anything that "
        "the model does not know is counted as something that it does."
    ]
    if unchecked := [each.name for each in present(counts) if not each.n_calibration]:
        notes.append(
            f"No calibration sample is of these, so their counts are unchecked: "
            f"{some_of(unchecked)}. Label some of each."
        )
    return notes


def count_rows(counts: Sequence[Count]) -> list[dict[str, object]]:
    """The counts as rows for a file, with the commonest class first."""
    return [
        {
            "name": each.name,
            "named": each.named,
            "count": each.count,
            "count_low": each.count_interval[0],
            "count_high": each.count_interval[1],
            "n_calibration": each.n_calibration,
        }
        for each in sorted(counts, key=lambda each: -each.count)
    ]

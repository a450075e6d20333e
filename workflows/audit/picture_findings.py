"""What an audit found among the pictures, in plain sentences."""

from shortlist.data.photos.copies import Copies
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.wording.formatting import counted

NEAR_COPIES = (
    "A near-copy is resized, saved again, brightened, flipped, given quarter turns, or cropped to "
    "no less than 80% a side."
)


def copies(audit: Audit) -> str:
    if not audit.can_find_copies:
        return ""
    if not (count := len(audit.copies)):
        searched = len(audit.dataset.pictures) or len(audit.scores)
        return f"No copies were found among {counted(searched, 'picture')}."
    found = f"{counted(count, 'picture')} {'has' if count == 1 else 'have'} copies or near-copies"
    if audit.dataset.labels is not None:
        conflicting = sum(copies.conflicting for copies in audit.copies)
        found += f"; {conflicting:,} of those stand under different labels"
    if straddling := sum(copies.straddling for copies in audit.copies):
        found += f"; {straddling:,} on both sides of a split, which flatters any test"
    return f"{found}."


def copies_title(copies: Copies) -> str:
    parts = ["Copy" if copies.exact else "Near-copy", "different labels" * copies.conflicting]
    parts.append(f"in {' and '.join(copies.splits)}" * copies.straddling)
    return ", ".join(filter(None, parts))


def strays(audit: Audit) -> str:
    if not len(audit.dataset.pictures):
        return ""
    if not (count := len(audit.strays)):
        return "No picture is unlike all the others."
    return f"{counted(count, 'picture')} {'is' if count == 1 else 'are'} unlike all the others."


def strays_basis(audit: Audit) -> str:
    by = "what the model sees in them" if audit.dataset.features else "colour and layout alone"
    return f"Pictures are compared by {by}. An odd one may be a mistake, or just rare."

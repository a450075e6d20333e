"""What an audit found among the pictures, in plain sentences."""

from shortlist.data.photos.copies import Copies
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.open_copies import is_settled, open_copies, what_is_left
from shortlist.workflows.wording.formatting import counted

NEAR_COPIES = (
    "A near-copy is resized, saved again, brightened, flipped, given quarter turns, or cropped to "
    "no less than 80% a side."
)


def copies(dossier: Dossier) -> str:
    audit, groups = dossier.audit, open_copies(dossier)
    if not audit.can_find_copies:
        return ""
    if not audit.copies:
        searched = len(audit.dataset.pictures) or len(audit.scores)
        return f"No copies were found among {counted(searched, 'picture')}."
    if not (count := len(groups)):
        return (
            f"You have settled the copies of {counted(len(audit.copies), 'picture')}. None is left."
        )
    found = f"{counted(count, 'picture')} {'has' if count == 1 else 'have'} copies or near-copies"
    if audit.dataset.labels is not None:
        conflicting = sum(copies.conflicting for copies in groups)
        found += f"; {conflicting:,} of those stand under different labels"
    if straddling := sum(copies.straddling for copies in groups):
        found += f"; {straddling:,} on both sides of a split, which flatters any test"
    settled = len(audit.copies) - count
    return f"{found}." + f" You have settled {settled:,} more." * bool(settled)


def copies_title(dossier: Dossier, copies: Copies) -> str:
    left = what_is_left(dossier, copies)
    parts = ["Copy" if copies.exact else "Near-copy", "different labels" * left.conflicting]
    parts.append(f"in {' and '.join(left.splits)}" * left.straddling)
    parts.append("settled" * is_settled(dossier, copies))
    return ", ".join(filter(None, parts))


def strays(dossier: Dossier) -> str:
    audit = dossier.audit
    if not (len(audit.dataset.pictures) or audit.dataset.features):
        return ""
    if not (count := len(audit.strays)):
        return "No picture is unlike all the others."
    found = f"{counted(count, 'picture')} {'is' if count == 1 else 'are'} unlike all the others."
    decided = sum(row in dossier.decisions for row in audit.strays)
    return found + f" You have decided on {decided:,}." * bool(decided)


def strays_basis(audit: Audit) -> str:
    by = "what the model sees in them" if audit.dataset.features else "colour and layout alone"
    return f"Pictures are compared by {by}. An odd one may be a mistake, or just rare."

"""An audit in plain sentences and small tables, for the page, the command and the report alike."""

from shortlist.core.audit.merges import Merge
from shortlist.core.names.class_names import some_of
from shortlist.core.studies.compare import error_of
from shortlist.workflows.audit.audit import Audit, Order
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.open_copies import copies_within
from shortlist.workflows.wording.formatting import counted, percent, with_interval

Table = list[dict[str, str]]

MIXTURE = (
    "A model’s scores mix real ambiguity with its own weakness: a better model would find the same "
    "data less ambiguous."
)
TRAINED_ON = (
    "These scores look as though the model was trained on these very samples: it is almost never "
    "wrong. If so, the audit understates ambiguity and cannot see wrong labels. Use held-out or "
    "out-of-fold scores, or audit the folder of images."
)
_WELL_CALIBRATED, _BADLY_CALIBRATED = 0.03, 0.1


def ambiguity(audit: Audit) -> str:
    error, length = percent(error_of(audit.top_1)), audit.lengths[1]
    opening = f"The best name is wrong {error} of the time"
    if not audit.has_labels:
        opening = f"The model expects its best name to be wrong {error} of the time"
    if length.adaptive is None:
        return f"{opening}, and no list of the names scored misses as little as 5%."
    if length.fixed == 1:
        return f"{opening}, so one name is enough to miss at most 5%."
    return (
        f"{opening}; missing only 5% takes {counted(length.adaptive, 'name')} per list on average."
    )


def trust(audit: Audit) -> str:
    if audit.reliability is None:
        return (
            "Without labels, nothing checks the model’s probabilities: every figure rests on them."
        )
    ece, too_sure = audit.reliability.ece, error_of(audit.top_1) > audit.top_1.expected_error
    gap = f"confidence is off by {100 * ece:.1f} points on average"
    if ece < _WELL_CALIBRATED:
        return f"The scores are well calibrated ({gap}), so they are a fair guide."
    return (
        f"The scores are {'badly' if ece > _BADLY_CALIBRATED else 'only roughly'} calibrated "
        f"({gap}; mostly too {'sure' if too_sure else 'modest'}). Errors, list lengths and merges "
        "are measured on labels and hold; take the probabilities and the dispersion strength as "
        "rough."
    )


def adaptive(audit: Audit) -> str:
    gain = audit.gain
    lists = f"Lists of {counted(gain.k, 'name')} on average"
    if gain.gain is None or gain.gain_interval is None:
        figure = f"are expected to miss {100 * gain.expected_gain:.1f} points less"
        return f"{lists} {figure} than a fixed top-{gain.k}."
    low, high = (100 * end for end in gain.gain_interval)
    return (
        f"{lists} miss {percent(gain.average_k_error)}, where a fixed top-{gain.k} list misses "
        f"{percent(gain.top_k_error)}: a gain of {100 * gain.gain:.1f} points (95% interval "
        f"{low:.1f} to {high:.1f})."
    )


def spread(audit: Audit) -> str:
    return (
        f"Dispersion strength, which is how unevenly ambiguity falls on the samples, is "
        f"{100 * sum(audit.dispersion):.2f} points: a floor under the gain that the model expects."
    )


def lengths_note(audit: Audit) -> str:
    short = any(length.adaptive and length.adaptive < 1 for length in audit.lengths)
    return "An average under 1 means that the least certain samples get no name at all." * short


def lengths_table(audit: Audit) -> Table:
    return [
        {
            "To miss at most": f"{length.error:.0%}",
            "Names in a fixed list": f"{length.fixed:,}" if length.fixed else "out of reach",
            "On average, if lists vary": f"{length.adaptive:.2f}"
            if length.adaptive
            else "out of reach",
        }
        for length in audit.lengths
    ]


def classes(audit: Audit) -> str:
    hardest = [summary for summary in audit.hardest_classes[:3] if summary.error]
    if not hardest:
        return "No class has any error."
    named = "; ".join(
        f"{summary.name} ({percent(summary.error, 0)} of {summary.n:,})" for summary in hardest
    )
    return (
        f"The classes most often {'wrong' if audit.has_labels else 'expected to be wrong'}: "
        f"{named}."
    )


def lists_used(audit: Audit) -> str:
    by = "its label" if audit.has_labels else "its best name, as there are no labels"
    lists = f"hold {counted(audit.gain.k, 'name')} on average"
    if audit.list_error is not None:
        lists = f"miss {audit.list_error:.0%} overall"
    return f"A sample’s class is {by}. The lists {lists}; the first ten names of each are counted."


def group_name(merge: Merge) -> str:
    return " + ".join(merge.classes)


def merges(dossier: Dossier) -> str:
    audit, order = dossier.audit, dossier.order
    if not (found := audit.merges(order)):
        if audit.scores.n_classes < 3:
            return "No merge is suggested: there are only two classes."
        return f"No merge is suggested: no {'neighbours' if order else 'classes'} were confused."
    first = found[0]
    removed = (
        f"{100 * first.error_removed:.3g} of the {100 * first.error_unmerged:.3g} points of error"
    )
    removed += " in the half that it was tried on" * (first.basis == "held_out")
    sentence = f"Merging {' with '.join(first.classes)} would remove {removed}."
    if shared := copies_within(dossier, first):
        return f"{sentence} But they share {counted(shared, 'picture')}, so fix the labels first."
    return sentence


def merges_basis(audit: Audit, order: Order) -> str:
    basis = {
        "held_out": "Merges are chosen on one half of the samples, and measured on the other.",
        "in_sample": "There are too few samples to split, so these figures are flattering.",
        "expected": "There are no labels, so these are the errors that the model expects.",
    }[found[0].basis if (found := audit.merges(order)) else "held_out"]
    if order is not None:
        names = some_of([audit.scores.classes[column] for column in order], 12)
        basis += f" Only neighbours merge, in the order {names}."
    return f"{basis} Large groups collect errors by chance: trust a step that is mostly beyond it."


def merges_table(audit: Audit, order: Order) -> Table:
    return [
        {
            "Step": str(step),
            "Group": group_name(merge),
            "Further error removed": with_interval(
                merge.error_removed, merge.error_removed_interval, 2
            ),
            "Beyond chance": percent(merge.beyond_chance, 0),
        }
        for step, merge in enumerate(audit.merges(order), start=1)
    ]


def same_names(audit: Audit) -> str:
    if not audit.same_names:
        return ""
    groups = some_of([" and ".join(names) for names in audit.same_names], 3)
    return f"These differ only by authority, and may be one species entered twice: {groups}"


def left_out(audit: Audit) -> list[str]:
    missing = []
    if not audit.has_labels:
        missing.append("Measured errors, calibration and suspect labels, which need labels.")
    if not audit.can_find_copies:
        missing.append("Copies and odd pictures, which need the pictures.")
    elif not len(audit.dataset.pictures):
        missing.append("Near-copies and odd pictures, which need the pictures.")
    elif lacking := len(audit.scores) - len(audit.dataset.pictures):
        missing.append(f"Copies among the {counted(lacking, 'sample')} without a picture.")
    return missing

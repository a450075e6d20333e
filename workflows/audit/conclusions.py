"""An audit in brief, and what to do about it. Both follow the reviews made so far."""

from shortlist.core.names.sample_ids import split_of
from shortlist.workflows.audit import findings, label_findings, picture_findings
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.wording.formatting import counted

_FINDS_WORTH_A_HUNDRED_REVIEWS = 5


def summary(dossier: Dossier) -> list[str]:
    audit = dossier.audit
    found = [
        findings.ambiguity(audit),
        label_findings.corrected_error(dossier),
        findings.adaptive(audit),
        findings.trust(audit),
        findings.classes(audit),
        findings.merges(audit, dossier.order),
        findings.same_names(audit),
        f"{label_findings.share_wrong(dossier)} {label_findings.basis(dossier)}".strip(),
        label_findings.outlook(dossier),
        picture_findings.copies(audit),
        picture_findings.strays(audit),
    ]
    return [*filter(None, found)]


def actions(dossier: Dossier) -> list[str]:
    """What a curator should do, most urgent first."""
    audit = dossier.audit
    steps = [
        "Score the samples again with a model that has not seen them."
    ] * audit.looks_trained_on
    conflicting, straddling, spare = _unsettled_copies(dossier)
    if conflicting:
        steps.append(
            f"Settle the {counted(conflicting, 'picture')} filed under more than one label."
        )
    steps += _reviewing(dossier)
    if straddling:
        steps.append(
            f"Drop the spare copies of {counted(straddling, 'picture')} that cross a split."
        )
    if odd := sum(row not in dossier.decisions for row in audit.strays):
        steps.append(f"Look at the {counted(odd, 'picture')} unlike all the others.")
    if changed := sum(decision.action != "keep" for decision in dossier.decisions.values()):
        steps.append(f"Export your {counted(changed, 'correction')}, and train again.")
    if audit.same_names:
        steps.append(
            f"Check the {counted(len(audit.same_names), 'name')} entered with two authorities."
        )
    for merge in audit.merges(dossier.order)[:1]:
        if (merge.beyond_chance or 0) > 0.5 and not audit.copies_within(merge):
            steps.append(
                f"Ask whether {' and '.join(merge.classes)} can be told apart, or should be one "
                "class."
            )
    if spare:
        steps.append(f"Keep copies on one side of any split ({counted(spare, 'picture')}).")
    if (audit.lengths[1].fixed or 0) > 1:
        steps.append("Judge models on lists of names too, since one name often cannot be enough.")
    return steps or ["Add labels, so that the model’s own estimates can be checked."]


def _reviewing(dossier: Dossier) -> list[str]:
    if not dossier.audit.has_labels:
        return []
    if not dossier.spot_check_is_done:
        count = counted(len(dossier.next_to_review), "more label" if dossier.n_drawn else "label")
        steps = [f"Spot-check {count}, to learn how many are wrong, and which."]
        if suspects := sum(row not in dossier.decisions for row in dossier.suspects):
            steps.append(
                f"Review the {counted(suspects, 'suspect label')}, at the top of the queue."
            )
        return steps
    finds = dossier.learnt.expected_finds if dossier.learnt else 0
    if likely := len(dossier.undecided(dossier.likely_wrong)):
        return [
            f"Review the {counted(likely, 'label')} likely to be wrong, at the top of the queue."
        ]
    if finds >= _FINDS_WORTH_A_HUNDRED_REVIEWS:
        return [
            f"Go on down the queue, where the next hundred hold about {finds:.0f} wrong labels."
        ]
    return ["Stop reviewing labels, since more reviews would find very few wrong ones."]


def _unsettled_copies(dossier: Dossier) -> tuple[int, int, int]:
    """How many still have two labels, how many cross a split, and how many do neither."""
    ids, counts = dossier.audit.scores.ids, [0, 0, 0]
    for copies in dossier.audit.copies:
        kept = [row for row in copies.rows if not dossier.is_dropped(row)]
        labels = {dossier.corrected_label(row) for row in kept} - {""}
        splits = {split_of(ids[row]) for row in kept} - {""}
        counts[0 if len(labels) > 1 else 1 if len(splits) > 1 else 2] += len(kept) > 1
    return counts[0], counts[1], counts[2]

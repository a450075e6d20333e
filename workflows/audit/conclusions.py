"""An audit in brief, and what to do about it. Both follow the reviews made so far."""

import numpy as np

from shortlist.core.names.class_names import some_of
from shortlist.workflows.audit import comparisons, findings, label_findings, picture_findings
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.open_copies import copies_within, open_copies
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
        findings.merges(dossier),
        findings.same_names(audit),
        f"{label_findings.share_wrong(dossier)} {label_findings.basis(dossier)}".strip(),
        label_findings.outlook(dossier),
        picture_findings.copies(dossier),
        picture_findings.strays(dossier),
    ]
    return [*filter(None, found)]


def in_full(dossier: Dossier) -> list[str]:
    audit = dossier.audit
    lines = [findings.TRAINED_ON] * audit.looks_trained_on + [*summary(dossier), findings.MIXTURE]
    for title, rows in (
        ("Suspects, worst first", dossier.suspects),
        ("Next in the queue", dossier.undecided(dossier.queue)[:5].tolist()),
    ):
        if rows:
            lines.append(f"{title}: {some_of([audit.scores.ids[row] for row in rows], 10)}.")
    if dossier.order:
        lines.append(findings.merges_basis(audit, dossier.order))
    if votes := dossier.votes:
        lines += [comparisons.people(votes), comparisons.people_basis(votes)]
    if pair := dossier.other:
        lines += [comparisons.two_models(pair), comparisons.two_models_basis(pair)]
    lines += [f"Left out: {what}" for what in findings.left_out(audit)]
    steps = (f"  {at}. {step}" for at, step in enumerate(actions(dossier), start=1))
    return [*lines, "", "What to do:", *steps]


def actions(dossier: Dossier) -> list[str]:
    """What a curator should do, most urgent first."""
    audit = dossier.audit
    steps = [
        "Score the samples again with a model that has not seen them."
    ] * audit.looks_trained_on
    groups = open_copies(dossier)
    conflicting = sum(copies.conflicting for copies in groups)
    straddling = sum(copies.straddling and not copies.conflicting for copies in groups)
    spare = len(groups) - conflicting - straddling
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
        if (merge.beyond_chance or 0) > 0.5 and not copies_within(dossier, merge):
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
        if suspects := len(dossier.undecided(np.array(dossier.suspects, int))):
            steps.append(
                f"Review the {counted(suspects, 'suspect label')}, at the top of the queue."
            )
        return steps
    finds = dossier.forecast.expected_finds if dossier.forecast else 0
    if likely := len(dossier.undecided(dossier.likely_wrong)):
        return [
            f"Review the {counted(likely, 'label')} likely to be wrong, at the top of the queue."
        ]
    if finds >= _FINDS_WORTH_A_HUNDRED_REVIEWS:
        return [
            f"Go on down the queue, where the next hundred hold about {finds:.0f} wrong labels."
        ]
    return ["Stop reviewing labels, since more reviews would find very few wrong ones."]

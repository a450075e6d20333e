"""What is known of a dataset's labels, before any review and after, in plain sentences."""

from collections import Counter

from shortlist.core.audit.spot_check import CHECKED_AT_ONCE, DRAWN_FOR_A_LINE
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.findings import Table
from shortlist.workflows.wording.formatting import counted, percent


def share_wrong(dossier: Dossier) -> str:
    audit, learnt = dossier.audit, dossier.learnt
    if not audit.has_labels:
        return "There are no labels to check."
    if learnt is None or learnt.wrong_rate_interval is None:
        return f"The share of wrong labels is unknown until you spot-check some. {_groups(dossier)}"
    low, high = learnt.wrong_rate_interval
    if learnt.reviewed.all():
        return f"{percent(learnt.wrong_rate)} of the labels were wrong. All have been reviewed."
    between = f"between {percent(low)} and {percent(high)}"
    if not dossier.spot_check_is_done:
        return (
            f"After {counted(learnt.n_drawn, 'review')}, the share of wrong labels is {between}, "
            f"with {percent(learnt.wrong_rate)} as a first estimate."
        )
    return f"About {percent(learnt.wrong_rate)} of the labels are wrong, very likely {between}."


def _groups(dossier: Dossier) -> str:
    disputed, suspects = len(dossier.audit.disputed), len(dossier.suspects)
    opening = f"The model disputes {disputed:,} of {dossier.audit.top_1.n_labelled:,}"
    if suspects:
        return f"{opening}, and {suspects:,} {'is' if suspects == 1 else 'are'} suspect."
    return f"{opening}, but none can be told from ambiguity." if disputed else f"{opening}."


def basis(dossier: Dossier) -> str:
    audit, learnt = dossier.audit, dossier.learnt
    if not audit.has_labels:
        return ""
    if learnt is not None and learnt.n_drawn:
        picked = len(dossier.verdicts) - learnt.n_drawn
        return (
            f"Estimated from {counted(learnt.n_drawn, 'review')} drawn at random, with a 95% "
            "interval, for the labels as they were before your corrections."
        ) + f" The {picked:,} from outside the draw only improve the queue." * bool(picked)
    n, surely = audit.top_1.n_labelled, len(dossier.suspects) * (1 - dossier.false_alarms)
    floor = (
        f"suggest that at least {percent(surely / n)} are wrong" if surely else "prove none wrong"
    )
    return (
        f"The scores alone {floor}, and cast doubt on no more than "
        f"{percent(len(audit.disputed) / n)}. A disputed label may be right, and a wrong one that "
        f"the model agrees with cannot be seen. A spot check of {min(CHECKED_AT_ONCE, n)} gives "
        "an estimate."
    )


def outlook(dossier: Dossier) -> str:
    """What further reviews would find; empty before the first, and after the last."""
    learnt = dossier.learnt
    if learnt is None or not (left := int((~learnt.reviewed).sum())):
        return ""
    so_far = (
        f"You have found {counted(sum(dossier.verdicts.values()), 'wrong label')} in "
        f"{counted(len(dossier.verdicts), 'review')}"
    )
    if dossier.forecast is None:
        needed = min(DRAWN_FOR_A_LINE, len(dossier.draw))
        return f"{so_far}. After {needed} in the spot check, it can tell which others are wrong."
    likely = len(dossier.undecided(dossier.likely_wrong))
    found = f"{likely:,} more {'is' if likely == 1 else 'are'}" if likely else "no other is"
    finds = f"about {learnt.expected_finds:.0f}" if learnt.expected_finds >= 1 else "hardly any"
    return (
        f"{so_far}, and {found} likely wrong. Reviewing the next {min(left, CHECKED_AT_ONCE)} from "
        f"the top of the queue would find {finds}."
    )


def corrected_error(dossier: Dossier) -> str:
    if dossier.corrected_error is None:
        return ""
    return (
        f"Against the labels as corrected so far, the best name is wrong "
        f"{percent(dossier.corrected_error)} of the time; against those given, "
        f"{percent(dossier.audit.top_1.error)}."
    )


def tally(dossier: Dossier) -> str:
    counts = Counter(decision.action for decision in dossier.decisions.values())
    return f"{counts['keep']:,} kept, {counts['relabel']:,} relabelled, {counts['drop']:,} dropped."


def groups_table(dossier: Dossier) -> Table:
    audit, suspects = dossier.audit, set(dossier.suspects)
    disputed, n = len(set(audit.disputed) - suspects), audit.top_1.n_labelled
    too_unlikely = f"Too unlikely for ambiguity. Up to about {dossier.false_alarms:.0%} are right."
    if audit.label_check and (impossible := audit.label_check.n_impossible):
        too_unlikely += f" That does not hold for the {impossible:,} of probability zero."
    groups = [
        ("Suspect", len(suspects), too_unlikely),
        ("Disputed", disputed, "The model prefers another name. Either may be the wrong one."),
        ("The rest", n - len(suspects) - disputed, "The model agrees, and could be wrong too."),
    ]
    return [
        {"Group": name, "Labels": f"{count:,} ({percent(count / n)})", "What it means": meaning}
        for name, count, meaning in groups
    ]

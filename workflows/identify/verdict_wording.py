"""What a botanist is told about a specimen: the verdict, the next step, and what to beware of."""

import numpy as np

from shortlist.core import evaluate
from shortlist.core.rejection.verdicts import ENOUGH_PHOTOS, Verdict
from shortlist.data.photos.pictures import damage_to
from shortlist.workflows.identify.identification import Answers, Identification
from shortlist.workflows.identify.judging import ONE_STRANGER_IN
from shortlist.workflows.wording.batches import adapted_note
from shortlist.workflows.wording.formatting import counted, percent
from shortlist.workflows.wording.sentences import sets_sentence

TITLES = {
    Verdict.ONE: "One likely species",
    Verdict.AMBIGUOUS: "Ambiguous",
    Verdict.UNSURE: "Model unsure",
    Verdict.UNFAMILIAR: "Unfamiliar",
}
RECALIBRATE = "Check more of the names by hand, and train or calibrate with photos from this place"


def verdict_of(answers: Answers, specimen: int) -> Verdict:
    return Verdict(answers.verdicts[specimen])


def next_step(answers: Answers, specimen: int) -> str:
    verdict = verdict_of(answers, specimen)
    if verdict == Verdict.UNFAMILIAR:
        return _why_unfamiliar(answers.identification, specimen)
    if verdict == Verdict.UNSURE:
        return _why_unsure(answers, specimen)
    if verdict == Verdict.AMBIGUOUS:
        has_members = answers.identification.unrestricted.n_members > 1
        opening = "The model’s members agree that several" if has_members else "Several"
        return f"{opening} species fit. Look at the plant, or photograph another organ."
    return _track_record(answers, specimen)


def _why_unfamiliar(identification: Identification, specimen: int) -> str:
    if other := identification.instead_of_a_plant(specimen):
        return (
            f"Probably not a plant: the model takes it for an animal or a fungus, such as {other}. "
            "Do not rely on the plants listed. If there is a plant, photograph it alone."
        )
    if identification.other_kind_share[specimen] >= 0.5:
        return (
            "Another kind of photo: it looks unlike every reference photo, so no promise holds. "
            "Photograph it as those were, or ask an expert."
        )
    return (
        "Perhaps a species that the model lacks: it is the right kind of photo, but fits none of "
        "the known species well. Compare it closely, or ask an expert."
    )


def _why_unsure(answers: Answers, specimen: int) -> str:
    identification = answers.identification
    if identification.members_disagree[specimen]:
        return "The model’s members disagree with one another. Ask an expert."
    name = identification.best_names[specimen]
    if (count := identification.known_photos.learnt_from.get(name, ENOUGH_PHOTOS)) < ENOUGH_PHOTOS:
        return (
            f"The best name was learnt from only {counted(count, 'photo')}, which is too few to "
            "trust. Check it, and add more photos of it."
        )
    return (
        "One name leads, but the photo is not typical of it. It could be a look-alike that the "
        "model lacks, so compare it closely."
    )


def _track_record(answers: Answers, specimen: int) -> str:
    identification = answers.identification
    count = identification.known_photos.learnt_from.get(identification.best_names[specimen])
    learnt = f"Learnt from {counted(count, 'photo')}. " if count else ""
    if (record := answers.track_record(specimen)) is None:
        return (
            f"{learnt}Check it before you confirm: how often such answers are wrong is not known."
        )
    unit = "specimen" if record.pooled else "single photo"
    if not identification.is_pooled[specimen]:
        unit = "photo"
    otherwise = "More will be if you bring species that it lacks."
    if record.error_with_strangers is not None:
        otherwise = (
            f"If 1 plant in {ONE_STRANGER_IN} is a species that it lacks, expect about "
            f"{percent(record.error_with_strangers, 0)}."
        )
    return (
        f"{learnt}For species that the model knows, such answers were wrong for "
        f"{percent(record.error)} of {counted(record.n, f'held-out {unit}')} (95% interval "
        f"{' to '.join(map(percent, record.interval))}). {otherwise} Compare it, then confirm."
    )


def look_alikes(answers: Answers, specimen: int) -> str:
    if not (group := answers.groups[specimen]):
        return ""
    others = counted(int((answers.groups == group).sum()) - 1, "other doubtful specimen")
    return f"Group {group}: it looks like {others}."


def group_titles(answers: Answers) -> dict[int, str]:
    sizes = np.bincount(answers.groups)
    unfamiliar = np.bincount(answers.groups, answers.verdicts == Verdict.UNFAMILIAR).astype(int)
    return {
        group: f"Group {group}: "
        + (f"{count:,} of {size:,} unfamiliar" if count else counted(size, "specimen"))
        for group, (size, count) in enumerate(zip(sizes.tolist(), unfamiliar.tolist(), strict=True))
        if group
    }


def wariness_effect(identification: Identification, cost: float, wariness: float) -> str:
    effect = f"Of known species’ photos, about {percent(wariness / 2, 0)} are called unfamiliar."
    if (strangers := identification.known_photos.strangers) is None:
        return effect
    return (
        f"{effect} Of species left out in training, {percent(strangers.caught(wariness), 0)} were, "
        f"and {percent(identification.strangers_passed(cost, wariness), 0)} passed as one likely "
        "species."
    )


def promise(answers: Answers, specimen: int) -> str:
    """About the list. Empty under a rule that guarantees nothing anyway."""
    if answers.rule.family != "guarantee":
        return ""
    if answers.is_unfamiliar(specimen):
        return "No guarantee holds for an unfamiliar photo."
    if answers.identification.best_is_untested[specimen]:
        return "No guarantee: no calibration photo is of this species."
    if answers.identification.is_unlike_calibration:
        return "No guarantee: this batch has another mix of species than the calibration photos."
    if not answers.is_guaranteed(specimen):
        return "No guarantee: the model was not calibrated on pooled specimens."
    allowed = answers.rule.parameters["mean_error"] * 100
    if answers.identification.adapter:
        return (
            f"Approximate guarantee: adapted to this batch, lists miss about {allowed:g}% or less."
        )
    kind = (
        "Approximate guarantee" if answers.identification.known_photos.approximate else "Guaranteed"
    )
    listed = " and on the checklist" * answers.identification.has_checklist
    return (
        f"{kind}: for plants like the calibration photos{listed}, lists miss at most {allowed:g}% "
        "on average."
    )


def cautions(identification: Identification, specimen: int) -> list[str]:
    found = []
    if identification.photos_disagree[specimen]:
        found.append("The photos disagree on the best name. Check that they show one plant.")
    if 0 < identification.other_kind_share[specimen] < 0.5:
        found.append("Some of the photos are unfamiliar. Leave them out.")
    if identification.has_checklist and identification.excluded[0][specimen] > 0.5:
        found.append("The model favours species that are not on the checklist.")
    if identification.adapter and identification.adapter.renamed[specimen]:
        alone = identification.named_alone(specimen)
        found.append(f"On its own, its best name is {alone}. The rest of the batch changed that.")
    if identification.known_photos.trained_on.intersection(identification.digests(specimen)):
        found.append("The model was trained on this photo, so it is surer than it would be.")
    return found


def missing_checks(identification: Identification) -> list[str]:
    missing = []
    if identification.unrestricted.n_members < 2:
        missing.append(
            "No check for “model unsure”: this model has no members that could disagree. One "
            "trained on your photos has."
        )
    if identification.known_photos.references is None:
        check, named = "“unfamiliar”", "anything"
        if identification.plants is not None:
            check, named = "unfamiliar plants", "any plant"
        missing.append(
            f"No check for {check}: this model has no reference photos, so it names {named}. "
            "Calibrate it with labelled photos."
        )
    elif identification.familiarity is None:
        remedy = "Train it again, with several photos of each species"
        if not identification.known_photos.trained_on:
            remedy = "Train a model on your photos"
        missing.append(
            f"No check for look-alike species that this model lacks. {remedy}, to get that check."
        )
    missing += filter(
        None, (damage_to(source.pictures) for source in identification.known_photos.sources)
    )
    if identification.known_photos.calibration is not None and identification.calibration is None:
        missing.append("No calibration photo is of a species on this checklist.")
    if identification.calibration is not None and identification.calibration.labels is not None:
        n_classes = identification.calibration.n_classes
        if lacking := n_classes - len(set(identification.calibration.labels.tolist()) - {-1}):
            missing.append(
                f"{lacking:,} of the {n_classes:,} species have no calibration photo, so no error "
                "rate or guarantee covers them."
            )
    return missing


def adapted_notes(identification: Identification) -> list[str]:
    if (adapter := identification.adapter) is None:
        return []
    return [
        f"{adapted_note(adapter.scores.classes, adapter.shares, adapter.n_renamed)} A card turns "
        "green only if the photo alone is convincing."
    ]


def tally(answers: Answers) -> str:
    identification = answers.identification
    subject = counted(len(identification.photos), "photo")
    if len(identification.specimens) < len(identification.photos):
        subject = f"{counted(len(identification.specimens), 'specimen')} in {subject}"
    phrases = ("with one likely species", "ambiguous", "with the model unsure", "unfamiliar")
    counts = np.bincount(answers.verdicts, minlength=len(phrases))
    parts = [f"{n:,} {phrase}" for n, phrase in zip(counts, phrases, strict=True) if n]
    return f"{subject}: {', '.join(parts)}."


def basis(answers: Answers, model: str) -> str:
    identification, rule = answers.identification, answers.rule
    cut = ""
    if identification.calibration is not None and rule.needs != "nothing":
        cut = (
            f", set on the model’s {counted(len(identification.calibration), 'calibration photo')}"
        )
        if identification.pooled_calibration is not None:
            cut += f" and {counted(len(identification.pooled_calibration), 'pooled specimen')}"
        cut += " under the same checklist" * identification.has_checklist
        cut += " (out of fold, so approximate)" * identification.known_photos.approximate
    elif rule.needs != "nothing":
        cut = ", set on these photos, so adding more can change a list"
    return (
        f"{sets_sentence(evaluate(answers.sets, answers.sets.scores))} Rule: {rule.title}{cut}. "
        "Percentages are the model’s own estimates, and hold only for things that it knows. "
        f"Scored on the {identification.batch.device} by {model}."
    )

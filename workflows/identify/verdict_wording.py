"""What a botanist is told about a specimen: the verdict, the next step, and what to beware of."""

import numpy as np

from shortlist.core import evaluate
from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.photos.pictures import damage_to
from shortlist.workflows.identify.identification import Answers, Identification
from shortlist.workflows.wording.formatting import counted, percent
from shortlist.workflows.wording.sentences import sets_sentence

TITLES = {
    Verdict.ONE: "One likely species",
    Verdict.AMBIGUOUS: "Ambiguous",
    Verdict.UNSURE: "Model unsure",
    Verdict.UNFAMILIAR: "Unfamiliar",
}


def verdict_of(answers: Answers, specimen: int) -> Verdict:
    return Verdict(answers.verdicts[specimen])


def next_step(answers: Answers, specimen: int) -> str:
    verdict = verdict_of(answers, specimen)
    if verdict == Verdict.UNFAMILIAR:
        return (
            "It looks unlike every reference photo, so no promise holds. Photograph it as those "
            "were, or ask an expert: it may be a species that the model lacks."
        )
    if verdict == Verdict.UNSURE:
        return "The model’s members disagree with one another. Ask an expert."
    if verdict == Verdict.AMBIGUOUS:
        has_members = answers.identification.unrestricted.n_members > 1
        opening = "The model’s members agree that several" if has_members else "Several"
        return f"{opening} species fit. Look at the plant, or photograph another organ."
    if (record := answers.track_record(specimen)) is None:
        return "Check it before you confirm: how often such answers are wrong is not known."
    unit = "specimen" if record.pooled else "single photo"
    if not answers.identification.is_pooled[specimen]:
        unit = "photo"
    return (
        f"Such answers were wrong for {percent(record.error)} of "
        f"{counted(record.n, f'held-out {unit}')} (95% interval "
        f"{' to '.join(map(percent, record.interval))}). Compare it, then confirm."
    )


def promise(answers: Answers, specimen: int) -> str:
    """About the list. Empty under a rule that guarantees nothing anyway."""
    if answers.rule.family != "guarantee":
        return ""
    if answers.identification.unfamiliar_share[specimen]:
        return "No guarantee holds for an unfamiliar photo."
    if answers.identification.best_is_untested[specimen]:
        return "No guarantee: no calibration photo is of this species."
    if not answers.is_guaranteed(specimen):
        return "No guarantee: the model was not calibrated on pooled specimens."
    kind = (
        "Approximate guarantee" if answers.identification.known_photos.approximate else "Guaranteed"
    )
    allowed = answers.rule.parameters["mean_error"] * 100
    listed = " and on the checklist" * (answers.identification.checklist is not None)
    return (
        f"{kind}: for plants like the calibration photos{listed}, lists miss at most {allowed:g}% "
        "on average."
    )


def cautions(identification: Identification, specimen: int) -> list[str]:
    found = []
    if identification.photos_disagree[specimen]:
        found.append("The photos disagree on the best name. Check that they show one plant.")
    if 0 < identification.unfamiliar_share[specimen] < 0.5:
        found.append("Some of the photos are unfamiliar. Leave them out.")
    if identification.excluded[0][specimen] > 0.5:
        found.append("The model favours species that are not on the checklist.")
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
        missing.append(
            "No check for “unfamiliar”: this model has no reference photos, so it names anything. "
            "Calibrate it with labelled photos."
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
        cut += " under the same checklist" * (identification.checklist is not None)
        cut += " (out of fold, so approximate)" * identification.known_photos.approximate
    elif rule.needs != "nothing":
        cut = ", set on these photos, so adding more can change a list"
    return (
        f"{sets_sentence(evaluate(answers.sets, answers.sets.scores))} Rule: {rule.title}{cut}. "
        "Percentages are the model’s own estimates, and hold only for things that it knows. "
        f"Scored on the {identification.batch.device} by {model}."
    )

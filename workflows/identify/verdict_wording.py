"""What a botanist is told about a specimen: the verdict, the next step, and what to beware of."""

from statistics import mode

import numpy as np

from shortlist.core import evaluate
from shortlist.core.names.class_names import some_of
from shortlist.core.rejection.verdicts import ENOUGH_PHOTOS, Verdict, is_chief_doubt
from shortlist.data.photos.pictures import damage_to
from shortlist.data.records.suggestions import RULED_OUT
from shortlist.workflows.identify.answers import Answers
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.wording.batches import adapted_note
from shortlist.workflows.wording.formatting import counted, percent
from shortlist.workflows.wording.sentences import everyday_title, sets_sentence

_FEW_PHOTOS = 10
RECALIBRATE = "Check more of the names by hand, and train or calibrate with photos from this place"


def verdict_of(answers: Answers, specimen: int) -> Verdict:
    return Verdict(answers.verdicts[specimen])


def next_step(answers: Answers, specimen: int) -> str:
    verdict = verdict_of(answers, specimen)
    if answers.best_is_refused(specimen):
        return RULED_OUT
    if verdict == Verdict.UNFAMILIAR:
        return _why_unfamiliar(answers.identification, specimen)
    if verdict == Verdict.UNSURE:
        return _why_unsure(answers.identification, specimen)
    if verdict == Verdict.AMBIGUOUS:
        return "Several species fit. Look at the plant, or photograph another part."
    return "Compare it, and confirm."


def _why_unfamiliar(identification: Identification, specimen: int) -> str:
    if other := identification.instead_of_a_plant(specimen):
        return f"Probably not a plant: it looks like {other}. Photograph the plant alone."
    if identification.is_other_kind[specimen]:
        return "Another kind of photo, or of plant, than the model knows. Name it yourself."
    return "Perhaps a species that the model lacks. Name it yourself, or ask an expert."


def _why_unsure(identification: Identification, specimen: int) -> str:
    name, row = identification.best_names[specimen], identification.specimens.take([specimen])
    if identification.is_off_the_checklist[specimen]:
        return "This name leads only among the species that are allowed. Compare it closely."
    if (count := identification.known_photos.learnt_from.get(name, ENOUGH_PHOTOS)) < ENOUGH_PHOTOS:
        return f"The best name was learnt from only {counted(count, 'photo')}. Check it closely."
    may_be_lacking = is_chief_doubt(identification.something_else[specimen], row, True)[0]
    if identification.each_specimen.disagree[specimen] and not may_be_lacking:
        return "The model wavers between several names. Ask an expert."
    return "It could be a look-alike that the model lacks. Compare it closely."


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


def promise(answers: Answers, specimen: int) -> str:
    """About the list. Empty under a rule that guarantees nothing anyway."""
    if answers.rule.family != "guarantee":
        return ""
    if answers.identification.other_kind_share[specimen]:
        return "No guarantee holds for another kind of photo."
    if answers.identification.best_is_untested[specimen]:
        return "No guarantee: the model was never tested on this species."
    if answers.identification.is_unlike_calibration:
        return "No guarantee: this batch has another mix of species than the model was tested on."
    if not answers.is_guaranteed(specimen):
        return "No guarantee: the model was not tested on pooled specimens."
    allowed = answers.rule.parameters["mean_error"] * 100
    if answers.identification.adapter:
        return (
            f"Approximate guarantee: adapted to this batch, lists miss about {allowed:g}% or less."
        )
    kind = (
        "Approximate guarantee" if answers.identification.known_photos.approximate else "Guaranteed"
    )
    listed = " and on the checklist" * answers.identification.has_checklist
    covered = f"plants like the model’s test photos{listed}"
    if answers.identification.can_tell_missing:
        covered = "these photos, with “something else” right for a missing species"
    return f"{kind}: for {covered}, lists miss at most {allowed:g}% on average."


def usual_promise(answers: Answers) -> str:
    """It is said once, and a card speaks only if its own differs."""
    return mode(promise(answers, specimen) for specimen in range(len(answers.verdicts)))


def cautions(identification: Identification, specimen: int) -> list[str]:
    found = []
    if identification.photos_disagree[specimen]:
        found.append("The photos disagree on the best name. Check that they show one plant.")
    if 0 < identification.other_kind_share[specimen] < 0.5:
        found.append("Some of the photos are unfamiliar. Leave them out.")
    if identification.has_checklist and identification.is_off_the_checklist[specimen]:
        found.append("The model favours species that are not on the checklist.")
    if identification.adapter and identification.adapter.renamed[specimen]:
        alone = identification.named_alone(specimen)
        found.append(f"On its own, its best name is {alone}. The rest of the batch changed that.")
    if identification.known_photos.trained_on.intersection(identification.digests(specimen)):
        found.append("The model was trained on this photo, so it is surer than it would be.")
    return found


def missing_checks(identification: Identification) -> list[str]:
    missing = []
    if not identification.can_tell_missing:
        remedy = "A model trained on your photos can tell."
        if identification.familiarity is not None:
            remedy = "In training, species that were left out looked too like the others."
        elif identification.known_photos.trained_on:
            remedy = "Train it again, with several photos of each species, and it will."
        missing.append(
            "This model cannot tell when it lacks a species, so its percentages assume that each "
            f"photo shows one of its {identification.photos.n_classes:,} names. {remedy}"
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


def missing_species(share: float | None, n: int, photos: str = "these photos") -> str:
    """What the batch found, in a sentence.

    >>> missing_species(0.41, 150)
    'About 4 in 10 of these photos are of species that the model lacks.'
    """
    if share is None:
        return ""
    if n < _FEW_PHOTOS:
        return "“Something else” is a species that the model lacks."
    amount = f"About {round(10 * share)} in 10" if share >= 0.075 else "About 1 in 20"
    amount = "Hardly any" if share < 0.035 else "Nearly all" if share >= 0.95 else amount
    return f"{amount} of {photos} are of species that the model lacks."


def summary(answers: Answers) -> str:
    found = answers.identification
    lacking = missing_species(found.missing_share, len(found.rows))
    return " ".join(filter(None, [lacking, sets_sentence(evaluate(answers.lists))]))


def basis(answers: Answers, model: str) -> str:
    identification, rule = answers.identification, answers.rule
    cut = ""
    if identification.calibration is not None and rule.needs != "nothing":
        cut = f", set on the model’s {counted(len(identification.calibration), 'test photo')}"
        if (pooled := identification.pooled_calibration) is not None:
            cut += f" and {counted(len(pooled.scores), 'pooled specimen')}"
        cut += " under the same checklist" * identification.has_checklist
        cut += ", so it holds only roughly for new ones" * identification.known_photos.approximate
    elif rule.needs != "nothing":
        cut = ", set on these photos, so adding more can change a list"
    share = (
        "The chance of something else comes from how typical a photo is, from its look-alikes, and "
        f"from the batch’s share of such photos, here {percent(identification.missing_share, 0)}. "
        "So adding photos can change it. "
    )
    return (
        f"Rule: {everyday_title(rule)}{cut}. {share * identification.can_tell_missing}"
        f"Scored on the {identification.batch.device} by {model}."
    )


def one_line(answers: Answers, specimen: int) -> str:
    identification, verdict = answers.identification, verdict_of(answers, specimen).title
    names = some_of(answers.lists.names(specimen)) or "an empty list"
    answer = f"{identification.specimens.ids[specimen]}: {names} ({verdict.lower()})."
    more = [look_alikes(answers, specimen), *cautions(identification, specimen)]
    return " ".join(filter(None, [answer, *more]))

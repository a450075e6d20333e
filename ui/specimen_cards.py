"""A specimen's card on Identify, as escaped HTML."""

from collections.abc import Callable
from functools import lru_cache
from html import escape

from shortlist.core.verdicts import Verdict
from shortlist.data.images import load_image, thumbnail
from shortlist.ui.cards import (
    MOST_NAMES,
    list_html,
    name_html,
    picture_html,
    summary_html,
    taxa_html,
)
from shortlist.workflows import verdict_wording as words
from shortlist.workflows.determining import Said
from shortlist.workflows.formatting import counted, percent
from shortlist.workflows.survey import Answers

_REFERENCES = 3
_SMALL_SIDE = 160
_PHOTOS_SHOWN = 8
_NAMES_PER_PHOTO = 3


def specimen_html(
    answers: Answers, specimen: int, said: Said | None, photo_buttons: Callable[[int], str]
) -> str:
    survey, verdict = answers.survey, words.verdict_of(answers, specimen)
    rows, name = survey.rows[specimen].tolist(), survey.specimens.ids[specimen]
    classes = survey.unrestricted.classes
    compared = answers.sets[specimen][:MOST_NAMES].tolist()
    if verdict in (Verdict.AMBIGUOUS, Verdict.UNSURE):  # Even a list of one has a rival.
        compared += survey.specimens.take([specimen]).top(2)[0][0].tolist()

    def references(column: int) -> str:
        jpegs = survey.similar_pictures(specimen, column, _REFERENCES) if column in compared else []
        alt = f"A reference photo of {survey.specimens.classes[column]}"
        pictures = "".join(picture_html(_small(jpeg), alt) for jpeg in jpegs)
        return f'<span class="sl-references">{pictures}</span>' if jpegs else ""

    accepted = verdict == Verdict.ONE
    parts = [
        f'<article class="sl-card sl-large sl-{verdict.name.lower()}">',
        f'<p class="sl-verdict">{words.TITLES[verdict]} ',
        f"<small>{'Accepted' if accepted else 'Rejected'}</small></p>",
        '<div class="sl-head">',
        picture_html(survey.batch.pictures[rows[0]], name) if len(rows) == 1 else "",
        f'<div><p class="sl-id">{escape(name)}</p>',
        _paragraph(words.next_step(answers, specimen), "sl-next"),
        "</div></div>",
        *(_paragraph(caution, "sl-caution") for caution in words.cautions(survey, specimen)),
    ]
    if len(rows) > 1:
        parts += [_own_answer(answers, row, photo_buttons(row)) for row in rows[:_PHOTOS_SHOWN]]
        parts.append(_paragraph(f"All {counted(len(rows), 'photo')} together", "sl-id"))
    if survey.taxonomy is not None and (short := answers.in_short(specimen)) and len(short[0]):
        parts.append(
            f'<p class="sl-taxa">In short: {taxa_html(survey.taxonomy, short[0])}, '
            f"{escape(percent(short[1], 0))}</p>"
        )
    parts.append(summary_html(answers.sets, specimen))
    parts.append(list_html(answers.sets, specimen, references, in_taxa=answers.rule.taxonomic))
    mass, best = (own[specimen] for own in survey.excluded)
    if best:
        parts.append(
            f'<p class="sl-excluded">The checklist excluded {escape(percent(float(mass)))}; most '
            f"of all {name_html(str(best), classes)}.</p>"
        )
    parts.append(_paragraph(words.promise(answers, specimen), "sl-summary"))
    if said and (agreed := said.agreed):
        by = f" <small>by {escape(agreed.person)}</small>" * bool(agreed.person)
        name = name_html(agreed.name, classes)
        parts.append(f'<p class="sl-determined">✓ Determined as {name}{by}</p>')
    elif said:
        parts.append(_paragraph(said.caution, "sl-caution"))
    return "".join([*parts, "</article>"])


def _paragraph(text: str, kind: str) -> str:
    return f'<p class="{kind}">{escape(text)}</p>' if text else ""


def _own_answer(answers: Answers, row: int, buttons: str) -> str:
    photos = answers.survey.photos
    probs, members = photos.take([row]).to_dense()[0], answers.photo_sets[row]
    names = [
        f"{name_html(photos.classes[column], photos.classes)} {escape(percent(probs[column], 0))}"
        for column in members[:_NAMES_PER_PHOTO]
    ]
    if len(members) > _NAMES_PER_PHOTO:
        names.append(f"and {len(members) - _NAMES_PER_PHOTO:,} more")
    if answers.survey.unfamiliar_photos[row]:
        names.append("<b>Unfamiliar</b>")
    file = photos.ids[row].rpartition("/")[2]
    return (
        f'<div class="sl-photo">{picture_html(_small(answers.survey.batch.pictures[row]), file)}'
        f"<div><p><small>{escape(file)}</small><br>{'<br>'.join(names) or 'Empty list'}</p>"
        f"{buttons}</div></div>"
    )


@lru_cache(maxsize=1024)
def _small(jpeg: bytes) -> bytes:
    return thumbnail(load_image(jpeg), _SMALL_SIDE)

"""A specimen's card on Identify."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from markupsafe import Markup

from shortlist.core.memo import remembered
from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.photos.images import load_image, thumbnail
from shortlist.ui.cards.rendering import render
from shortlist.ui.cards.sample_cards import MOST_NAMES, NameList, name_html, taxa_html
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.answers import Answers
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.records.common_names import NO_COMMON_NAMES, CommonNames
from shortlist.workflows.records.record import Record

_REFERENCES = 3
_LEAST_SHOWN = 0.0005
_SMALL_SIDE = 160
PHOTOS_SHOWN = 8
_NAMES_PER_PHOTO = 3


def specimen_html(
    answers: Answers,
    specimen: int,
    photo_buttons: Mapping[int, Markup],
    address_of: Callable[[bytes], str],
    common: CommonNames = NO_COMMON_NAMES,
    said_above: str = "",
) -> Markup:
    identification, verdict = answers.identification, words.verdict_of(answers, specimen)
    rows, classes = identification.rows[specimen].tolist(), identification.unrestricted.classes
    compared = answers.sets[specimen][:MOST_NAMES].tolist()
    if verdict != Verdict.ONE:  # Even a list of one has a rival.
        compared += identification.specimens.take([specimen]).top(2)[0][0].tolist()

    def references(column: int) -> list[str]:
        if column not in compared:
            return []
        return [*map(address_of, _references(identification, specimen, column))]

    in_short = None
    short = None if specimen in answers.refused else answers.in_short(specimen)
    if identification.taxonomy and short and len(short[0]):
        in_short = {"taxa": taxa_html(identification.taxonomy, short[0]), "mass": short[1]}
    masses, best_names = identification.excluded
    excluded = {"mass": float(masses[specimen]), "name": name_html(best_names[specimen], classes)}
    pooled = rows[:PHOTOS_SHOWN] if len(rows) > 1 else []
    return render(
        "specimen",
        name=identification.specimens.ids[specimen],
        verdict=verdict.name.lower(),
        title=verdict.title,
        next_step=words.next_step(answers, specimen),
        look_alikes=words.look_alikes(answers, specimen),
        cautions=words.cautions(identification, specimen),
        jpeg=address_of(identification.batch.pictures[rows[0]]),
        photos=[_photo_html(answers, row, photo_buttons[row], address_of) for row in pooled],
        n_photos=len(rows),
        in_short=in_short,
        list=NameList(
            answers.lists,
            specimen,
            references,
            common,
            identification.can_tell_missing,
            answers.refused.get(specimen, ()),
            _LEAST_SHOWN,
        ),
        excluded=excluded if excluded["name"] and identification.has_checklist else None,
        promise=words.promise(answers, specimen).replace(said_above, ""),
        named=f"named/{specimen}",
    )


def determination_html(record: Record, classes: tuple[str, ...]) -> Markup:
    name = name_html(record.name, classes) if record.name else None
    return render("determination", record=record, given_name=name)


@remembered(500)
def _references(identification: Identification, specimen: int, column: int) -> list[bytes]:
    return [*map(_small, identification.similar_pictures(specimen, column, _REFERENCES))]


def _photo_html(
    answers: Answers, row: int, buttons: Markup, address_of: Callable[[bytes], str]
) -> Markup:
    photos, members = answers.photo_lists.scores, answers.photo_lists[row]
    probs = photos.take([row]).to_dense()[0]
    return render(
        "pooled_photo",
        file=photos.ids[row].rpartition("/")[2],
        jpeg=address_of(_small(answers.identification.batch.pictures[row])),
        answers=[
            (name_html(photos.classes[column], photos.classes), probs[column])
            for column in members[:_NAMES_PER_PHOTO]
        ],
        n_more=len(members) - _NAMES_PER_PHOTO,
        unfamiliar=answers.identification.other_kind_photos[row],
        buttons=buttons,
    )


@lru_cache(maxsize=1024)
def _small(jpeg: bytes) -> bytes:
    return thumbnail(load_image(jpeg), _SMALL_SIDE)

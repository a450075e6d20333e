"""A specimen's card on Identify."""

from collections.abc import Callable
from functools import lru_cache

from markupsafe import Markup

from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.photos.images import load_image, thumbnail
from shortlist.ui.cards.rendering import render
from shortlist.ui.cards.sample_cards import MOST_NAMES, NameList, name_html, taxa_html
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.common_names import NO_COMMON_NAMES, CommonNames
from shortlist.workflows.identify.determining import Said
from shortlist.workflows.identify.identification import Answers

_REFERENCES = 3
_SMALL_SIDE = 160
_PHOTOS_SHOWN = 8
_NAMES_PER_PHOTO = 3


def specimen_html(
    answers: Answers,
    specimen: int,
    said: Said | None,
    photo_buttons: Callable[[int], Markup],
    common: CommonNames = NO_COMMON_NAMES,
) -> Markup:
    identification, verdict = answers.identification, words.verdict_of(answers, specimen)
    rows, classes = identification.rows[specimen].tolist(), identification.unrestricted.classes
    compared = answers.sets[specimen][:MOST_NAMES].tolist()
    if verdict in (Verdict.AMBIGUOUS, Verdict.UNSURE):  # Even a list of one has a rival.
        compared += identification.specimens.take([specimen]).top(2)[0][0].tolist()

    def references(column: int) -> list[bytes]:
        if column not in compared:
            return []
        return list(map(_small, identification.similar_pictures(specimen, column, _REFERENCES)))

    in_short = None
    if identification.taxonomy and (short := answers.in_short(specimen)) and len(short[0]):
        in_short = {"taxa": taxa_html(identification.taxonomy, short[0]), "mass": short[1]}
    masses, best_names = identification.excluded
    excluded = {"mass": float(masses[specimen]), "name": name_html(best_names[specimen], classes)}
    pooled = rows[:_PHOTOS_SHOWN] if len(rows) > 1 else []
    return render(
        "specimen",
        name=identification.specimens.ids[specimen],
        verdict=verdict.name.lower(),
        title=words.TITLES[verdict],
        next_step=words.next_step(answers, specimen),
        look_alikes=words.look_alikes(answers, specimen),
        cautions=words.cautions(identification, specimen),
        jpeg=None if pooled else identification.batch.pictures[rows[0]],
        photos=[_photo_html(answers, row, photo_buttons(row)) for row in pooled],
        n_photos=len(rows),
        in_short=in_short,
        list=NameList(answers.sets, specimen, references, common),
        in_taxa=answers.rule.taxonomic,
        excluded=excluded if excluded["name"] and identification.has_checklist else None,
        promise=words.promise(answers, specimen),
        said=said,
        agreed_name=name_html(said.agreed.name, classes) if said and said.agreed else None,
    )


def _photo_html(answers: Answers, row: int, buttons: Markup) -> Markup:
    photos, members = answers.identification.photos, answers.photo_sets[row]
    probs = photos.take([row]).to_dense()[0]
    return render(
        "pooled_photo",
        file=photos.ids[row].rpartition("/")[2],
        jpeg=_small(answers.identification.batch.pictures[row]),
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

"""One photo of a survey at full size, under a heat map, or cropped and scored again."""

import math
from collections.abc import Sequence
from functools import cached_property

from shortlist.core import InputError
from shortlist.core.numerics.arrays import Floats
from shortlist.data.photos.finding import Photo
from shortlist.data.photos.images import load_image, thumbnail
from shortlist.data.records.suggestions import Suggestion
from shortlist.data.records.survey_tables import SurveyPhoto
from shortlist.workflows.identify.heat_map import HeatMaps
from shortlist.workflows.identify.known_photos import KnownPhotos
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.surveys.suggesting import suggestion_for_crop

_SCREEN_SIDE = 1200
_MOST_SIDE = 16_000  # Browsers give up on a larger picture.


class CloseLook:
    def __init__(self, survey: StoredSurvey, photo: SurveyPhoto) -> None:
        self._survey, self.problem = survey, ""
        self._parts: dict[tuple[float, ...], tuple[Suggestion, Floats]] = {}
        try:
            self._data = survey.store.photos.original(photo.digest)
        except InputError as error:
            (self._data,) = survey.store.photos.pictures([photo.digest])
            self.problem = f"This is a small copy of “{photo.file}”. {error}"

    def picture(self, *, sharp: bool) -> bytes:
        return self._sharp if sharp else self._for_a_screen

    @cached_property
    def _for_a_screen(self) -> bytes:
        return thumbnail(load_image(self._data), _SCREEN_SIDE)

    @cached_property
    def _sharp(self) -> bytes:
        return thumbnail(load_image(self._data, every_pixel=True), _MOST_SIDE)

    def heat_map(self, name: str) -> bytes:
        classes, maps = self._heat_maps
        if name not in classes:
            raise InputError(f"The model lacks {name}, so it has no heat map. Choose another name.")
        return thumbnail(maps.picture(classes.index(name)), _SCREEN_SIDE)

    @cached_property
    def _heat_maps(self) -> tuple[Sequence[str], HeatMaps]:
        classifier = load_classifier(self._survey.model)
        return classifier.classes, HeatMaps(load_image(self._data), classifier)

    def of_part(self, known: KnownPhotos, box: tuple[float, ...]) -> tuple[Suggestion, Floats]:
        """`box` is the left, top, right and bottom, as shares of the photo's sides."""
        if box not in self._parts:
            image = load_image(self._data, every_pixel=True)
            left, top, right, bottom = (at * n for at, n in zip(box, image.size * 2, strict=True))
            part = image.crop((int(left), int(top), math.ceil(right), math.ceil(bottom)))
            photo = Photo.of("The part in view", thumbnail(part, _SCREEN_SIDE))
            self._parts[box] = suggestion_for_crop(self._survey, known, photo)
        return self._parts[box]

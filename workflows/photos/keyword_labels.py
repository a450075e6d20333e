"""Which species each photo shows, by the keywords that a photo manager gave it."""

from collections import Counter
from collections.abc import Sequence

from shortlist.core.names.species import are_scientific
from shortlist.core.names.taxon_names import TaxonName
from shortlist.data.metadata.reading import keywords_of
from shortlist.data.photos.finding import Photo
from shortlist.workflows.photos.folder_labels import Labelling

_SAMPLE = 20


def from_keywords(photos: Sequence[Photo], by_folder: Labelling) -> Labelling | None:
    """None if the folders say more. Folders with other than scientific names may be sites."""
    folders = tuple(set(by_folder.labels) - {""})
    has_folders = len(folders) > 1
    if has_folders and are_scientific(folders):
        return None
    if not any(map(keywords_of, photos[:: len(photos) // _SAMPLE + 1])):
        return None
    keywords = [set(keywords_of(photo)) - {""} for photo in photos]
    choices = [{word for word in each if TaxonName.of(word).epithet} for each in keywords]
    if 2 * sum(map(bool, choices)) <= sum(map(bool, keywords)) and not has_folders:
        uses = Counter(word for each in keywords for word in each)
        choices = [{word for word in each if uses[word] < len(photos)} for each in keywords]
    labels = [min(each) if len(each) == 1 else "" for each in choices]
    if len(set(labels) - {""}) < 2 or (has_folders and 2 * labels.count("") > len(labels)):
        return None
    return Labelling(labels, [""] * len(photos), ["Labels are from the photos’ keywords."])

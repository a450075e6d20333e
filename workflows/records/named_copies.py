"""Copies of the named photos, in a folder for each name, with that name written into them."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath

from shortlist.core.names.species import SpeciesName
from shortlist.core.names.taxon_names import TaxonName
from shortlist.data.metadata.tagging import tagged
from shortlist.data.metadata.whereabouts import Whereabouts
from shortlist.data.metadata.xmp import Xmp
from shortlist.data.records.photo_store import PhotoStore
from shortlist.workflows.records.higher_taxa import kingdom_and_family
from shortlist.workflows.records.record import Record
from shortlist.workflows.records.withholding import Release

_LONGEST_NAME = 150  # In bytes.


def named_copies(release: Release, store: PhotoStore) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content. Where an original has gone, its small copy stands in."""
    taken: set[str] = set()
    for record in release.records:
        if record.mark or not record.determination:
            continue
        name = record.determination.name
        family = kingdom_and_family(name, release.higher_taxa)[1]
        digests = release.hidden_photos.get(record.occurrence_id, record.digests)
        for digest, photo in zip(digests, record.photos, strict=True):
            stem = PurePosixPath(photo.file).stem or record.specimen
            path = _unused(f"{_file_name(name.text)}/{_file_name(stem)}", taken)
            describe = partial(_describe, record, name, family)
            files = tagged(store.photo(digest, path).read(), describe, bare=record.is_withheld)
            yield from ((path + ending, content) for ending, content in files.items())


def _describe(record: Record, name: TaxonName, family: str, xmp: Xmp) -> None:
    """An uploader takes any name that it finds for the answer, so earlier ones have to go."""
    title = SpeciesName.of(name.text).bare if name.authorship and not name.qualifier else name.text
    ours = [title, name.genus if name.qualifier else record.common_name, family]
    theirs = _without_taxa(xmp.keywords, name.genus)
    taken = Whereabouts(record.whereabouts.date) if record.is_withheld else record.whereabouts
    xmp.describe(title, [*dict.fromkeys(filter(None, ours + theirs))], taken)


def _without_taxa(keywords: list[str], genus: str) -> list[str]:
    """Everyday words can look like a name. A lone genus counts only beside one of its species.

    >>> words = ["Acer negundo", "Bellis annua", "Bellis", "Poa sp.", "Rosaceae", "Oregon coast"]
    >>> _without_taxa([*words, "Botanical gardens", "Oregon", "Costa Rica"], "Acer")
    ['Oregon coast', 'Botanical gardens', 'Oregon', 'Costa Rica']
    """

    def is_a_taxon(name: TaxonName) -> bool:
        if name.epithet:
            return name.is_surely_latin or name.genus == genus
        return bool(name.rank and (name.rank != "genus" or name.taxon != name.text))

    taxa = filter(is_a_taxon, map(TaxonName.of, keywords))
    unwanted = {word for name in taxa for word in (name.text, name.genus)}
    return [word for word in keywords if word not in unwanted]


def _file_name(text: str) -> str:
    """One that any system takes.

    >>> _file_name("Quercus alba/bicolor"), _file_name("../Acer sp."), _file_name("Acer rubrum ?")
    ('Quercus alba_bicolor', '_Acer sp', 'Acer rubrum _')
    """
    safe = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*]', "_", text).encode()[:_LONGEST_NAME]
    return safe.decode(errors="ignore").strip(". ") or "_"


def _unused(path: str, taken: set[str]) -> str:
    """Every camera counts from 1, and some disks take no notice of capitals."""
    free, number = path, 1
    while free.casefold() in taken:
        free = f"{path}~{(number := number + 1)}"
    taken.add(free.casefold())
    return free

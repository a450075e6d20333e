"""Each genus's kingdom and family, as far as checklists, taxonomies and models say."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from shortlist.core import InputError
from shortlist.core.names.species import SpeciesName
from shortlist.core.names.taxon_names import TaxonName
from shortlist.data.store.workspace import Workspace
from shortlist.models import hub
from shortlist.models.catalogue import EUROPEAN_PLANTS
from shortlist.models.plantnet_labels import read_labels

ByGenus = Mapping[str, Mapping[str, str]]
_RANKS = ("kingdom", "family")


def higher_taxa_in(workspace: Workspace, more: ByGenus) -> ByGenus:
    """Where they disagree, as over a genus of both plants and animals, it is not known."""
    said: dict[tuple[str, str], set[str]] = defaultdict(set)
    for genus, taxa in (*_stored(workspace), *more.items()):
        for rank in filter(taxa.get, _RANKS):
            said[genus, rank].add(taxa[rank].capitalize())
    known: dict[str, dict[str, str]] = defaultdict(dict)
    for (genus, rank), names in said.items():
        if len(names) == 1:
            known[genus][rank] = min(names)
    return dict(known)


def _stored(workspace: Workspace) -> Iterator[tuple[str, Mapping[str, str]]]:
    for checklist in workspace.items("checklist"):
        with suppress(InputError):
            yield from workspace.record("checklist", checklist).get("higher_taxa", {}).items()
    if hub.is_downloaded(EUROPEAN_PLANTS.id):
        with suppress(InputError):
            for row in read_labels(hub.fetch(EUROPEAN_PLANTS.id)):
                yield SpeciesName.of(row["species"]).genus_key, row | {"kingdom": "Plantae"}
    for item in workspace.items("taxonomy"):
        with suppress(InputError):
            tree = workspace.open_taxonomy(item)
            for name, lineage in zip(tree.classes, tree.lineages, strict=True):
                if not tree.learnt:
                    yield (
                        SpeciesName.of(name).genus_key,
                        dict(zip(tree.ranks, lineage, strict=True)),
                    )


def kingdom_and_family(name: TaxonName, known: ByGenus) -> tuple[str, str]:
    taxa = known.get(SpeciesName.of(name.genus).key, {}) if name.genus else {}
    family = SpeciesName.of(name.taxon).bare if name.rank == "family" else taxa.get("family", "")
    return taxa.get("kingdom", ""), family

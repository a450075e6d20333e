"""What people have said about the photos of each specimen, however these are pooled now."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from shortlist.data.store.determinations import Determination, Determinations, Determined
from shortlist.workflows.identify.identification import Identification


@dataclass(frozen=True)
class Said:
    determined: list[Determined]
    """Those that cover any of the specimen's photos, newest first."""
    n_determined: int
    n_photos: int

    @property
    def names(self) -> list[str]:
        return sorted({saved.determination.name for saved in self.determined})

    @property
    def agreed(self) -> Determination | None:
        """The specimen's determination: there is one only if every photo was given one name."""
        if len(self.names) > 1 or self.n_determined < self.n_photos:
            return None
        people = dict.fromkeys(saved.determination.person for saved in self.determined)
        return replace(self.determined[0].determination, person=" | ".join(filter(None, people)))

    @property
    def caution(self) -> str:
        """Why there is no agreed determination, if there is none."""
        if len(self.names) > 1:
            return f"Its photos were determined differently: {'; '.join(self.names)}."
        if self.n_determined == self.n_photos:
            return ""
        verb = "was" if self.n_determined == 1 else "were"
        return (
            f"Only {self.n_determined:,} of its {self.n_photos:,} photos {verb} determined, as "
            f"{self.names[0]}."
        )


def determinations_of(
    identification: Identification, saved: Sequence[Determined]
) -> dict[int, Said]:
    """By specimen, for those with a determined photo. `saved` is newest first."""
    place_of = {digest: place for place, each in enumerate(saved) for digest in each.photos}
    found = {}
    for specimen in range(len(identification.rows) if place_of else 0):
        digests = set(identification.digests(specimen))
        if places := [place_of[digest] for digest in digests if digest in place_of]:
            determined = [saved[place] for place in sorted(set(places))]
            found[specimen] = Said(determined, len(places), len(digests))
    return found


def follow_renaming(store: Determinations, specimen_of: Mapping[str, str]) -> None:
    """Rename each determination whose photos, by digest, have all been given one new specimen."""
    for saved in store.all():
        name, *others = {specimen_of.get(digest, "") for digest in saved.photos}
        if name and not others and name != saved.determination.specimen:
            store.rename_specimen(saved.id, name)

"""The common names that a checklist or a person gives, for any spelling of the scientific one."""

from collections.abc import Mapping
from contextlib import suppress

from shortlist.core import InputError
from shortlist.core.names.species import SpeciesName
from shortlist.core.names.taxon_names import TaxonName
from shortlist.data.records.store import RecordStore


class CommonNames:
    """
    >>> CommonNames({"Acer rubrum L.": "Red maple"}).of("Acer cf. rubrum")
    'Red maple'
    """

    def __init__(self, by_name: Mapping[str, str] | None = None) -> None:
        self.by_name = by_name or {}
        self._by_key = {SpeciesName.of(name).key: common for name, common in self.by_name.items()}

    @staticmethod
    def known_in(store: RecordStore, checklist_id: str | None) -> "CommonNames":
        """What a person has typed comes before the checklist."""
        listed: dict[str, str] = {}
        with suppress(InputError):  # Whoever uses the list itself says what is wrong with it.
            if checklist_id:
                listed = store.workspace.record("checklist", checklist_id).get("common_names") or {}
        return CommonNames(listed | store.log.common_names())

    def of(self, name: str) -> str:
        if not self._by_key:
            return ""
        return self._by_key.get(SpeciesName.of(TaxonName.of(name).taxon).key, "")

    def beside(self, name: str) -> str:
        return f"{name} ({common})" if (common := self.of(name)) else name


NO_COMMON_NAMES = CommonNames()

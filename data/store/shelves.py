"""Listing, adding, renaming and deleting stored items, whatever their kind."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from shortlist.core import InputError
from shortlist.data import limits
from shortlist.data.store.atomic import atomic_folder, locked, remove_folder
from shortlist.data.store.descriptions import DamagedRecordError, Kind, read_record, write_record
from shortlist.data.store.disk_share import check_share
from shortlist.data.store.ids import ID, OWN_MODELS, id_of_model, is_kept_inside, unused_name


@dataclass(frozen=True)
class Item:
    id: str
    name: str
    shared: bool
    """Whether a classroom's visitors see it."""
    own: bool
    """Whether it may be changed. A visitor cannot change the host's."""


@dataclass(frozen=True)
class Shelves:
    """A folder for each kind of item. Opening it writes nothing, and each write is atomic.

    With a `host`, it also shows what that one shares, and never writes there.
    """

    root: Path
    host: Self | None = None

    def items(self, kind: Kind) -> dict[str, Item]:
        """By id. One that cannot be read is listed under its id, and opening it says why."""
        hosted = self.host.items(kind).values() if self.host else ()
        items = {
            item.id: Item(item.id, item.name, True, own=False) for item in hosted if item.shared
        }
        for folder in self._shelf(kind).glob("*/"):
            if ID.fullmatch(item_id := folder.name):
                try:
                    record = read_record(folder, kind)
                    items[item_id] = Item(item_id, record["name"], record["shared"], own=True)
                except InputError:
                    items[item_id] = Item(item_id, item_id, shared=False, own=True)
        return dict(sorted(items.items(), key=lambda pair: (pair[1].name.casefold(), pair[0])))

    def folder(self, kind: Kind, item_id: str, *, to_change: bool = False) -> Path:
        folder = self._shelf(kind) / item_id
        if ID.fullmatch(item_id) and folder.is_dir():
            return folder
        if self.host is None or item_id not in self.items(kind):
            raise InputError(f"There is no {kind} “{item_id}” here. Add it again.")
        if to_change:
            raise InputError(f"This {kind} is the host’s, and cannot be changed. Add your own.")
        return self.host.folder(kind, item_id)

    def record(self, kind: Kind, item_id: str) -> dict[str, Any]:
        folder = self.folder(kind, item_id)
        record = read_record(folder, kind)
        if record.get("model"):
            record["model"] = self.located(record["model"])
        return record

    def located(self, model: str) -> str:
        """Where a model that was made here lies now, since the workspace may have moved."""
        inside = self.root.resolve() / OWN_MODELS / Path(model).name
        if is_kept_inside(model) and inside.is_dir():
            return str(inside)
        return self.host.located(model) if self.host else model

    def name_of(self, kind: Kind, item_id: str) -> str:
        return str(self.record(kind, item_id)["name"])

    def rename(self, kind: Kind, item_id: str, name: str) -> None:
        """The id stays, so links keep working."""
        name = limits.checked_name(name)
        if self._free_name(kind, item_id, name) != name:
            raise InputError(f"Another {kind} is called “{name}”. Choose another name.")
        self._change(kind, item_id, name=name)

    def share(self, kind: Kind, item_id: str, shared: bool) -> None:
        self._change(kind, item_id, shared=shared)

    def delete(self, kind: Kind, item_id: str) -> None:
        with self._locked(kind):
            remove_folder(self.folder(kind, item_id, to_change=True))
        if kind == "model":
            for folder in self.root.glob(f"{OWN_MODELS}/*"):
                if id_of_model(str(folder)) == item_id:
                    remove_folder(folder)

    def check_room(self, n_bytes: int = 0, *, n_photos: int = 0) -> None:
        """Call it before storing that much. Only a visitor's workspace has a limit."""
        if self.host is not None:
            check_share(self.root, n_bytes + n_photos * limits.STORED_FOR_A_PHOTO)

    def _shelf(self, kind: Kind) -> Path:
        return self.root / ("taxonomies" if kind == "taxonomy" else f"{kind}s")

    def _change(self, kind: Kind, item_id: str, **changes: object) -> None:
        with self._locked(kind):
            folder = self.folder(kind, item_id, to_change=True)
            write_record(folder, kind, read_record(folder, kind) | changes)

    def _add(
        self,
        kind: Kind,
        item_id: str,
        name: str,
        write_files: Callable[[Path], None] = lambda folder: None,
        n_bytes: int = 0,
        **fields: object,
    ) -> str:
        """An id stands for its content, so adding an item again can only repair it."""
        folder = self._shelf(kind) / item_id
        with self._locked(kind):
            record = {"name": self._free_name(kind, item_id, name), **fields}
            if folder.exists():
                with suppress(DamagedRecordError):
                    record |= read_record(folder, kind)
            else:
                self.check_room(n_bytes)
            with nullcontext(folder) if folder.exists() else atomic_folder(folder) as place:
                write_files(place)
                write_record(place, kind, record)
        return item_id

    def _locked(self, kind: Kind) -> AbstractContextManager[None]:
        return locked(self._shelf(kind))

    def _free_name(self, kind: Kind, item_id: str, name: str) -> str:
        others = (item.name for item in self.items(kind).values() if item.id != item_id)
        return unused_name(name, others)

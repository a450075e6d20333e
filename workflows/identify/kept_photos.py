"""The photos on Identify, kept for a while, so that a reload does not lose them."""

import datetime
import hashlib
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from shortlist.core import InputError
from shortlist.data.photos.finding import Photo
from shortlist.data.store.atomic import remove_folder
from shortlist.data.store.ids import ID
from shortlist.data.store.surveys import SurveyFiles
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.surveys.originals import Originals, add_uploads

_KEPT_FOR = datetime.timedelta(days=30)
_FOLDER = "identify"


@dataclass(frozen=True)
class KeptPhotos:
    """Photos are named without a writable disk too, so a failure here is no error."""

    workspace: Workspace
    key: str

    @staticmethod
    def latest(workspace: Workspace) -> "KeptPhotos | None":
        """Also clears away the old ones."""
        files = workspace.cache_path(_FOLDER).glob("*/photos.sqlite")
        with suppress(OSError, InputError):
            changed = {file.parent: file.stat().st_mtime for file in files}
            for folder, when in list(changed.items()):
                if time.time() - when > _KEPT_FOR.total_seconds():
                    remove_folder(folder)
                    del changed[folder]
            if changed:
                return KeptPhotos(workspace, max(changed, key=changed.__getitem__).name)
        return None

    @property
    def _files(self) -> SurveyFiles:
        return SurveyFiles(self.workspace.cache_path(_FOLDER) / self.key)

    def photos(self) -> list[Photo]:
        with suppress(InputError):
            if ID.fullmatch(self.key) and self._files.folder.is_dir():
                return list(map(Originals(self._files).photo, self._files.entries()))
        return []

    def add(self, photos: Sequence[Photo]) -> None:
        with suppress(InputError):
            add_uploads(self._files, photos)

    def remove(self, photos: Collection[Photo]) -> None:
        with suppress(InputError):
            gone = {(photo.name, hashlib.sha256(photo.read()).hexdigest()) for photo in photos}
            self._files.forget([e.id for e in self._files.entries() if (e.name, e.file) in gone])

    def clear(self) -> None:
        with suppress(InputError, OSError):
            remove_folder(self._files.folder)

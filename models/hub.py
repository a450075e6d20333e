"""Finding a model's files: in a folder, in the local cache, or on the Hugging Face hub.

Only JSON and safetensors files are fetched or read, with one exception below. A model's own code
never is.
"""

import contextlib
import hashlib
import io
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

from shortlist.core import InputError
from shortlist.data.store.atomic import recovered
from shortlist.data.store.model_folders import is_own_model
from shortlist.models.catalogue import BIOCLIP
from shortlist.models.plantnet_labels import LABELS

Library = Literal["timm", "transformers", "open_clip"]

_CONFIG = "config.json"
_CLIP_CONFIG = "open_clip_config.json"
_CLIP_WEIGHTS = "open_clip_model.safetensors"
# BioCLIP is published in PyTorch's own format. open_clip reads it with the weights-only loader.
_BIOCLIP_WEIGHTS = "open_clip_pytorch_model.bin"
_OF_PLANTNET = "models--PlantNet--mobilenetv4"
_FILES: dict[Library, tuple[str, ...]] = {
    "timm": (_CONFIG, "model.safetensors"),
    "transformers": (_CONFIG, "preprocessor_config.json", "model.safetensors"),
    "open_clip": (_CLIP_CONFIG, _CLIP_WEIGHTS),
}


def canonical_name(model: str) -> str:
    """One spelling for each model: a folder's absolute path, or a hub id."""
    model = model.strip()
    folder = recovered(Path(model).expanduser())
    return str(folder.resolve()) if model and folder.is_dir() else model.removeprefix("hf-hub:")


def short_name(model: str) -> str:
    """For showing to people: a folder's path is long, and is no business of a visitor's."""
    return Path(model).name if Path(model).is_absolute() else model


def files_in(folder: Path) -> list[Path]:
    if is_own_model(folder):
        return sorted(path for path in folder.rglob("*") if path.is_file())
    files = [folder / name for name in _FILES[library_of(folder)]]
    if f"models--{BIOCLIP.id.replace('/', '--')}" in folder.parts and not files[-1].is_file():
        files[-1] = folder / _BIOCLIP_WEIGHTS
    if (folder / LABELS).is_file() or any(part.startswith(_OF_PLANTNET) for part in folder.parts):
        files.insert(1, folder / LABELS)
    return files


def digest_of(folder: Path) -> str:
    """Of the weights and preprocessing, so it is the same for a copy of the model anywhere."""
    digest = hashlib.sha256()
    for path in files_in(folder):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def library_of(folder: Path) -> Library:
    if (folder / _CLIP_CONFIG).is_file() and not (folder / "model.safetensors").is_file():
        return "open_clip"
    try:
        config = json.loads((folder / _CONFIG).read_bytes())
        return "timm" if "architecture" in config else "transformers"
    except (OSError, ValueError, TypeError, RecursionError) as error:
        raise InputError(
            f"There is no readable {_CONFIG} in {folder}. Choose a folder saved by Shortlist, "
            "timm or transformers."
        ) from error


def is_downloaded(model: str) -> bool:
    return Path(model).is_dir() or _cached(model) is not None


def fetch(model: str, on_bytes: Callable[[int, int], None] = lambda done, total: None) -> Path:
    """The folder that holds the model. The hub is asked only if the cache lacks something."""
    if model and recovered(Path(model)).is_dir():
        folder = Path(model)
        if lacking := _lacking(folder):
            raise InputError(
                f"There is no {lacking[0]} in {folder}. Save the model with its preprocessing, "
                "and its weights as safetensors: pickled weights are not loaded."
            )
        return folder
    return _cached(model) or _download(model, on_bytes)


def _lacking(folder: Path) -> list[str]:
    return [path.name for path in files_in(folder) if not path.is_file()]


def _cached(model: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        configs = [try_to_load_from_cache(model, name) for name in _configs(model)]
    except HFValidationError:
        return None
    folders = (Path(config).parent for config in configs if isinstance(config, str))
    return next((folder for folder in folders if not _lacking(folder)), None)


def _configs(model: str) -> tuple[str, ...]:
    return (_CLIP_CONFIG,) if model == BIOCLIP.id else (_CONFIG, _CLIP_CONFIG)


def _download(model: str, on_bytes: Callable[[int, int], None]) -> Path:
    from huggingface_hub import constants, errors, hf_hub_download
    from tqdm import tqdm

    # Xet reports from a thread of its own, which cannot be stopped, counts each byte twice, and
    # hides HTTP's errors. The hub serves the same files without it.
    constants.HF_HUB_DISABLE_XET = True

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            options.update(file=io.StringIO(), disable=False)
            super().__init__(**options)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            on_bytes(int(self.n), int(self.total or 0))

    def first_of(names: Sequence[str]) -> Path:
        for name in names:
            with contextlib.suppress(errors.RemoteEntryNotFoundError):
                return Path(hf_hub_download(model, name, tqdm_class=Reporter))
        raise _failed(model, f"it has no {names[0]}, which an image classifier needs here.")

    try:
        folder = first_of(_configs(model)).parent
        for name in dict.fromkeys(
            [*_FILES[library_of(folder)][1:], *{LABELS} & {*_lacking(folder)}]
        ):
            first_of([name, _BIOCLIP_WEIGHTS] if model == BIOCLIP.id else [name])
    except errors.HFValidationError as error:
        raise InputError(
            f"“{model}” is neither a folder nor a Hugging Face model name. Check the path, or "
            "give a name such as timm/resnet18.a1_in1k."
        ) from error
    except (OSError, errors.HTTPError) as error:  # type: ignore[attr-defined]
        raise _failed(model, _cause(error)) from error
    return folder


def _failed(model: str, cause: str) -> InputError:
    return InputError(
        f"The model {model} could not be downloaded: {cause} You can also choose another model, "
        "or one in a folder."
    )


def _cause(error: BaseException) -> str:
    from huggingface_hub import errors

    if isinstance(error, errors.GatedRepoError):
        return "its owner asks for a login. Accept its terms on huggingface.co and set HF_TOKEN."
    if isinstance(error, errors.RepositoryNotFoundError):
        return "huggingface.co has no public model of that name. Check the spelling."
    for link in (error, error.__cause__):
        if isinstance(link, errors.HfHubHTTPError):
            return (
                f"the request was refused (HTTP {link.response.status_code}). Check the name, "
                "and whether your network blocks huggingface.co."
            )
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
        return f"{error.strerror}. Check that the disk has room."
    return "huggingface.co could not be reached. Check the connection and try again."

"""Reading what Shortlist has stored, which always says which format it is in."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypedDict

import msgspec

from shortlist.core.errors import InputError

_DAMAGE = (OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError)


class _Versioned(TypedDict):
    format: int


@contextmanager
def damage_as(explained: InputError, *others: type[Exception]) -> Iterator[None]:
    """Raise this error in place of whatever reading a damaged file raises."""
    damage: tuple[type[Exception], ...] = (*_DAMAGE, *others)
    try:
        yield
    except InputError:
        raise
    except damage as error:
        raise explained from error


def check_format(what: object, found: int, latest: int) -> None:
    if found > latest:
        raise InputError(
            f"{what} is in format {found}, and this version of Shortlist reads up to format "
            f"{latest}. Upgrade Shortlist. Nothing was changed."
        )


def read_versioned(text: str | bytes, what: object, latest: int, shape: Any = Any) -> Any:
    """The JSON document, once its format is known and its fields have the types in `shape`."""
    document = json.loads(text)
    check_format(what, msgspec.convert(document, _Versioned)["format"], latest)
    msgspec.convert(document, shape)
    return document

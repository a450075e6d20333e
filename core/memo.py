"""Remembering what was worked out from an object, such as some scores, for as long as it lives."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

_Owner = TypeVar("_Owner")
_Options = ParamSpec("_Options")
_Result = TypeVar("_Result")
_Study = Callable[Concatenate[_Owner, _Options], _Result]


def remembered(
    most: int,
) -> Callable[[_Study[_Owner, _Options, _Result]], _Study[_Owner, _Options, _Result]]:
    """Keep a function's latest results for each first argument, which they must not refer to."""

    def decorate(study: _Study[_Owner, _Options, _Result]) -> _Study[_Owner, _Options, _Result]:
        by_owner: WeakKeyDictionary[_Owner, dict[Hashable, _Result]] = WeakKeyDictionary()
        lock = threading.Lock()

        @wraps(study)
        def recall(owner: _Owner, /, *options: Any, **named: Any) -> _Result:
            key = (*options, *named.items())
            with lock:
                known = by_owner.setdefault(owner, {})
                if key in known:
                    known[key] = known.pop(key)  # Now the latest.
                    return known[key]
            result = study(owner, *options, **named)
            with lock:
                known[key] = result
                if len(known) > most:
                    del known[next(iter(known))]
            return result

        return recall

    return decorate

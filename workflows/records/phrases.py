"""Finding a species or a place in a text, however it is written."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache


class Phrases:
    """A phrase occurs in a text that has its words in order, whatever stands between them.

    >>> rare = Phrases(["Galium parisiense"])
    >>> rare.occur_in("Galium cf. parisiense L."), rare.occur_in("Galium verum", "parisiense")
    (True, False)
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_first_word: dict[str, set[tuple[str, ...]]] = {}
        for words in filter(None, map(words_in, phrases)):
            self._by_first_word.setdefault(words[0], set()).add(words)

    def __bool__(self) -> bool:
        return bool(self._by_first_word)

    def occur_in(self, *texts: str) -> bool:
        for words in map(words_in, texts):
            for phrase in (p for word in words for p in self._by_first_word.get(word, ())):
                remaining = iter(words)
                if all(word in remaining for word in phrase):
                    return True
        return False


@lru_cache(maxsize=50_000)
def words_in(text: str) -> tuple[str, ...]:
    letters = (
        each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each)
    )
    return tuple(re.findall(r"[^\W\d_]+|\d+", "".join(letters).casefold()))

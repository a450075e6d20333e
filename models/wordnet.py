"""Words for WordNet's ids, from timm's tables. Asking for them imports torch."""

from collections.abc import Iterable
from contextlib import suppress


def words_for(synsets: Iterable[str]) -> dict[str, str]:
    import timm

    info, words = timm.data.ImageNetInfo(), {}
    for synset in synsets:
        with suppress(KeyError):
            words[synset] = info.label_name_to_description(synset).split(", ")[0]
    return words

"""Random draws that belong to a sample, so that it gets the same set alone or in a batch."""

import hashlib
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints, Keys
from shortlist.core.numerics.blocks import map_rows

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def keys_from_text(texts: Iterable[str]) -> Keys:
    digests = (
        hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
        for text in texts
    )
    return number_repeats(np.frombuffer(b"".join(digests), dtype="<u8"))


def hash_rows(block: Floats, names: Sequence[str]) -> Keys:
    """Columns are weighted by their names, so their order does not matter."""
    return _hashed(block, _weights(names))


def keys_from_values(block_at: Callable[[slice], Floats], n: int, classes: Sequence[str]) -> Keys:
    weights = _weights(classes)
    return number_repeats(map_rows(lambda at: _hashed(block_at(at), weights), n, len(classes)))


def _weights(names: Sequence[str]) -> Keys:
    return keys_from_text(names) | np.uint64(1)


def _hashed(block: Floats, weights: Keys) -> Keys:
    bits = np.abs(block, dtype=np.float32).view(np.uint32)
    return _scramble(np.einsum("ij,j->i", bits, weights))


def keys_from_lists(
    n: int, rows: Ints, columns: Ints, probs: Floats, classes: Sequence[str]
) -> Keys:
    """What `keys_from_values` would give, in which a zero counts for nothing."""
    sums, weights = np.zeros(n, np.uint64), _weights(classes)
    np.add.at(sums, rows, probs.astype(np.float32).view(np.uint32) * weights[columns])
    return number_repeats(_scramble(sums))


def number_repeats(keys: Keys) -> Keys:
    """Tell equal keys apart by how many equal ones came earlier."""
    order = np.argsort(keys, kind="stable")
    earlier = np.empty(len(keys), dtype=np.uint64)
    earlier[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return _scramble(_scramble(keys) + earlier * _GOLDEN)


def uniform(keys: Keys, seed: int) -> Floats:
    """One number in [0, 1) for each key."""
    bits = _scramble(keys ^ keys_from_text([str(seed)]))
    return (bits >> np.uint64(11)) * 2.0**-53


def _scramble(keys: Keys) -> Keys:
    """The SplitMix64 finaliser: every input bit moves about half the output bits."""
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))

"""Finds which cells are alike, without making a Python object of each."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from slr_desktop.model.table import Rows

Keys = NDArray[np.uint64]

_WORD = 8
_LONGEST_IN_WORDS = 64
_MASKS = np.array([2 ** (8 * size) - 1 for size in range(_WORD + 1)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def keys_of(data: bytes, starts: Rows, sizes: Rows) -> Keys:
    """Up to 8 bytes are their own key. Longer texts get a 64-bit hash."""
    words = np.ndarray(len(data) + 1, "<u8", data + bytes(_WORD), strides=1)
    keys: Keys = words[starts] & _MASKS.take(sizes, mode="clip")
    longer = np.flatnonzero(sizes > _WORD)
    for done in range(_WORD, _LONGEST_IN_WORDS, _WORD):
        if not len(longer):
            break
        mixed, left = keys[longer] * _MIXER, sizes[longer] - done
        word = words[starts[longer] + done] & _MASKS.take(left, mode="clip")
        keys[longer] = (mixed ^ (mixed >> 29)) * _MIXER + word
        longer = longer[left > _WORD]
    spans = zip(starts[longer].tolist(), sizes[longer].tolist(), strict=True)
    keys[longer] = [hash(data[start : start + size]) % 2**64 for start, size in spans]
    return keys


def grouped(keys: Keys) -> tuple[Rows, Rows]:
    """Where each different key first stands, in order, and each key's place among those."""
    leaders = _leaders(keys)
    firsts = np.flatnonzero(leaders == np.arange(len(keys)))
    places = np.empty(len(keys), np.intp)
    places[firsts] = np.arange(len(firsts))
    return firsts, places.take(leaders)


def _leaders(keys: Keys) -> Rows:
    """For each key, where it first stands. Keys that lose their slot to another try again."""
    bits = len(keys).bit_length() + 1
    mixed = keys * _MIXER
    slots = (mixed >> (64 - bits)).view(np.intp)
    table = np.empty(2**bits, np.intp)
    table[slots[::-1]] = np.arange(len(keys) - 1, -1, -1)
    leaders = table.take(slots)
    if len(lost := np.flatnonzero(keys.take(leaders) != keys)):
        again: Keys = mixed[lost]
        again ^= again >> 29
        leaders[lost] = lost[_leaders(again)]
    return leaders

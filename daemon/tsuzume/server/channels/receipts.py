"""Which finals have been heard already, so that one sent twice is captioned once."""

import hashlib
import zlib
from collections import OrderedDict
from collections.abc import Mapping
from typing import NamedTuple

from tsuzume.messages import Utterance

REMEMBERED = 2000  # in memory, for each channel; the journal has the rest
DISCARDED = -1  # the digest of a final heard during a pause: nothing is kept of its words


class Receipt(NamedTuple):
    key: int
    digest: int

    @classmethod
    def of(cls, utterance: Utterance, stream: str) -> "Receipt":
        key = hashlib.blake2b(f"{stream}\0{utterance.id}".encode(), digest_size=8).digest()
        # Too short to give the words away once they are retracted, and long enough to notice other ones.
        return cls(int.from_bytes(key, signed=True), zlib.crc32(utterance.text.encode()) & 0xFFFFFF)


class Receipts:
    def __init__(self, known: Mapping[int, int]) -> None:
        self.digests = OrderedDict(known)
        self.complete = len(known) < REMEMBERED  # nothing is in the journal alone

    def add(self, receipt: Receipt) -> None:
        self.digests[receipt.key] = receipt.digest
        if len(self.digests) > REMEMBERED:
            self.digests.popitem(last=False)
            self.complete = False

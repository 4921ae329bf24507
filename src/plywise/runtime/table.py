"""The transposition table, which threads share without locks."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from plywise.compiler import Array
from plywise.core.errors import PlywiseError

Extra = tuple[int, int]

DEFAULT_MEMORY: Final = 128  # megabytes
PAYLOAD_BITS: Final = 56
MAX_WORTH: Final = 31

_BUCKET: Final = 8  # words: one cache line
_FIRST_BUCKETS: Final = 1 << 10
_PAYLOAD: Final = (1 << PAYLOAD_BITS) - 1
_AGE_SHIFT: Final = PAYLOAD_BITS + MAX_WORTH.bit_length()
_AGES: Final = 4
_CLAIMS: Final = 1 << 12


class Memory:
    """The words behind an engine's table.

    Only a prefix is in use, and it doubles as it fills. A short search therefore stays within the
    processor's cache, touches few pages, and is quick to forget.
    """

    def __init__(self, megabytes: float) -> None:
        buckets = max(1, int(megabytes * 2**20) // (8 * _BUCKET))
        self.buckets = 1 << buckets.bit_length() - 1
        try:
            self.words: Array[int] = Array(
                "int64", self.buckets * _BUCKET, shared=True, huge_pages=True
            )
        except (OSError, OverflowError) as error:
            raise PlywiseError(f"There is no room for a table of {megabytes:g} MB.") from error
        self.mask: Array[int] = Array("int64", 1, shared=True)
        self.filled: Array[int] = Array("int64", 1)
        self.claims: Array[int] = Array("int64", _CLAIMS, shared=True)
        self.mask[0] = min(self.buckets, _FIRST_BUCKETS) - 1
        self.most: Array[int] = Array("int64", 1)
        """The words beyond which the part in use does not grow."""
        self.most[0] = len(self.words)
        self._holder: object = None

    @contextmanager
    def confined(self, share: float) -> Iterator[None]:
        """Leave the rest of the memory untouched for a time, so that something else may have it."""
        self.most[0] = int(len(self.words) * share)
        try:
            yield
        finally:
            self.most[0] = len(self.words)

    def hold(self, holder: object) -> None:
        """Keep the entries only if they were made for the same purpose."""
        if holder != self._holder:
            if self._holder is not None:
                Table(self, self.filled, wide=False).clear()
            self._holder = holder


class Table:
    """One thread's view of the table.

    An entry is a check word, a word for its payload, worth and age, and in a `wide` table two extra
    words. The check is the key XORed with the others, so an entry torn by a race matches no key.
    """

    wide: Final[bool]
    stride: Final[int]

    def __init__(self, memory: Memory, halt: Array[int], *, wide: bool) -> None:
        self.wide = wide
        self.stride = 4 if wide else 2
        self.words = memory.words
        self.mask = memory.mask
        self.filled = memory.filled
        self.most = memory.most
        self.claims = memory.claims
        self.halt = halt
        self.age = 0
        self.threads = 1
        self.leads = True

    def begin(self, age: int, threads: int, leads: bool) -> None:
        """Entries of another age are replaced first. Only the leading thread grows the table."""
        self.age = age % _AGES
        self.threads = threads
        self.leads = leads

    def clear(self) -> None:
        self.words.clear((self.mask[0] + 1) * _BUCKET)
        self.mask[0] = min(len(self.words) // _BUCKET, _FIRST_BUCKETS) - 1
        self.filled[0] = 0

    def prefetch(self, key: int) -> None:
        self.words.prefetch((key & self.mask[0]) * _BUCKET)

    def find(self, key: int) -> tuple[int, Extra]:
        """The payload and the extra words stored for a key. The payload is 0 if there is none."""
        bucket = (key & self.mask[0]) * _BUCKET
        found = first = second = 0
        # Reading the whole bucket is quicker than a branch that cannot be predicted.
        for offset in range(0, _BUCKET, self.stride):
            stored_key, data, extra = self._read(bucket + offset)
            match = -int(stored_key == key)
            found ^= (found ^ data) & match
            first ^= (first ^ extra[0]) & match
            second ^= (second ^ extra[1]) & match
        return found & _PAYLOAD, (first, second)

    def store(self, key: int, worth: int, payload: int, extra: Extra = (0, 0)) -> None:
        """Replace this key's entry, or else the one in its bucket that is worth least."""
        bucket = (key & self.mask[0]) * _BUCKET
        victim, least = bucket, 2 * MAX_WORTH + 3
        for offset in range(0, _BUCKET, self.stride):
            stored_key, data, _ = self._read(bucket + offset)
            if stored_key == key:
                victim, least = bucket + offset, 1
                break
            value = (data >> PAYLOAD_BITS & MAX_WORTH) + 1
            value += MAX_WORTH + 1 if data >> _AGE_SHIFT == self.age else 0
            value = value if data else 0
            if value < least:
                victim, least = bucket + offset, value
        data = payload | min(worth, MAX_WORTH) << PAYLOAD_BITS | self.age << _AGE_SHIFT
        self._write(victim, key, data, extra)
        if least == 0 and self.leads:
            self.filled[0] += self.threads
            if self.filled[0] * self.stride * 2 > (self.mask[0] + 1) * _BUCKET:
                self._grow()

    def is_claimed(self, key: int) -> bool:
        """Whether another thread is at work on this key, so that it is better left for later."""
        return self.claims[key & (_CLAIMS - 1)] == key

    def claim(self, key: int) -> None:
        self.claims[key & (_CLAIMS - 1)] = key

    def release(self, key: int) -> None:
        self.claims[key & (_CLAIMS - 1)] = 0

    def _read(self, entry: int) -> tuple[int, int, Extra]:
        data = self.words[entry + 1]
        extra = (self.words[entry + 2], self.words[entry + 3]) if self.wide else (0, 0)
        return self.words[entry] ^ data ^ extra[0] ^ extra[1], data, extra

    def _write(self, entry: int, key: int, data: int, extra: Extra) -> None:
        self.words[entry] = key ^ data ^ extra[0] ^ extra[1]
        self.words[entry + 1] = data
        if self.wide:
            self.words[entry + 2], self.words[entry + 3] = extra

    def _grow(self) -> None:
        """Double the part in use, moving up the entries whose next key bit is set."""
        buckets = self.mask[0] + 1
        size = buckets * _BUCKET
        if 2 * size > self.most[0]:
            self.filled[0] = 0
            return
        self.mask[0] = 2 * buckets - 1
        for entry in range(0, size, self.stride):
            if self.halt[0]:
                break  # Stopping on time matters more than the entries left behind.
            key, data, extra = self._read(entry)
            if key & buckets:
                self._write(entry + size, key, data, extra)
                self._write(entry, 0, 0, (0, 0))

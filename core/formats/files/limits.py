"""The limits on what is read. All that a file unpacks to is counted here, however it is packed or nested."""

from collections.abc import Hashable

from voirdire.core.errors import VoirdireError

MOST_BYTES = 1_000_000_000
MOST_ROWS = 10_000_000
MOST_COLUMNS = 2_000
MOST_LEVELS = 50
# A file may unpack to so many times its size, but always to the least and never to more than the most.
_MOST_GROWTH = 1_000
_LEAST_UNPACKED_BYTES, _MOST_UNPACKED_BYTES = 200_000_000, 2_000_000_000


def require_at_most(name: str, number: int, limit: int, unit: str) -> None:
    """Refuse the file `name` if its `number` of `unit` is over the `limit`."""
    if number > limit:
        raise VoirdireError(f"{name} has more than {limit:,} {unit}, which is the limit. Split it.")


class Allowance:
    """What the file or folder `name`, of so many `packed` bytes, may unpack to. Everything inside it shares this."""

    def __init__(self, name: str, packed: int = MOST_BYTES) -> None:
        self.name, self.total, self._parts = name, 0, dict[Hashable, int]()
        self.limit = min(max(_LEAST_UNPACKED_BYTES, _MOST_GROWTH * packed), _MOST_UNPACKED_BYTES)

    def count(self, part: Hashable, size: int) -> None:
        """Note that this `part` takes `size` bytes, before it is kept. To read a part again costs nothing more."""
        self.total += size - self._parts.get(part, 0)
        self._parts[part] = size
        if self.total > self.limit:
            raise VoirdireError(
                f"{self.name} has more than {self.limit:,} bytes once unpacked, which is the limit for its size. "
                "Split it, or save it as plain CSV or JSON Lines."
            )

"""So many out of so many."""

from dataclasses import dataclass

FEWEST_FOR_PERCENT = 10  # below this, one answer would move the figure by over ten points


@dataclass(frozen=True)
class Share:
    count: int
    of: int
    share: float | None  # None out of none

    @property
    def percent(self) -> int | None:
        """None when the counts are too small to put that way. Only none is 0, and only all 100."""
        if self.of < FEWEST_FOR_PERCENT:
            return None
        rounded = (200 * self.count + self.of) // (2 * self.of)
        return min(max(rounded, 1), 99) if 0 < self.count < self.of else rounded


def share(count: int, of: int) -> Share:
    return Share(count, of, count / of if of else None)

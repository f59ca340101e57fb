"""What a check found."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

# What reading a row raises when the row is not as we wrote it.
UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, AssertionError)


@dataclass(frozen=True)
class Finding:
    """One kind of damage, wherever it occurs."""

    kind: str
    description: str
    items: Sequence[object]  # the ids or names that it affects
    remedy: str = "Restore a backup."  # or what `mend` does
    mend: Callable[[], object] | None = None

    def if_any(self) -> Iterator["Finding"]:
        if self.items:
            yield self

    def as_json(self) -> dict[str, object]:
        return {
            "kind": self.kind,
            "description": self.description,
            "count": len(self.items),
            "examples": [str(item) for item in self.items[:10]],
            "repairable": self.mend is not None,
            "remedy": self.remedy,
        }

"""Finding the entries that rows look like, without comparing every row with every entry."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from hardway.exchange.likeness import Likeness, Prompt, likeness

# A row is compared only with the entries that hold its rarest words, which keeps the cost linear.
_RAREST_WORDS = 3
_MOST_HOLDING = 10  # entries; a word that more of them hold finds none


class Lookalikes:
    def __init__(self, rows: Mapping[int, Sequence[Prompt]], stored: Iterable[Prompt]) -> None:
        """`stored` is what all the entries now say, even those that will not be offered."""
        asked = (prompt for prompts in rows.values() for prompt in prompts)
        self._shared = _shared_answers(stored) | _shared_answers(asked)
        self._rows = rows
        self._entries: dict[int, Sequence[Prompt]] = {}
        self._holding: dict[Hashable, list[int]] = {
            key: [] for prompts in rows.values() for key in _keys(prompts)
        }

    def offer(self, entry_id: int, prompts: Sequence[Prompt]) -> None:
        for key in _keys(prompts):
            if (holding := self._holding.get(key)) is not None and len(holding) <= _MOST_HOLDING:
                holding.append(entry_id)
                self._entries[entry_id] = prompts

    def pairs(self) -> Iterator[tuple[int, int, Likeness]]:
        """A row, an entry that was offered, and how alike they are."""
        for row, prompts in self._rows.items():
            holders = (self._holding[key] for key in _keys(prompts))
            telling = (ids for ids in holders if 0 < len(ids) <= _MOST_HOLDING)
            # Ties go by id, so that an import does what its preview did.
            rarest = sorted(telling, key=lambda ids: (len(ids), ids))[:_RAREST_WORDS]
            for entry_id in sorted(set().union(*rarest)):
                grades = [
                    likeness(old, new, old.answer in self._shared)
                    for old in self._entries[entry_id]
                    for new in prompts
                ]
                if grade := max(grades):
                    yield row, entry_id, grade


def _shared_answers(prompts: Iterable[Prompt]) -> set[tuple[str, ...]]:
    counts = Counter(prompt.answer for prompt in set(prompts))
    return {answer for answer, count in counts.items() if count > 1}


def _keys(prompts: Sequence[Prompt]) -> set[Hashable]:
    """Each word, and each side as a whole."""
    sides = [side for prompt in prompts for side in prompt]
    return {*sides, *(token for side in sides for token in side)}

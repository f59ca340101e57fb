"""Cards' histories. Hardway's own scheduler works out a thousand, and the cards share them.

Card number `n` has life `n % LIVES`. Copying them in SQL is what makes ten million reviews quick.
"""

from datetime import date, datetime, time, timedelta
from random import Random

from hardway.base import clock
from hardway.scheduling import Grade, Policy, Scheduler, State, next_state
from hardway.study.events import Event, EventKind, Mode

LIVES = 1000
NEW, DUE = 100, 50  # of the lives
REVIEWS = 10 * LIVES
HISTORY_DAYS = 730
POLICY = Policy(Scheduler.FSRS)

# Anki keys a review by its millisecond, so each life has a slot in the day, shared by its cards.
_SLOT_MS = 10_000
_GRADE_WEIGHTS = (12, 8, 72, 8)


def lives(today: date) -> list[list[Event]]:
    """Each event holds the state that it led to."""
    chance = Random(2)
    positions = chance.sample(range(LIVES), LIVES - NEW)
    found: list[list[Event]] = [[] for _ in range(LIVES)]
    for turn, position in enumerate(positions):
        length = (REVIEWS + turn) // len(positions)  # these add up to `REVIEWS`
        while not (life := found[position]) or (life[-1].state.due <= today) != (turn < DUE):
            found[position] = _life(chance, today, length, position)
    return found


def _life(chance: Random, today: date, length: int, position: int) -> list[Event]:
    life, state = [], State()
    for ago in sorted(chance.sample(range(1, HISTORY_DAYS), length), reverse=True):
        day, seed = today - timedelta(ago), chance.randbytes(5).hex()
        [grade] = chance.choices(list(Grade), _GRADE_WEIGHTS)
        state = next_state(POLICY, state, grade, day, seed)
        at = clock.to_millis(datetime.combine(day, time(9)).astimezone()) + position * _SLOT_MS
        details = {"duration_ms": chance.randrange(2000, 12_000), "state": state}
        life.append(Event(seed, 0, EventKind.ANSWER, at, day, grade, Mode.STUDY, **details))
    return life

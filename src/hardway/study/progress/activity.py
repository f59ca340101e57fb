"""What the daily totals tell: streaks, reviews per day and measured retention."""

from dataclasses import dataclass
from datetime import date, timedelta

from hardway.accounts import Session
from hardway.storage import marks
from hardway.study import streaks
from hardway.study.progress.share import Share
from hardway.study.stats import answers_by_day

LOOK_BACK_DAYS = 30
RETENTION_DAYS = 14


@dataclass(frozen=True)
class Activity:
    streak: int
    longest_streak: int
    reviews: int  # in the whole history
    reviews_by_day: dict[date, int]  # the last `LOOK_BACK_DAYS`, ending today


def activity(session: Session, book_ids: list[int] | None) -> Activity:
    """None for the books takes in all work, even that in books since deleted."""
    answers = answers_by_day(session, book_ids)
    lengths = list(streaks.lengths(session, book_ids))
    days = (session.today - timedelta(ago) for ago in reversed(range(LOOK_BACK_DAYS)))
    return Activity(
        streak=lengths[0],
        longest_streak=max(lengths),
        reviews=sum(answers.values()),
        reviews_by_day={day: answers.get(day, 0) for day in days},
    )


def retention(session: Session, book_ids: list[int] | None, days: int) -> Share:
    """Recall tests passed in the last `days` study days, of which today is one."""
    only = "" if book_ids is None else f"AND book_id IN ({marks(book_ids)})"
    [(passes, tests)] = session.db.all(
        f"""SELECT coalesce(sum(recall_passes), 0), coalesce(sum(recall_tests), 0)
            FROM daily_totals WHERE user_id = ? AND day > ? AND day <= ? {only}""",
        (session.user.id, session.today - timedelta(days), session.today, *(book_ids or ())),
    )
    return Share(passes, tests)

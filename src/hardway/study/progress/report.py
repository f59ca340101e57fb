"""Every figure of progress at once: what the page, the API and the command all show."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from hardway.accounts import Session
from hardway.collection.books import Kind
from hardway.study.due import Counts, Workload
from hardway.study.progress.activity import RETENTION_DAYS, Activity, activity, retention
from hardway.study.progress.forecast import Forecast
from hardway.study.progress.hardest import HardCard, hardest
from hardway.study.progress.recall import Recall, estimate
from hardway.study.progress.recurrence import Recurrence, recurrence
from hardway.study.progress.share import Share

FORECAST_DAYS = 16 * 7


@dataclass(frozen=True)
class Progress:
    counts: Counts
    forecast: dict[date, int]
    recall: Recall | None  # None until a card has been met
    retention: Share  # over `RETENTION_DAYS`
    retention_today: Share
    activity: Activity
    hardest: list[HardCard]
    recurrence: Recurrence | None  # None without mistakes

    def as_json(self) -> dict[str, Any]:
        recall = self.recall
        return {
            "cards": self.counts.total,
            "due": self.counts.due,
            "streak": self.activity.streak,
            "longest_streak": self.activity.longest_streak,
            "reviews": self.activity.reviews,
            "reviews_by_day": _dated(self.activity.reviews_by_day, "reviews"),
            "forecast": _dated(self.forecast, "due"),
            "recall": recall
            and {
                "target": recall.target,
                "cards": recall.cards,
                "sampled": recall.sampled,
                "days": _dated(recall.by_day, "recall"),
            },
            "retention": {"days": RETENTION_DAYS, **self.retention.as_json()},
            "retention_today": self.retention_today.as_json(),
            "hardest": [card.as_json() for card in self.hardest],
            "recurrence": self.recurrence and self.recurrence.as_json(),
        }


def progress(session: Session, book_ids: Iterable[int] = ()) -> Progress:
    """For these books and those inside them, or for all books."""
    chosen = tuple(book_ids)
    workload = Workload(session)
    books = workload.library.scope(chosen)
    worked_in = [book.id for book in books] if chosen else None
    forecast = Forecast(session, FORECAST_DAYS, chosen, workload=workload)
    of_mistakes = [book.id for book in books if book.kind is Kind.MISTAKE]
    has_mistakes = workload.counts(chosen, Kind.MISTAKE).total > 0
    return Progress(
        counts=workload.counts(chosen),
        forecast=dict(zip(forecast.days, forecast.counts(), strict=True)),
        recall=estimate(session, books),
        retention=retention(session, worked_in, RETENTION_DAYS),
        retention_today=retention(session, worked_in, 1),
        activity=activity(session, worked_in),
        hardest=hardest(session, books),
        recurrence=recurrence(session, of_mistakes) if has_mistakes else None,
    )


def _dated(values: dict[date, Any], name: str) -> list[dict[str, Any]]:
    return [{"day": day, name: value} for day, value in values.items()]

import re

import pytest

from hardway.collection import cards, trash
from hardway.study import bulk, settings
from hardway.study.progress.forecast import Forecast
from hardway.study.progress.report import progress
from hardway.study.queue import due_cards
from tests.progress.learner import day


def test_reviews_fall_on_their_true_dates_and_overdue_ones_on_today(learner, session):
    for offset in (-40, 0, 1, 1, 111, 112):
        learner.card_due(offset)
    forecast = {each.day: each.due for each in progress(session).forecast}
    assert len(forecast) == 16 * 7
    assert {d: n for d, n in forecast.items() if n} == {day(0): 2, day(1): 2, day(111): 1}


def test_suspended_and_deleted_cards_are_not_coming(learner, session):
    _, suspended, deleted = (cards.entry_of(learner.card_due(2)) for _ in range(3))
    bulk.suspend(session, [suspended])
    trash.delete(session, [deleted])
    assert Forecast(session, 3).counts() == [0, 0, 1]


def test_any_number_of_books_takes_the_same_queries(learner, session, monkeypatch):
    def queries():
        asked = []
        with monkeypatch.context() as patch:
            for name in ("all", "column"):
                ask = getattr(session.db, name)
                patch.setattr(session.db, name, lambda *q, ask=ask: asked.append(q) or ask(*q))
            forecast = Forecast(session, 7)
            for book in forecast.workload.library:
                forecast.counts([book.id])
        return len(asked)

    learner.card_due(1, "First")
    for_one = queries()
    for deck in ("Second", "Second::Inner", "Third"):
        learner.card_due(1, deck)
    assert queries() == for_one > 0


@pytest.mark.parametrize(
    ("book", "today", "tomorrow"), [(None, 6, 4), ("Japanese", 5, 3), ("Japanese::N5", 5, 2)]
)
def test_commands_queue_and_heatmap_agree(learner, session, hardway, client, book, today, tomorrow):
    for deck in ("Japanese", "Japanese::N5", "Japanese::N5"):
        for offset in (-3, 0, 1):
            learner.card_due(offset, deck)
        learner.card(deck=deck)
    bulk.suspend(session, [cards.entry_of(learner.card_due(n, "Japanese::N5")) for n in (0, 1)])
    settings.change(session, learner.book("Japanese"), reviews_per_day=5, new_per_day=2)
    settings.change(session, learner.book("Japanese::N5"), new_per_day=1)
    learner.log("Due today", on=-1)
    learner.log("Due tomorrow", on=0)

    option = ("--book", book) if book else ()
    book_ids = [learner.book(book)] if book else []
    reported = hardway.json("progress", *option)
    assert [each["due"] for each in reported["forecast"][:3]] == [today, tomorrow, 0]
    assert len(hardway.json("due", *option)) == hardway.json("stats", *option)["due"] == today
    assert len(due_cards(session, book_ids)) == today
    assert Forecast(session, 2).counts(book_ids) == [today, tomorrow]
    assert client.get("/api/v1/progress", params={"book": book_ids}).json() == reported
    html = client.get("/progress", params={"book": book_ids}).text
    assert re.search(r'aria-label="Mon, Mar 1 · (\d+) due"', html)[1] == str(today)

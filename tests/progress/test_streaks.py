"""A day with nothing due keeps the streak, and a day with due cards left unstudied breaks it."""

import random

import pytest

from hardway.app.upkeep.purge import empty_trash
from hardway.collection import cards, trash
from hardway.scheduling import Grade
from hardway.study import bulk, queue, settings, streaks
from hardway.study.events import Mode
from hardway.study.flashcards import capture
from hardway.study.flashcards.flashcard import Flashcard
from hardway.study.progress.report import progress
from hardway.study.stats import stats
from tests.progress.learner import day


def streak(session, *book_ids):
    activity = progress(session, book_ids)
    assert stats(session, book_ids).streak == activity.streak
    return activity.streak, activity.longest_streak


def test_the_days_between_a_mistakes_returns_keep_the_streak(learner, on_day):
    card = learner.log("a", on=0)
    learner.right(card, 1, 4)
    due = (stats(on_day(4)).next_due - day(0)).days
    assert streak(on_day(due)) == (2, 2)
    assert streak(on_day(due + 1)) == (0, 2)
    learner.right(card, due + 1)
    assert streak(on_day(due + 1)) == (1, 2)


def test_new_cards_are_due_unless_their_deck_takes_none(learner, on_day, session):
    learner.right(learner.log("a", on=0), 1, 4)
    learner.card()
    assert streak(on_day(4)) == (1, 1)
    assert streak(on_day(4), learner.book("Maths")) == (2, 2)
    settings.change(session, learner.book("Words"), new_per_day=0)
    assert streak(on_day(4)) == (2, 2)


def test_deleting_a_book_does_not_mend_a_broken_streak(learner, on_day):
    learner.right(learner.log("a", on=0), 1, 9)
    trash.delete_book(on_day(9), learner.book("Maths"))
    learner.right(learner.log("b", on=49, subject="Physics"), 50)
    assert streak(on_day(50)) == (2, 2)


def test_emptying_the_trash_neither_shortens_a_streak_nor_mends_one(learner, on_day):
    card = learner.log("a", on=0)
    learner.right(card, 1, 4, 40)
    learner.answer(card, Grade.GOOD, 41, mode=Mode.CRAM)
    learner.answer(card, Grade.GOOD, 42, mode=Mode.CRAM)
    trash.delete_book(on_day(42), learner.book("Maths"))
    assert streak(on_day(42)) == (3, 3)
    empty_trash(on_day(42))
    assert streak(on_day(42)) == (3, 3)


@pytest.mark.parametrize("seed", range(2))
def test_streaks_agree_with_what_each_morning_showed(learner, on_day, seed):
    chance, made, studied, lengths = random.Random(seed), [], [], [0]
    for offset in range(90):
        session = on_day(offset)
        due = queue.due_cards(session)
        if (due and chance.random() < 0.75) or (made and chance.random() < 0.1):
            for card in [card for card in due if chance.random() < 0.9] or made[:1]:
                mode = Mode.STUDY if card in due else Mode.CRAM
                learner.answer(card, chance.choice(list(Grade)), offset, mode=mode)
            studied.append(day(offset))
            lengths[0] += 1
        elif due and (lengths[0] or len(lengths) == 1) and studied:
            lengths.insert(0, 0)
        if chance.random() < 0.12:
            written = Flashcard.written({"Front": f"q{offset}", "Back": "a"})
            made.append(cards.card_id(capture.add(session, "Words", written).id))
        elif chance.random() < 0.1:
            made.append(learner.log(f"m{offset}", on=offset))
        elif len(made) > 1 and chance.random() < 0.1:
            chance.choice([bulk.suspend, trash.delete])(session, [cards.entry_of(made.pop())])
    assert list(streaks.lengths(on_day(90))) == lengths
    empty_trash(on_day(90))
    assert list(streaks.lengths(on_day(90))) == lengths
    assert len(lengths) > 2

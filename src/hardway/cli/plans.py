"""Printing that the planning commands share."""

from hardway.base.language import Translator
from hardway.cli.output import counted, say
from hardway.plan.ahead.exams import Outlook


def say_outlook(outlook: Outlook) -> None:
    words = Translator()
    when = f"in {counted(outlook.days_left, 'day')}" if outlook.days_left else "today"
    say(
        f"{outlook.book.path}: exam {when}, {outlook.unseen:,} of "
        f"{counted(outlook.cards, 'card')} unseen, {outlook.forecast(words)}."
    )
    if warning := outlook.warning(words):
        say(warning, fg="yellow")

"""A sitting in the terminal. It reads whole lines, so piped input works as typing does."""

import re
import time
from collections import Counter, deque
from contextlib import suppress
from dataclasses import replace
from random import Random

from hardway.accounts import Session
from hardway.assistant.settings import offered
from hardway.base.errors import ConflictError, HardwayError, NotFoundError
from hardway.cli.output import counted, say
from hardway.cli.sitting import dialogue
from hardway.cli.sitting.lines import QuitKey, UndoKey, read_line
from hardway.collection import cards, text
from hardway.markup.linear_formulas import readable
from hardway.scheduling import Grade
from hardway.study import answers
from hardway.study.answers import Answer
from hardway.study.events import Mode, new_event_id
from hardway.study.mistakes import capture, saved
from hardway.study.mistakes.mistake import Mistake
from hardway.study.sitting import card_pages, missed, options, outcomes, prompts
from hardway.study.sitting.plan import Plan
from hardway.study.sitting.prompts import Prompt

RETURN_AFTER = 10  # cards between an Again and its return


class Sitting:
    def __init__(self, session: Session, mode: Mode, planned: Plan) -> None:
        self._first = session
        self._mode = mode
        self._advice = planned.advice
        self._id = new_event_id()
        self._queue = deque(planned.cards)
        self._given: list[Answer] = []
        self._names: dict[str, str] = {}  # by answer: its grade, as it was offered

    @property
    def _session(self) -> Session:
        """A session sees one instant, and a sitting lasts."""
        return Session(self._first.db, self._first.user.id)

    def run(self) -> None:
        if self._mode is not Mode.STUDY:
            say("Cram and Test leave the schedule alone.")
        if self._advice:
            say(self._advice)
        say("u undoes, q quits.", dim=True)
        self._ask_all()
        if self._mode is Mode.TEST and (wrong := self._wrong()):
            with suppress(QuitKey, UndoKey, KeyboardInterrupt):
                self._offer_mistake_book(wrong)

    def _ask_all(self) -> None:
        with suppress(QuitKey, KeyboardInterrupt):
            while self._queue:
                try:
                    self._ask_next()
                except UndoKey:
                    self._undo()
        self._summarise()

    def _ask_next(self) -> None:
        session, card = self._session, self._queue[0]
        if not (found := prompts.load(session, [card])):
            self._queue.popleft()
            return
        prompt, schedule, answer_id = found[0], answers.schedule_of(session, card), new_event_id()
        started = time.monotonic()
        dialogue.show_question(prompt, len(self._queue))
        if self._mode is Mode.TEST:
            reply = dialogue.quiz(prompt, options.for_prompts(session, [prompt], Random())[0])
        elif self._mode is Mode.CRAM:
            reply = dialogue.recall(prompt, None)
        else:
            policy, today = prompt.book.policy, session.today
            if policy.rules.pass_or_fail and not schedule.is_due(today):
                say("Not due yet: a correct answer now does not advance it.", dim=True)
            reply = dialogue.recall(
                prompt, outcomes.outcomes(policy, schedule.state, today, answer_id)
            )
        given = Answer(card, reply.grade, answer_id, self._mode, seen=schedule.last_event)
        spent = round(1000 * (time.monotonic() - started))
        self._names[answer_id] = reply.name
        self._save(prompt, replace(given, sitting=self._id, duration_ms=spent, typed=reply.typed))

    def _save(self, prompt: Prompt, given: Answer) -> None:
        earlier = []
        try:
            if isinstance(prompt.source, Mistake):
                earlier = card_pages.earlier_wrong_answers(
                    saved.get(self._session, prompt.entry.id)
                )
            answers.answer(self._session, given)
        except (ConflictError, NotFoundError) as error:
            say(str(error), fg="yellow")
            self._queue.popleft()
            return
        self._queue.popleft()
        self._given.append(given)
        if given.grade is Grade.AGAIN and isinstance(prompt.source, Mistake) and offered():
            say(f"`hardway model explain {prompt.entry.id}` explains this miss.", dim=True)
        if given.grade is Grade.AGAIN and self._mode is not Mode.TEST:
            self._queue.insert(RETURN_AFTER, given.card)
            if earlier and (takeaway := dialogue.after_miss(prompt, earlier)):
                try:
                    capture.edit(self._session, prompt.entry.id, takeaway=takeaway)
                except HardwayError as error:
                    say(str(error), fg="yellow")

    def _undo(self) -> None:
        if not self._given:
            say("There is nothing to undo.")
            return
        last = self._given[-1]
        try:
            answers.take_back(self._session, last.id)
        except (ConflictError, NotFoundError) as error:
            say(str(error), fg="yellow")
            return
        self._given.pop()
        self._queue = deque([last.card, *(card for card in self._queue if card != last.card)])
        say(f"Took back the answer to {cards.card_name(last.card)}.")

    def _summarise(self) -> None:
        say()
        by_grade = sorted(self._given, key=lambda given: given.grade)
        counts = Counter(self._names[given.id] for given in by_grade)
        tallies = ", ".join(f"{count} {name}" for name, count in counts.items())
        minutes, seconds = divmod(sum(given.duration_ms or 0 for given in self._given) // 1000, 60)
        if self._given:
            total = counted(len(self._given), "answer")
            say(f"{total} in {minutes}:{seconds:02}: {tallies}.", bold=True)
        if self._queue:
            say(f"{counted(len(self._queue), 'card')} left.")

    def _wrong(self) -> dict[int, str]:
        return {given.card: given.typed for given in self._given if given.grade is Grade.AGAIN}

    def _offer_mistake_book(self, wrong: dict[int, str]) -> None:
        """The first round's misses stay on offer, however a retry goes."""
        while True:
            listed = dict(enumerate(prompts.load(self._session, wrong), 1))
            for number, prompt in listed.items():
                say(f"  {number}. {text.first_line(readable(prompt.question)) or prompt.name}")
            say("Numbers add just those, and r asks the missed again.", dim=True)
            line = read_line(f"Add the {len(wrong)} missed to your mistake book? [y/N]").lower()
            if line != "r":
                break
            self._queue, self._given = deque(self._wrong() or wrong), []
            self._ask_all()
        numbers = set(re.split(r"[\s,]+", line))
        chosen = [p.card for n, p in listed.items() if numbers & {"y", "yes", str(n)}]
        if chosen:
            given = {card: wrong[card] for card in chosen}
            added = missed.add_to_mistake_book(self._session, given)
            say(f"Added {counted(added.new, 'mistake')} and {counted(added.repeats, 'repeat')}.")

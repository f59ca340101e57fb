"""The review of one week: the rules applied, and the result in words."""

from dataclasses import astuple, dataclass
from datetime import date
from typing import Any

from hardway.base.language import Translator
from hardway.plan.review import focus, rules, sentences
from hardway.plan.review.changes import Changes
from hardway.plan.review.focus import Focus, Pace, Rule
from hardway.plan.review.rules import Action, Area
from hardway.plan.review.week import ItemId, Unseen, Week


@dataclass(frozen=True)
class Figures:
    completion_rate: float | None  # from 0 to 1; None if nothing was asked
    average_self_rating: float | None
    tasks_assigned: int
    tasks_completed: int
    reviews: int

    def __sub__(self, old: "Figures") -> "Figures":
        pairs = zip(astuple(self), astuple(old), strict=True)
        changes: list[Any] = [None if None in (a, b) else round(a - b, 4) for a, b in pairs]
        return Figures(*changes)


@dataclass(frozen=True)
class Finding:
    area: str
    evidence: str
    action: Action


@dataclass(frozen=True)
class Advice:
    rule: Rule
    area: str | None
    advice: str


@dataclass(frozen=True)
class WeeklyReview(Figures):
    first_day: date | None
    last_day: date | None
    summary: str
    change: Figures | None  # the difference from the week before
    weak_areas: list[Finding]
    strong_areas: list[Finding]
    next_week_focus: str
    focus: list[Advice]
    pace: str  # "slower", "usual" or "faster"
    plan_changes: list[str] | None  # None unless it is the learner's own present week
    items_to_retire: list[ItemId]
    items_to_add: list[ItemId]


@dataclass(frozen=True)
class Report:
    """What the rules found, before it is put into a language."""

    week: Week
    areas: list[Area]
    weak: list[Area]
    strong: list[Area]
    focus: list[Focus]
    before: Week | None = None
    changes: Changes | None = None  # of the present week, for the learner who can accept it

    @property
    def pace(self) -> Pace:
        return focus.pace(self.focus)

    @property
    def is_lighter(self) -> bool:
        return focus.is_lighter(each.rule for each in self.focus)

    @property
    def to_retire(self) -> list[ItemId]:
        return list(dict.fromkeys(item.id for item in self.week.mastered))

    @property
    def to_add(self) -> list[ItemId]:
        return list(dict.fromkeys(i for book in self.week.unseen for i in self.intake(book)))

    def intake(self, unseen: Unseen) -> tuple[ItemId, ...]:
        slower = self.pace is Pace.SLOWER  # fewer even when the book is nearly through
        usual = min(unseen.usual, len(unseen.ids)) if slower else unseen.usual
        return unseen.ids[: self.pace.of(usual)]

    def worded(self, words: Translator) -> WeeklyReview:
        week, figures = self.week, _figures(self.week)
        advice = [
            Advice(
                each.rule,
                each.area.name if each.area else None,
                sentences.advice(words, week, each),
            )
            for each in self.focus
        ]
        return WeeklyReview(
            **vars(figures),
            first_day=week.first_day,
            last_day=week.last_day,
            summary=sentences.summary(words, week, self.areas, self.weak, self.strong),
            change=figures - _figures(self.before) if self.before else None,
            weak_areas=[_finding(words, area) for area in self.weak],
            strong_areas=[_finding(words, area) for area in self.strong],
            next_week_focus=sentences.joined(words, [each.advice for each in advice]),
            focus=advice,
            pace=self.pace.name.lower(),
            plan_changes=self.changes.sentences(words) if self.changes else None,
            items_to_retire=self.to_retire,
            items_to_add=self.to_add,
        )


def review(week: Week, before: Week | None = None) -> Report:
    areas = rules.areas(week)
    weak = rules.weak(areas)
    return Report(week, areas, weak, rules.strong(areas), focus.choose(week, weak), before)


def _figures(week: Week) -> Figures:
    completion, rating = week.completion_rate, rules.mean(week.ratings)
    means = completion and round(completion, 4), rating and round(rating, 3)
    return Figures(*means, len(week.tasks), week.completed, week.answers)


def _finding(words: Translator, area: Area) -> Finding:
    assert area.action is not None  # it is weak or strong
    return Finding(area.name, sentences.evidence(words, area), area.action)

"""The review of one week: the rules applied, and the result as JSON."""

from dataclasses import dataclass
from typing import Any

from hardway.base.language import Translator
from hardway.plan.review import focus, rules, sentences
from hardway.plan.review.changes import Changes
from hardway.plan.review.focus import Focus, Pace
from hardway.plan.review.rules import Area
from hardway.plan.review.week import ItemId, Unseen, Week


@dataclass(frozen=True)
class Report:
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

    def as_json(self, words: Translator) -> dict[str, Any]:
        week = self.week
        advice = [sentences.advice(words, week, each) for each in self.focus]
        return {
            "first_day": week.first_day,
            "last_day": week.last_day,
            "summary": sentences.summary(words, week, self.areas, self.weak, self.strong),
            **_figures(week),
            "change": self.before and _change(_figures(self.before), _figures(week)),
            "weak_areas": [_area(words, area) for area in self.weak],
            "strong_areas": [_area(words, area) for area in self.strong],
            "next_week_focus": sentences.joined(words, advice),
            "focus": [
                {"rule": each.rule, "area": each.area and each.area.name, "advice": text}
                for each, text in zip(self.focus, advice, strict=True)
            ],
            "pace": self.pace.name.lower(),
            "plan_changes": self.changes and self.changes.sentences(words),
            "items_to_retire": self.to_retire,
            "items_to_add": self.to_add,
        }


def review(week: Week, before: Week | None = None) -> Report:
    areas = rules.areas(week)
    weak = rules.weak(areas)
    return Report(week, areas, weak, rules.strong(areas), focus.choose(week, weak), before)


def _figures(week: Week) -> dict[str, float | None]:
    completion, rating = week.completion_rate, rules.mean(week.ratings)
    return {
        "completion_rate": completion and round(completion, 4),
        "average_self_rating": rating and round(rating, 3),
        "tasks_assigned": len(week.tasks),
        "tasks_completed": week.completed,
        "reviews": week.answers,
    }


def _change(old: dict[str, float | None], new: dict[str, float | None]) -> dict[str, float | None]:
    return {
        name: None if now is None or (then := old[name]) is None else round(now - then, 4)
        for name, now in new.items()
    }


def _area(words: Translator, area: Area) -> dict[str, Any]:
    return {"area": area.name, "evidence": sentences.evidence(words, area), "action": area.action}

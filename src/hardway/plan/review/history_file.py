"""Another app's week, read from JSON. Every refusal names the field."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from hardway.base import charsets
from hardway.base.errors import HardwayError
from hardway.base.language import Phrase, Translator
from hardway.collection import text
from hardway.plan.review import report
from hardway.plan.review.report import WeeklyReview
from hardway.plan.review.week import Assigned, ItemId, Mastered, Recurrence, Sitting, Unseen, Week


def review_file(path: Path, words: Translator) -> WeeklyReview:
    try:
        return review(json.loads(charsets.read_file(path).text), words)
    except json.JSONDecodeError as error:
        raise HardwayError(
            "{name} is not JSON: see line {line}, column {column}.",
            name=path.name,
            line=error.lineno,
            column=error.colno,
        ) from None
    except (RecursionError, ValueError):  # the second: a number of thousands of digits
        raise HardwayError("{name} is not a week’s history.", name=path.name) from None


def review(data: object, words: Translator) -> WeeklyReview:
    return report.review(_week(data)).worded(words)


def _week(data: object) -> Week:
    if not isinstance(data, dict):
        raise HardwayError(
            "The file must hold one object, with user_id, weekly_task_history and weak_points."
        )
    file = _Field(data, "")
    file.required("user_id").id()
    days, tasks, sittings, named = [], [], [], []
    for listed in file.required("weekly_task_history").items():
        days.append(day := listed.required("date").day())
        named += [point.words() for point in listed.optional("weak_points").items()]
        for task in listed.required("tasks").items():
            area, completed = task.required("area").name(), task.required("completed").flag()
            skill, rating = task.optional("skill").words(), task.optional("self_rating").rating()
            tasks.append(Assigned(day, completed))
            if completed or rating is not None:
                sittings.append(Sitting(area, rating, skill))
    in_all = [point.words() for point in file.required("weak_points").items()]
    upcoming = tuple(dict.fromkeys(item.id() for item in file.optional("upcoming").items()))
    return Week(
        first_day=min(days, default=None),
        last_day=max(days, default=None),
        tasks=tuple(tasks),
        ratings=tuple(sitting.rating for sitting in sittings if sitting.rating is not None),
        sittings=tuple(sittings),
        weak_points=_counted_once(named, in_all),
        recurrences=tuple(
            Recurrence(each.required("area").name(), each.required("occurrence_count").count())
            for each in file.optional("recurring_mistakes").items()
        ),
        mastered=tuple(
            Mastered(each.required("id").id(), each.required("area").name())
            for each in file.optional("mastered").items()
        ),
        unseen=(Unseen(upcoming, usual=len(upcoming)),),
    )


def _counted_once(by_day: list[str], in_all: list[str]) -> tuple[str, ...]:
    """The outer list repeats the days' lists, though a file may fill in only one of the two."""
    spelling = {text.fold(name): name for name in reversed(by_day + in_all)}
    times = Counter(map(text.fold, by_day)) | Counter(map(text.fold, in_all))
    return tuple(spelling[key] for key in times.elements())


@dataclass(frozen=True)
class _Field:
    """A value and the path to it. None is a field that was left out."""

    value: object
    path: str

    def optional(self, key: str) -> "_Field":
        if not isinstance(self.value, dict):
            raise self._must_be(Phrase("an object"))
        return _Field(self.value.get(key), f"{self.path}.{key}".lstrip("."))

    def required(self, key: str) -> "_Field":
        if (found := self.optional(key)).value is None:
            raise HardwayError("The field {field} is missing.", field=found.path)
        return found

    def items(self) -> list["_Field"]:
        if not isinstance(self.value, list | None):
            raise self._must_be(Phrase("a list"))
        return [_Field(item, f"{self.path}[{n}]") for n, item in enumerate(self.value or ())]

    def words(self) -> str:
        if not isinstance(self.value, str | None):
            raise self._must_be(Phrase("a piece of text"))
        return " ".join(text.tidy(self.value or "").split())

    def name(self) -> str:
        if not (name := self.words()):
            raise self._must_be(Phrase("a name"))
        return name

    def id(self) -> ItemId:
        return self.value if type(self.value) is int else self.name()

    def flag(self) -> bool:
        if self.value not in (True, False):  # 1 and 0, from a database, pass too
            raise self._must_be(Phrase("true or false"))
        return bool(self.value)

    def rating(self) -> float | None:
        if self.value is None:
            return None
        if (number := self._number()) is None or not 1 <= number <= 5:
            raise self._must_be(Phrase("a number from 1 to 5"))
        return number

    def count(self) -> int:
        if (number := self._number()) is None or number < 0 or number % 1:
            raise self._must_be(Phrase("a whole number, 0 or more"))
        return int(number)

    def day(self) -> date:
        try:
            return datetime.fromisoformat(self.words()).date()
        except ValueError:
            raise self._must_be(Phrase("a date such as 2027-01-31")) from None

    def _number(self) -> float | None:
        value = self.value
        return value if isinstance(value, int | float) and not isinstance(value, bool) else None

    def _must_be(self, expected: Phrase) -> HardwayError:
        return HardwayError(
            "The field {field} must be {expected}, not {value}.",
            field=self.path,
            expected=expected,
            value=text.first_line(json.dumps(self.value, ensure_ascii=False), 40),
        )

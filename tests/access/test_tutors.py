from datetime import timedelta

import pytest

from hardway.accounts import members
from hardway.accounts.access import Role
from hardway.app.upkeep.undo import undo
from hardway.base.errors import HardwayError, NotFoundError
from hardway.collection import media, store
from hardway.plan import tutorship
from hardway.plan.daily import assignments, plan
from hardway.plan.learners import Learner
from tests.support.samples import log, picture


def test_a_tutor_sees_the_learners_own_mistakes_until_withdrawn(people):
    ann, learner, tutor = people
    photo, not_theirs = media.add(learner, picture()), media.add(ann, picture(colour="red"))
    tutorship.grant(learner, tutor.user.name)
    members.grant(
        ann, store.get(ann, log(ann, photos=[not_theirs]).id).book_id, learner.user, Role.EDITOR
    )
    assert Learner(tutor, learner.user.id).mistakes() == []
    own = log(learner, subject="Physics", photos=[photo])
    assert [each.id for each in Learner(tutor, learner.user.id).mistakes()] == [own.id]
    assert media.read(tutor, photo) == picture()
    with pytest.raises(NotFoundError):
        media.read(tutor, not_theirs)

    tutorship.withdraw(learner, tutor.user.id)
    with pytest.raises(NotFoundError):
        Learner(tutor, learner.user.id)
    with pytest.raises(NotFoundError):
        media.read(tutor, photo)


def test_a_task_stays_in_the_plan_until_it_is_done(people, on_day):
    _, learner, tutor = people
    me = learner.user.id
    tutorship.grant(learner, tutor.user.name)
    task = assignments.add(tutor, me, "Read chapter 2", 15, tutor.today + timedelta(1))
    assignments.answer(learner, task.id, accept=True)
    with pytest.raises(HardwayError, match="cannot start before"):
        assignments.add(tutor, me, "Too late", 15, tutor.today - timedelta(1))

    def planned(days):
        return [(t.title, t.assigned_by, t.completed) for t in plan.on(on_day(days, me)).tasks]

    assert planned(0) == []
    assert planned(1) == planned(2) == [("Read chapter 2", "Cy", False)]
    plan.mark(on_day(2, me), "1", done=True)
    assert (planned(2), planned(3)) == ([("Read chapter 2", "Cy", True)], [])
    assert [each.done_on for each in assignments.given(tutor, me)] == [tutor.today + timedelta(2)]


def test_one_task_goes_to_every_learner_and_one_undo_takes_it_back(people):
    tutor, *pupils = people
    for pupil in pupils:
        tutorship.grant(pupil, tutor.user.name)

    def planned():
        return [[task.title for task in plan.on(each).tasks] for each in people]

    for pupil, task in zip(pupils, assignments.add_for_all(tutor, "Page 12"), strict=True):
        assignments.answer(pupil, task.id, accept=True)
    assert planned() == [[], ["Page 12"], ["Page 12"]]
    undo(tutor)
    assert planned() == [[], [], []]


def test_a_former_tutor_cannot_bring_a_task_back_by_undo(people):
    _, learner, tutor = people
    me = learner.user.id
    tutorship.grant(learner, tutor.user.name)
    assignments.add(tutor, me, "Open")
    assignments.remove(tutor, me, assignments.add(tutor, me, "Removed").id)
    tutorship.withdraw(learner, tutor.user.id)
    undo(tutor)
    assert plan.on(learner).tasks == []

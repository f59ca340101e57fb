"""A book's members, and invitations."""

from typing import Literal

from fastapi import APIRouter, Response

from hardway.accounts import access, invitations, members, roster
from hardway.accounts.access import Role
from hardway.accounts.session import read_user
from hardway.app.today import invitations as received
from hardway.collection.books import Library
from hardway.web.api import Body, Json, api_router, once
from hardway.web.context import CurrentSession, Id
from hardway.web.pagination import PagedIfAsked
from hardway.web.renderer import Page

pages = APIRouter()
api = api_router("members and audit")

RoleWord = Literal["reader", "editor", "owner"]


@pages.get("/books/{book_id}/members")
def members_page(book_id: Id, page: Page, session: CurrentSession) -> Response:
    book = Library(session)[book_id]
    return page.render("sharing/book.html", book=book, members=members.of_book(session, book_id))


@pages.get("/sharing")
def sharing_page(page: Page, session: CurrentSession) -> Response:
    waiting, books = received.waiting(session), Library(session).children(None)
    return page.render("sharing/overview.html", invitations=waiting, books=books)


@api.get("/invitations")
def list_invitations(session: CurrentSession, window: PagedIfAsked) -> list[Json]:
    """Shared books and tutors' tasks that wait for your answer."""
    return [vars(each) for each in window.of(received.waiting(session))]


@api.post("/invitations/{invitation_id}/accept")
@once
def accept_invitation(invitation_id: str, session: CurrentSession) -> Json:
    return vars(received.answer(session, invitation_id, accept=True))


@api.post("/invitations/{invitation_id}/decline")
@once
def decline_invitation(invitation_id: str, session: CurrentSession) -> Json:
    """A task can also be declined after it was accepted."""
    return vars(received.answer(session, invitation_id, accept=False))


@api.get("/books/{book_id}/members")
def list_members(book_id: Id, session: CurrentSession, window: PagedIfAsked) -> list[Json]:
    """`inherited` is the role in the book around this one, below which it cannot go here.

    Owners also get those who are `invited`, and have no access yet.
    """
    return [member.as_json() for member in window.of(members.of_book(session, book_id))]


class NewMember(Body):
    name: str
    role: RoleWord = "reader"
    enrol: bool | None = None


@api.post("/books/{book_id}/members", status_code=201)
@once
def add_member(book_id: Id, body: NewMember, session: CurrentSession) -> Json:
    """Invite someone, by name or email address, to the book and those inside it.

    For a member it sets the role. An operator enrols them outright, unless `enrol` is false.
    """
    access.require(session, book_id, Role.OWNER)
    user = roster.person(session.db, body.name)
    return invitations.share(session, book_id, user, Role.of(body.role), body.enrol).as_json()


class NewMembers(Body):
    people: str
    role: RoleWord = "reader"
    enrol: bool | None = None


@api.post("/books/{book_id}/members/bulk", status_code=201)
@once
def add_members(book_id: Id, body: NewMembers, session: CurrentSession) -> list[Json]:
    """`people` has a name or address on each line. It is all or none, and lowers no role."""
    added = roster.share(session, book_id, roster.read(body.people), Role.of(body.role), body.enrol)
    return [member.as_json() for member in added]


class NewRole(Body):
    role: RoleWord


@api.patch("/books/{book_id}/members/{user_id}")
@once
def change_role(book_id: Id, user_id: Id, body: NewRole, session: CurrentSession) -> Json:
    user = read_user(session.db, members.get(session, book_id, user_id).id)
    return invitations.share(session, book_id, user, Role.of(body.role), enrol=False).as_json()


@api.delete("/books/{book_id}/members/{user_id}")
@once
def remove_member(book_id: Id, user_id: Id, session: CurrentSession) -> Json:
    """With your own id, you leave the book. It also withdraws an invitation."""
    return members.remove(session, book_id, user_id).as_json()

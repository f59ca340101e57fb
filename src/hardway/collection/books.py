"""Books: named, nested collections of one kind. A path such as `Japanese::N5` names one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from itertools import count
from typing import Any, Self

from hardway.accounts import Session, access, audit, members
from hardway.accounts.access import Role
from hardway.base.errors import HardwayError, NotFoundError
from hardway.base.language import Phrase
from hardway.base.limits import MAX_NESTING
from hardway.collection import presets, text
from hardway.collection.presets import Preset, policy_of
from hardway.scheduling import Policy, Scheduler
from hardway.storage import Database, Row, marks

SEPARATOR = "::"
# What is filed with no choice of book goes under these, so they never mean another person's.
_CATCH_ALLS = {"general", "default", "lessons"}


class Kind(StrEnum):
    CARD = "card"
    MISTAKE = "mistake"
    LESSON = "lesson"


@dataclass(frozen=True)
class Book:
    id: int
    parent_id: int | None
    kind: Kind
    name: str
    path: str
    preset_id: int  # it holds the policy and the daily limits
    policy: Policy
    description: str = ""
    new_per_day: int = 20
    reviews_per_day: int | None = None
    strict_accents: bool = False
    role: Role = Role.OWNER  # this user's
    keeper: str = ""  # whose it is, if not this user's


@dataclass(frozen=True)
class SavedBook:
    """A book and its settings, as programs get them."""

    id: int
    name: str  # its whole path, such as Japanese::N5
    kind: Kind
    parent: int | None
    description: str
    scheduler: Scheduler
    retention: float
    new_per_day: int
    reviews_per_day: int | None
    strict_accents: bool
    role: str  # this user's
    keeper: str | None  # whose it is, if not this user's

    @classmethod
    def of(cls, book: Book, **more: Any) -> Self:
        """`more` are the fields that a subclass adds."""
        return cls(
            id=book.id,
            name=book.path,
            kind=book.kind,
            parent=book.parent_id,
            description=book.description,
            scheduler=book.policy.scheduler,
            retention=book.policy.retention,
            new_per_day=book.new_per_day,
            reviews_per_day=book.reviews_per_day,
            strict_accents=book.strict_accents,
            role=book.role.word,
            keeper=book.keeper or None,
            **more,
        )


class Library:
    """The books that one user can read, parents before their children, in order of name.

    No two have one path: Ann's `Maths` is `Maths (Ann)` to everyone else. They may leave the
    ending off, unless they have a `Maths` of their own.
    """

    def __init__(self, session: Session) -> None:
        rows = session.db.all(
            """SELECT b.*, m.role, k.name AS keeper,
                      p.scheduler, p.retention, p.parameters, p.new_per_day, p.reviews_per_day
               FROM books b JOIN accounts_members m ON m.book_id = b.id
               JOIN presets p ON p.id = b.preset_id
               LEFT JOIN accounts_users k ON k.id = b.keeper_id AND k.id <> m.user_id
               WHERE m.user_id = ?""",
            (session.user.id,),
        )
        mine = {row["id"] for row in rows}
        hidden = _in_the_trash(session.db, {row["parent_id"] for row in rows} - {None, *mine})
        by_parent: dict[int | None, list[Row]] = {}
        for row in sorted(rows, key=_in_order):
            if row["trashed_at"] is None and row["parent_id"] not in hidden:
                parent_id = row["parent_id"] if row["parent_id"] in mine else None
                by_parent.setdefault(parent_id, []).append(row)
        self._books: dict[int, Book] = {}
        self._children: dict[int | None, list[Book]] = {}
        self._grow(by_parent, None)
        self._by_path: dict[tuple[Kind, tuple[str, ...]], Book] = {}  # filled when first asked
        self._shared: dict[str, list[Book]] = {}  # others' outermost books, by their plain names
        for row in by_parent.get(None, ()):
            if (book := self._books[row["id"]]).keeper:
                self._shared.setdefault(text.fold(row["name"]), []).append(book)

    def _grow(self, by_parent: dict[int | None, list[Row]], parent: Book | None) -> None:
        # Books under one in the trash are never reached, so they are hidden with it.
        parent_id = parent.id if parent else None
        found = [_book(row, parent) for row in by_parent.get(parent_id, ())]
        self._children[parent_id] = found if parent else _told_apart(found)
        for book in self._children[parent_id]:
            self._books[book.id] = book
            self._grow(by_parent, book)

    def __iter__(self) -> Iterator[Book]:
        return iter(self._books.values())

    def __contains__(self, book_id: int) -> bool:
        return book_id in self._books

    def __getitem__(self, book_id: int) -> Book:
        if book_id not in self._books:
            raise NotFoundError("No book has the id {id}.", id=book_id)
        return self._books[book_id]

    def can_edit(self, book_id: int) -> bool:
        return book_id in self._books and self._books[book_id].role >= Role.EDITOR

    def of_kind(self, kind: Kind | None) -> list[Book]:
        return [book for book in self if kind in (None, book.kind)]

    def editable(self, kind: Kind) -> list[Book]:
        return [book for book in self.of_kind(kind) if self.can_edit(book.id)]

    def children(self, parent: Book | None) -> list[Book]:
        return self._children[parent.id if parent else None]

    def within(self, roots: Iterable[Book]) -> list[Book]:
        """These books and all that they contain."""
        return [book for root in roots for book in (root, *self.within(self.children(root)))]

    def scope(self, book_ids: Iterable[int] = (), kind: Kind | None = None) -> list[Book]:
        """The chosen books with all that they contain, or every book when none is chosen."""
        chosen = self.within(self[book_id] for book_id in book_ids) or self
        return [book for book in dict.fromkeys(chosen) if kind in (None, book.kind)]

    def at(self, path: str, kind: Kind) -> Book | None:
        """The book that something filed under this path goes to."""
        return self.exactly_at(self.in_full(path, kind), kind)

    def in_full(self, path: str, kind: Kind) -> str:
        """The path, with its keeper's name if it begins with a shared book's plain one.

        A deck or subject that the user can only read leaves its name free for their own.
        """
        first, *rest = path.split(SEPARATOR)
        meant = [
            book
            for book in self._shared.get(text.fold(first), ())
            if book.kind is kind
            and (kind is Kind.LESSON or any(b.role >= Role.EDITOR for b in self.within([book])))
        ]
        if not meant or text.fold(first) in _CATCH_ALLS or self.exactly_at(first, kind):
            return path
        if len(meant) > 1:
            raise HardwayError(
                "Several shared books are named {name}; say which: {paths}.",
                name=first.strip(),
                paths=", ".join(book.path for book in meant),
            )
        return SEPARATOR.join([meant[0].path, *rest])

    def exactly_at(self, path: str, kind: Kind) -> Book | None:
        if not self._by_path:
            self._by_path = {(b.kind, _path_key(b.path)): b for b in reversed(self._books.values())}
        return self._by_path.get((kind, _path_key(path)))

    def include(self, book: Book) -> None:
        """Take in a book that was just made or set up. A new one comes last, whatever its name."""
        if book.id not in self._books:
            self._children[book.parent_id].append(book)
            self._children[book.id] = []
        self._books[book.id] = book
        if self._by_path:
            self._by_path[book.kind, _path_key(book.path)] = book

    def named(self, name: str, kind: Kind | None = None) -> list[Book]:
        """The books that a person means by a path, else by a last name, else by an id."""
        books, wanted = self.of_kind(kind), _path_key(name)
        shared = self._shared.get(wanted[0], ()) if wanted else ()
        in_full = {(*_path_key(book.path), *wanted[1:]) for book in shared}
        found = (
            [book for book in books if _path_key(book.path) == wanted]
            or [book for book in books if _path_key(book.path) in in_full]
            or [book for book in books if (text.fold(book.name),) == wanted]
            or [book for book in books if str(book.id) == name]
        )
        if not found:
            raise NotFoundError("No book is named {name}.", name=name)
        return found

    def one_named(self, name: str, kind: Kind | None = None) -> Book:
        found = self.named(name, kind)
        if len(found) > 1:
            raise HardwayError(
                "Several books are named {name}; give one of their ids: {ids}.",
                name=name,
                ids=", ".join(f"{book.id} ({book.path})" for book in found),
            )
        return found[0]

    def free_path(self, path: str, kind: Kind) -> str:
        """The path, with " (2)" or a higher number when it is taken."""
        numbered = (f"{path} ({number})" if number > 1 else path for number in count(1))
        return next(candidate for candidate in numbered if not self.exactly_at(candidate, kind))


def can_read(session: Session, book_id: int) -> bool:
    """Whether it is in the user's `Library`, at a cost that does not grow with their books."""
    [(is_member, in_the_trash)] = session.db.all(
        """WITH RECURSIVE above (parent_id, trashed_at) AS (
               SELECT parent_id, trashed_at FROM books WHERE id = :book
               UNION SELECT b.parent_id, b.trashed_at FROM above a JOIN books b ON b.id = a.parent_id)
           SELECT (SELECT count(*) FROM accounts_members WHERE user_id = :user AND book_id = :book),
                  (SELECT count(trashed_at) FROM above)""",
        {"user": session.user.id, "book": book_id},
    )
    return bool(is_member and not in_the_trash)


def add(session: Session, path: str, kind: Kind, scheduler: Scheduler | None = None) -> Book:
    """An outermost book is the user's own, even under the plain name of a shared one."""
    with session.write(Phrase("Add a book"), path):
        library = Library(session)
        path = _with_parent_in_full(library, path, kind)
        if existing := library.exactly_at(path, kind):
            raise HardwayError("A book named {name} exists already.", name=existing.path)
        return ensure(session, path, kind, scheduler, exactly=True)


def ensure(
    session: Session,
    path: str,
    kind: Kind,
    scheduler: Scheduler | None = None,
    *,
    exactly: bool = False,
    library: Library | None = None,
) -> Book:
    """The book at this path, made together with its parents if it is missing.

    A path that no person typed is taken `exactly`, and so is never short for a shared book's.
    Whoever makes many books in one write passes a `library`, which is kept up to date.
    """

    def found_or_made(names: list[str]) -> Book:
        if existing := known.exactly_at(SEPARATOR.join(names), kind):
            return existing
        *parents, name = names
        parent = found_or_made(parents) if parents else None
        [book_id] = operation.new_ids("books")
        policy = Policy(Scheduler.LADDER if kind is Kind.MISTAKE else Scheduler.FSRS)
        if parent:
            access.require(session, parent.id, Role.EDITOR)
            policy = parent.policy
        policy = replace(policy, scheduler=scheduler or policy.scheduler)
        parent_id, preset_id = parent.id if parent else None, presets.add(operation, Preset(policy))
        full_path = parent.path + SEPARATOR + name if parent else name
        book = Book(book_id, parent_id, kind, name, full_path, preset_id, policy)
        place = {"name": name, "parent_id": parent_id, "keeper_id": session.user.id}
        operation.insert("books", [_settings(book) | place | {"preset_id": preset_id}])
        members.enrol(operation, book.id, book.parent_id)
        known.include(book)
        return book

    with session.write(Phrase("Add a book"), path) as operation:
        known = library or Library(session)
        return found_or_made(split_path(path if exactly else known.in_full(path, kind)))


def set_up(session: Session, book: Book, library: Library, preset_name: str = "") -> Book:
    """Store the settings of a book that this write has made."""
    with session.write(Phrase("Add a book"), book.path) as operation:
        operation.update("books", [_settings(book)])
        presets.save_for(session, book.id, replace(_preset(session, book), name=preset_name))
    library.include(book)
    return book


def own(session: Session, name: str, kind: Kind) -> Book:
    """The user's own book of this name, for what is filed without their choosing where."""
    book = ensure(session, name, kind, exactly=True)
    return ensure(session, _unsigned(name, book), kind, exactly=True) if book.keeper else book


def save(session: Session, book: Book) -> Book:
    """Store a book's settings and path. A new policy needs `study.settings`, which replays."""
    with session.write(Phrase("Change a book"), book.path) as operation:
        access.require(session, book.id, Role.OWNER)
        library = Library(session)
        path = _with_parent_in_full(library, book.path, book.kind)
        *parents, name = split_path(path)
        taken = library.exactly_at(path, book.kind)
        if taken and taken.id != book.id:
            raise HardwayError("A book named {name} exists already.", name=taken.path)
        old = library[book.id]
        old_key = _path_key(old.path)
        if tuple(map(text.fold, parents))[: len(old_key)] == old_key:
            raise HardwayError("A book cannot be put inside itself.")
        parent = ensure(session, SEPARATOR.join(parents), book.kind) if parents else None
        renamed = {} if name == old.name else {"name": _unsigned(name, old)}
        operation.update("books", [_settings(book) | renamed])
        presets.save_for(session, book.id, _preset(session, replace(book, preset_id=old.preset_id)))
        if old.keeper and not old.parent_id and renamed.get("name") == name:
            # Leaving the keeper's name off is how an owner takes a book over.
            operation.update("books", [{"id": book.id, "keeper_id": session.user.id}])
        if (parent_id := parent.id if parent else None) != old.parent_id:
            move(session, book.id, parent_id)
        saved = Library(session)[book.id]
        if changes := _changes(old, saved):
            audit.name(operation, book.id, "books", book.id, lambda: changes)
        return saved


def move(session: Session, book_id: int, parent_id: int | None) -> None:
    with session.write(Phrase("Change a book")) as operation:
        members.before_move(session, operation, book_id, parent_id)
        row = {"id": book_id, "parent_id": parent_id, "keeper_id": session.user.id}
        operation.update("books", [row])


def move_out(db: Database, book_id: int, keeper_id: int) -> None:
    """To the top, during a restore. It gets its id after a name that the keeper has already."""
    db.execute(
        """UPDATE books SET parent_id = NULL, keeper_id = :keeper, name = CASE WHEN EXISTS (
               SELECT 1 FROM books b WHERE b.parent_id IS NULL AND b.keeper_id = :keeper
                 AND lower(b.name) = lower(books.name))
               THEN name || ' #' || id ELSE name END
           WHERE id = :book""",
        {"book": book_id, "keeper": keeper_id},
    )


def split_path(path: str) -> list[str]:
    names = [name for part in path.split(SEPARATOR) if (name := text.label(part))]
    if not names:
        raise HardwayError("A book needs a name.")
    if len(names) > MAX_NESTING:
        raise HardwayError("Books can nest {limit} deep at most.", limit=MAX_NESTING)
    return names


@lru_cache(maxsize=8192)  # each library's first look-up by path asks for every book's
def _path_key(path: str) -> tuple[str, ...]:
    return tuple(key for name in path.split(SEPARATOR) if (key := text.fold(name)))


def _with_parent_in_full(library: Library, path: str, kind: Kind) -> str:
    return library.in_full(path, kind) if len(_path_key(path)) > 1 else path


def _changes(old: Book, new: Book) -> str:
    """For the audit log. It leaves out the books around this one, which not all may see."""
    before, after = (vars(SavedBook.of(b)) | {"name": _unsigned(b.name, b)} for b in (old, new))
    return "; ".join(
        key if key in ("description", "parent") else f"{key}: {before[key]} → {value}"
        for key, value in after.items()
        if value != before[key] and key not in ("role", "keeper")
    )


def _preset(session: Session, book: Book) -> Preset:
    """The book's preset, with the settings that `book` has now."""
    return replace(
        presets.get(session, book.preset_id),
        policy=book.policy,
        new_per_day=book.new_per_day,
        reviews_per_day=book.reviews_per_day,
    )


def _in_order(row: Row) -> tuple[str, int]:
    return text.fold(row["name"]), row["id"]


def _in_the_trash(db: Database, book_ids: set[int]) -> set[int]:
    """Those of the books that are in the trash, or inside one that is."""
    if not book_ids:
        return set()
    return set(
        db.column(
            f"""WITH RECURSIVE above (start, parent_id, trashed_at) AS (
                    SELECT id, parent_id, trashed_at FROM books WHERE id IN ({marks(book_ids)})
                    UNION SELECT a.start, b.parent_id, b.trashed_at
                          FROM above a JOIN books b ON b.id = a.parent_id)
                SELECT start FROM above WHERE trashed_at IS NOT NULL""",
            list(book_ids),
        )
    )


def _told_apart(outermost: list[Book]) -> list[Book]:
    """Others' books take their keeper's name, and a number if even that is taken."""
    if not any(book.keeper for book in outermost):
        return outermost
    taken = {(book.kind, text.fold(book.name)) for book in outermost if not book.keeper}

    def signed(book: Book) -> Book:
        stem = book.name[: text.MAX_LABEL_CHARS - len(_signature(book)) - 6] + _signature(book)
        numbered = (f"{stem} ({number})" if number > 1 else stem for number in count(1))
        name = next(each for each in numbered if (book.kind, text.fold(each)) not in taken)
        taken.add((book.kind, text.fold(name)))
        return replace(book, name=name, path=name)

    return [signed(book) if book.keeper else book for book in outermost]


def _keeper(row: Row) -> str:
    """The local user has no name until there are accounts."""
    return "" if row["keeper"] is None else row["keeper"] or f"#{row['keeper_id']}"


def _signature(book: Book) -> str:
    return f" ({text.label(book.keeper[:40]).replace(':', '.')})"


def _unsigned(name: str, book: Book) -> str:
    return name.removesuffix(_signature(book)) if book.keeper else name


def _book(row: Row, parent: Book | None) -> Book:
    return Book(
        id=row["id"],
        parent_id=parent.id if parent else None,
        kind=Kind(row["kind"]),
        name=row["name"],
        path=parent.path + SEPARATOR + row["name"] if parent else row["name"],
        preset_id=row["preset_id"],
        policy=policy_of(row),
        description=row["description"],
        new_per_day=row["new_per_day"],
        reviews_per_day=row["reviews_per_day"],
        strict_accents=bool(row["strict_accents"]),
        role=Role(row["role"]),
        keeper=parent.keeper if parent else _keeper(row),
    )


def _settings(book: Book) -> dict[str, object]:
    return {
        "id": book.id,
        "kind": book.kind,
        "description": text.tidy(book.description),
        "strict_accents": book.strict_accents,
    }

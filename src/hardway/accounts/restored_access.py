"""A restore takes the data back in time, but not accounts and access.

A backup holds no credentials, and its passwords may since have been changed for a reason. So whoever
is in both stores keeps today's name, password, standing and credentials, and so does every operator.
Nor do withdrawn access, invitations, refusals or the audit log go back.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from hardway.accounts import grants, members, withdrawals
from hardway.accounts.access import Role
from hardway.accounts.session import LOCAL_USER
from hardway.storage import Database, Row
from hardway.storage.gate import new_ids, write_row

_KEPT = "id, name, handle, identity, password, email, unconfirmed_email, operator, disabled"
_REMEMBERED = "password, email, unconfirmed_email, identity"  # of an account that a restore removes


def keeping_access(
    db: Database, replace_tables: Callable[[], None], move_out: withdrawals.MoveOut
) -> list[grants.Change]:
    """Inside the restore's transaction. Returns what changed in accounts and access."""
    accounts = [dict(row) for row in db.all(f"SELECT {_KEPT} FROM users WHERE handle IS NOT NULL")]
    last_known = db.all(
        f"""SELECT {_REMEMBERED} FROM removed_accounts
            UNION ALL SELECT {_REMEMBERED} FROM users WHERE identity IS NOT NULL"""
    )
    held = [dict(row) for row in db.all("SELECT * FROM credentials")]
    owner = db.value("SELECT identity FROM users WHERE id = ?", (LOCAL_USER,))
    log = _log(db) if accounts else []
    invited = db.all(
        "SELECT user_id, book_id FROM invitations UNION SELECT user_id, book_id FROM members"
    )
    refused = db.all("SELECT user_id, book_id FROM refusals")
    today = grants.read(db)
    most = withdrawals.limits(db, today)
    for table in ("members", "tutors"):  # now, so that what their triggers note is replaced too
        db.execute(f"DELETE FROM {table}")
    replace_tables()
    copy = grants.read(db)
    ids_after = {}
    for account in sorted(accounts, key=lambda account: account["id"]):
        if user_id := _place_of(db, account):
            _free_name(db, account["handle"], user_id)
            write_row(db, "users", {"id": user_id}, account | {"id": user_id})
            ids_after[account["id"]] = user_id
    _keep_passwords(db, last_known)
    # A personal store's devices, unless the copy has made user 1 somebody with a password.
    if owner == db.value("SELECT identity FROM users WHERE id = ?", (LOCAL_USER,)):
        ids_after[LOCAL_USER] = LOCAL_USER
    kept = [
        row | {"user_id": ids_after[row["user_id"]]} for row in held if row["user_id"] in ids_after
    ]
    db.insert("credentials", kept)
    _continue_log(db, log, ids_after)
    withdrawals.enforce(db, most, today, move_out)
    _keep_answers(db, invited, refused, ids_after)
    return grants.changes(today, copy, grants.read(db))


def _keep_passwords(db: Database, last_known: Sequence[Row]) -> None:
    """An account that returns has the password and addresses with which it was removed."""
    rows = [tuple(row) for row in last_known]
    db.many(
        "UPDATE users SET password = ?, email = ?, unconfirmed_email = ? WHERE identity = ?", rows
    )
    db.many("DELETE FROM removed_accounts WHERE identity = ?", [row[-1:] for row in rows])
    db.many(f"INSERT INTO removed_accounts ({_REMEMBERED}) VALUES (?, ?, ?, ?)", rows)
    db.execute("DELETE FROM removed_accounts WHERE identity IN (SELECT identity FROM users)")


def _keep_answers(
    db: Database, invited: Sequence[Row], refused: Sequence[Row], ids_after: dict[int, int]
) -> None:
    """An invitation returns only if it still waits, or was accepted, and its sender is an owner."""
    standing = {(ids_after.get(user), book) for user, book in invited}
    known = set(ids_after.values())
    for user, book, sender in db.all("SELECT user_id, book_id, sender_id FROM invitations"):
        is_withdrawn = user in known and (user, book) not in standing
        if is_withdrawn or members.roles_in(db, book).get(sender) is not Role.OWNER:
            db.execute("DELETE FROM invitations WHERE user_id = ? AND book_id = ?", (user, book))
    db.many(
        "INSERT INTO refusals SELECT ?, id FROM collection_books WHERE id = ? ON CONFLICT DO NOTHING",
        [(ids_after[user], book) for user, book in refused if user in ids_after],
    )


def _log(db: Database) -> Sequence[Row]:
    return db.all(
        """SELECT a.at, a.action, a.book, a.about, a.user_id, u.name
           FROM audit a LEFT JOIN users u ON u.id = a.user_id ORDER BY a.id"""
    )


def _continue_log(db: Database, earlier: Sequence[Row], ids_after: dict[int, int]) -> None:
    """Add the lines that the copy lacks. An id that it lacks will be given out again, so they name
    no book's id, which leaves them to the operator, and those who are gone only in words."""
    restored = Counter(map(tuple, db.stream("SELECT at, action, book FROM audit")))
    lines = []
    for at, action, book, about, user_id, name in earlier:
        restored[at, action, book] -= 1
        if restored[at, action, book] < 0:
            if name and user_id not in ids_after:
                about = f"{about} ({name})".lstrip()
            said = {"at": at, "action": action, "book": book, "about": about}
            lines.append(said | {"user_id": ids_after.get(user_id)})
    db.insert("audit", lines)


def _place_of(db: Database, account: dict[str, Any]) -> int | None:
    """The account's id in the restored store. The same id there may be another person's."""
    if account["id"] == LOCAL_USER:
        return LOCAL_USER
    user_id: int | None = db.value(
        "SELECT id FROM users WHERE identity = ?", (account["identity"],)
    )
    if user_id is None and account["operator"]:
        [user_id] = new_ids(db, "users")
        db.insert("users", [{"id": user_id, "name": ""}])
    return user_id


def _free_name(db: Database, handle: str, user_id: int) -> None:
    """Someone else who had the name then gets their id after it."""
    db.execute(
        """UPDATE users SET name = name || ' #' || id, handle = handle || ' #' || id
           WHERE handle = ? AND id <> ?""",
        (handle, user_id),
    )

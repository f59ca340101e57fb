"""People as others name them: one by name or address, or a class pasted from a spreadsheet."""

import re
from typing import NamedTuple

from hardway.accounts import users
from hardway.accounts.session import User, read_user
from hardway.base.errors import HardwayError, NotFoundError
from hardway.storage import Database

MOST_PEOPLE = 1000
_LONGEST_LINE = 400
_SEPARATORS = "\t,;|，；、"
_PADDING = f' {_SEPARATORS}<>"\ufeff\u3000'
_ADDRESS = re.compile(rf"[^\s{_PADDING}]*@[^\s{_PADDING}]*")  # no name holds an @
_SEPARATOR = re.compile(f"[{_SEPARATORS}]")
# Words that head a column of people or of their addresses, and that nobody is called.
_HEADING = re.compile(
    r"""(?:(?:full|first|last|given|family|user|display|student|pupil|sur|vor|nach)\W?)?names?
    |students?|pupils?|learners?|members?|users?|participants?|schüler|élèves?|alumn[oa]s?
    |(?:pré)?noms?|nombres?|nomes?|naam|namn|navn|nimi|imię|nazwisko|jméno|név|nume|isim|ad[ ]soyad
    |имя|фио|ім.я|όνομα|שם|الاسم|नाम|ชื่อ|họ[ ](?:và[ ])?tên|nama|(?:学生|學生)?姓名|名字|氏名|名前|이름|성명
    |.*(?:\be\W?mail|\bmail\b|\bcorreo\b|courriel|\be-post|sähköposti|почта|пошта|البريد|דוא.ל
        |邮箱|郵箱|邮件|郵件|电邮|電郵|メール|이메일).*""",
    re.VERBOSE,
)


class Line(NamedTuple):
    name: str
    email: str | None


def read(text: str) -> list[Line]:
    """One person a line: a name, an email address or both. Headings are left out."""
    lines = [line for line in text.splitlines() if line.strip(_PADDING + "-:")]
    if len(lines) <= MOST_PEOPLE + 1 and all(len(line) <= _LONGEST_LINE for line in lines):
        if len(lines) > 1 and _heads_addresses(lines[0], lines[1:]):
            lines = [line for line in lines if line != lines[0]]
        listed = [_line(line) for line in lines if not _is_heading(line)]
        if 1 <= len(listed) <= MOST_PEOPLE:
            return listed
    raise HardwayError("List from 1 to {most:,} people, one on each line.", most=MOST_PEOPLE)


def _cells(line: str) -> list[str]:
    return [cell.strip(_PADDING) for cell in _SEPARATOR.split(line)]


def _is_heading(line: str) -> bool:
    return "@" not in line and any(
        _HEADING.fullmatch(cell) or all(map(_HEADING.fullmatch, cell.split(" ")))
        for cell in map(users.handle_of, _cells(line))
    )


def _heads_addresses(first: str, others: list[str]) -> bool:
    """In any language: it has a word in the column where the lines below have addresses."""
    top = _cells(first)
    columns = {
        column
        for cells in map(_cells, others)
        for column, cell in enumerate(cells)
        if len(cells) == len(top) > 1 and _ADDRESS.fullmatch(cell)
    }
    return "@" not in first and any(re.match(r"[^\W\d]{2}", top[column]) for column in columns)


def _line(typed: str) -> Line:
    """Columns after a name and an address, such as a class, are no part of the name."""
    address = _ADDRESS.search(typed)
    before, _, after = typed.partition(address[0]) if address else (typed, "", "")
    if "@" in after:
        raise HardwayError("“{line}” needs a name, and one email address at most.", line=typed)
    name = before.strip(_PADDING) or after.strip(_PADDING)
    words = re.sub(r'"?[,;](?! )"?|\|', " ", name).split()
    return Line(" ".join(words), address[0] if address else None)


def person(db: Database, typed: str) -> User:
    """By the name of their account, or by their email address."""
    line = _line(typed) if "@" in typed else Line(typed, None)
    return _accounts(db, [line])[0]


def people(db: Database, text: str) -> list[User]:
    return _accounts(db, read(text))


def _accounts(db: Database, lines: list[Line]) -> list[User]:
    found = {line: _find(db, line) for line in lines}
    unknown = [line for line, user in found.items() if user is None]
    if names := [line.name for line in unknown if line.name]:
        raise NotFoundError("Nobody is named {name}.", name="; ".join(names))
    if unknown:
        raise NotFoundError(
            "Nobody has confirmed the address {email}; give the name of their account instead.",
            email="; ".join(str(line.email) for line in unknown),
        )
    return list(filter(None, found.values()))


def _find(db: Database, line: Line) -> User | None:
    """An address comes first, since names recur. The name settles one that a family shares."""
    named = users.find(db, line.name)
    ids = db.column(
        "SELECT id FROM users WHERE lower(email) = lower(?) AND handle IS NOT NULL", (line.email,)
    )
    if not ids or (named and named.id in ids):
        return named
    if len(ids) > 1:
        raise HardwayError("Several people use {email}; give a name instead.", email=line.email)
    return read_user(db, ids[0])

"""Errors that a person can act on. Anything else that is raised is a bug."""


class HardwayError(Exception):
    """One sentence on what happened and what to do next.

    The sentence is a `str.format` template, kept apart from its values so that pages can
    translate it: `HardwayError("No book is named {name}.", name=name)`.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values))
        self.template = template
        self.values = values


class NotFoundError(HardwayError):
    """The thing does not exist, or this user may not know that it does."""


class LoginError(HardwayError):
    """It is not known who is asking."""


class ThrottledError(HardwayError):
    """Too many tries; the same request may work later."""


class ForbiddenError(HardwayError):
    """The user may see the thing, but not do this to it."""


class ConflictError(HardwayError):
    """The request was sound, but the data has changed since it was made."""


class StorageError(HardwayError):
    """The database cannot be reached, read or written."""


class UnreachableError(StorageError):
    """No connection could be made. The message names the database's host and user."""


class DiskFullError(StorageError):
    """Nothing can be written, but what is stored can still be read."""


class DamagedError(StorageError):
    """The database file itself is broken."""

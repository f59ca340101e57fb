"""Backups: download one, or restore one."""

from pathlib import Path

from fastapi import APIRouter, Response, UploadFile

from hardway.accounts import audit
from hardway.base.errors import NotFoundError
from hardway.base.language import Phrase
from hardway.exchange import backup_files, uploads
from hardway.storage import backups
from hardway.web.api import Json, api_router, once
from hardway.web.context import OPERATOR_ONLY, CurrentSession
from hardway.web.renderer import Page

pages = APIRouter(dependencies=[OPERATOR_ONLY])
api = api_router("backups")
api.dependencies.append(OPERATOR_ONLY)


@pages.get("/backups")
def backups_page(page: Page, session: CurrentSession) -> Response:
    listed = [(each, each.at.astimezone(session.user.zone)) for each in backups.listed()]
    return page.render("backups.html", backups=listed, folder=backups.folder())


@api.post("/backups", status_code=201)
@once
def back_up(session: CurrentSession) -> Json:
    name = backups.back_up(session.db, "by-hand").name
    audit.record_copying(session.db, session.user.id, Phrase("Make a backup"), name)
    return {"name": name}


@api.post("/backups/{name}/restore")
def restore_backup(name: str, session: CurrentSession) -> Json:
    """Replace everything with one of the backups in the data folder."""
    for backup in backups.listed():
        if backup.path.name == name:
            return _restore(session, backup.path)
    raise NotFoundError("That backup is no longer there.")


@api.post("/restore")
def restore_upload(file: UploadFile, session: CurrentSession) -> Json:
    """Replace everything with an uploaded archive."""
    with uploads.received(file.filename or "", file.file) as path:
        return _restore(session, path)


def _restore(session: CurrentSession, path: Path) -> Json:
    restored = backup_files.restore(path, session.user.id)
    access = [vars(each) | {"text": each.told(session.words)} for each in restored.access]
    return vars(restored) | {"replaced": restored.replaced.name, "access": access}

"""Backups: download one, or restore one."""

from fastapi import APIRouter, Response, UploadFile

from hardway.app.upkeep.backups import Made, make
from hardway.exchange import backup_files
from hardway.exchange.backup_files import Restored
from hardway.storage import backups
from hardway.web.api import api_router, once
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
def back_up(session: CurrentSession) -> Made:
    return make(session)


@api.post("/backups/{name}/restore")
def restore_backup(name: str, session: CurrentSession) -> Restored:
    """Replace everything with one of the backups in the data folder."""
    return backup_files.restore_kept(session, name)


@api.post("/restore")
def restore_upload(file: UploadFile, session: CurrentSession) -> Restored:
    """Replace everything with an uploaded archive."""
    return backup_files.restore_upload(session, file.filename or "", file.file)

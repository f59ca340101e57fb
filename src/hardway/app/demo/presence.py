"""Whether the sample is loaded. Every page asks, so this imports none of the sample."""

from pathlib import Path

from hardway.accounts import Session, settings
from hardway.base.folders import data_folder

PREFERENCE = "sample"  # holds `parts.Made`


def agent_folder() -> Path:
    return Path(data_folder(), "sample", "sample-web-shop")


def is_loaded(session: Session) -> bool:
    """An undo or a restored backup can leave the agent's files without the rest."""
    if settings.preference(session, PREFERENCE) is not None:
        return True
    return bool(session.user.is_operator) and agent_folder().exists()

from pathlib import Path

import click

from hardway.accounts import local_session
from hardway.cli.output import counted, json_option, print_json, print_outcome, print_table, say
from hardway.storage import backups
from hardway.storage.store import sort_out_backups


@click.command("backup")
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False), required=False)
@click.option("--list", "listing", is_flag=True, help="List the automatic backups instead.")
@json_option
def command(file: Path | None, listing: bool, as_json: bool) -> None:
    """Write everything to one file, to keep somewhere else.

    FILE is a name such as notes.hardway.
    """
    if listing:
        _print_backups(as_json)
        return
    if file is None:
        raise click.UsageError("Name the file to write, or give --list.")
    from hardway.exchange.backup_files import back_up

    with local_session() as session:
        entries = back_up(session, file)
    print_outcome(
        {"file": str(file), "entries": entries},
        f"Backed up {counted(entries, 'entry', 'entries')} to {file}.",
        as_json,
    )


def _print_backups(as_json: bool) -> None:
    sort_out_backups()
    found = backups.listed()
    if as_json:
        print_json(
            [{"at": b.at.isoformat(), "reason": b.reason, "file": str(b.path)} for b in found]
        )
    elif found:
        rows = ((f"{b.at.astimezone():%Y-%m-%d %H:%M}", b.path.name) for b in found)
        print_table(["Made", f"File in {backups.folder()}"], rows)
    else:
        say("No automatic backups yet; the first comes with the first change.")

from datetime import datetime
from pathlib import Path

import click

from hardway.accounts import local_session
from hardway.app.upkeep import backups
from hardway.cli.output import counted, json_option, print_json, print_outcome, print_table, say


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
        written = back_up(session, file)
    entries = counted(written.entries, "entry", "entries")
    print_outcome(written, f"Backed up {entries} to {file}.", as_json)


def _print_backups(as_json: bool) -> None:
    found = backups.listed()
    if as_json:
        print_json(found)
    elif found:
        rows = (
            (f"{datetime.fromisoformat(each.at).astimezone():%Y-%m-%d %H:%M}", Path(each.file).name)
            for each in found
        )
        print_table(["Made", f"File in {Path(found[0].file).parent}"], rows)
    else:
        say("No automatic backups yet; the first comes with the first change.")

from pathlib import Path

import click

from hardway.cli.output import counted, json_option, print_json, say


@click.command("restore")
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
@json_option
def command(file: Path, as_json: bool) -> None:
    """Replace everything with a backup, once it has been checked.

    FILE is a file from `backup`, or a name from `backup --list`. What it replaces is backed up
    first. A running server need not be stopped. Access that was withdrawn stays withdrawn.
    """
    from hardway.exchange.backup_files import restore

    restored = restore(file)
    if as_json:
        print_json(restored)
    else:
        say(f"Restored {counted(restored.entries, 'entry', 'entries')}.")
        if restored.missing_media:
            missing = counted(restored.missing_media, "media file")
            say(f"{missing} could not be found; `hardway check` says what to do.")
        if restored.access:
            say("Accounts and access:")
        for change in restored.access:
            say(f"  {change.text}")
        say(f"What was here before is kept in {restored.replaced}.", dim=True)

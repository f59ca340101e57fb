"""Reading and tidying the entries on the shelves."""

import click

from hardway.agents import catalog, counters, entry_file, reports, shelf_writer
from hardway.agents.shelves import Project
from hardway.cli.commands.agent._options import with_project
from hardway.cli.output import (
    counted,
    json_option,
    limit_option,
    page_size,
    print_json,
    print_outcome,
    print_page,
    say,
)


@click.command("list")
@click.argument("words", nargs=-1)
@click.option("--retired", is_flag=True, help="Include retired entries.")
@limit_option
@json_option
@with_project
def list_(
    project: Project, words: tuple[str, ...], retired: bool, limit: int | None, as_json: bool
) -> None:
    """List or search this project's shelf and the global one."""
    found = catalog.entries([project], " ".join(words), retired=retired)
    shown = found[: page_size(limit, as_json)]
    if as_json:
        print_json([catalog.summary(each) for each in shown])
        return
    headers = ["Id", "Title", "Scope", "Hits", "Repeats", "Blocks"]
    if_none = (
        "Nothing matches." if words else "Nothing yet. Corrections that you confirm are kept here."
    )
    print_page(headers, [_cells(each) for each in shown], len(found), if_none)


def _cells(each: catalog.Listed) -> list[object]:
    row, counts = each.row, each.counts
    title = row.title + " (retired)" * bool(row.retired) + " (untrusted)" * (not each.trusted)
    return [row.id, title, each.scope, counts.hits, counts.repeats, counts.blocks]


@click.command("show")
@click.argument("entry_id", metavar="ID")
@json_option
@with_project
def show(project: Project, entry_id: str, as_json: bool) -> None:
    """Print one entry. To change it, edit its file."""
    found = catalog.find(project, entry_id)
    if as_json:
        print_json(reports.in_full(found))
    else:
        say(entry_file.render(found.entry))
        if found.hidden:
            say(
                "What looks like a secret is shown as [redacted]; the file is unchanged.",
                fg="yellow",
            )
        say(found.listed.row.path, dim=True)


@click.command("retire")
@click.argument("entry_id", metavar="ID")
@click.option("--reason", default="", help="Why; it is written in the entry's file.")
@click.option("--undo", is_flag=True, help="Bring a retired entry back into use.")
@json_option
@with_project
def retire(project: Project, entry_id: str, reason: str, undo: bool, as_json: bool) -> None:
    """Stop bringing an entry back. Its file stays."""
    found = (
        catalog.restore(project, entry_id) if undo else catalog.retire(project, entry_id, reason)
    )
    report = catalog.summary(found.listed)
    told = f"{'Back in use' if undo else 'Retired'}: {found.entry.title}"
    if found.redacted:
        report["redacted"] = found.redacted
        told += (
            f"\nPart of the reason looked like a secret, and was redacted: {found.entry.retired}"
        )
    print_outcome(report, told, as_json)


@click.command("dismiss")
@click.argument("entry_id", metavar="ID")
@json_option
@with_project
def dismiss(project: Project, entry_id: str, as_json: bool) -> None:
    """Say that a reminder was off topic, which makes it rarer."""
    catalog.record(project, [entry_id], counters.DISMISSAL)
    print_outcome({"caseIds": [entry_id]}, "It now needs a closer match to come up.", as_json)


@click.command("unquote")
@json_option
@with_project
def unquote(project: Project, as_json: bool) -> None:
    """Move quotations from the shelves to the data folder."""
    changed = shelf_writer.unquote(project)
    if as_json:
        print_json({"files": changed})
        return
    for path in changed:
        say(path, dim=True)
    say(f"Moved the quotations out of {counted(len(changed), 'file')}.")
    if changed:
        say("Commit the change. Earlier commits hold them until you rewrite the history.")

import click

from hardway.agents import catalog
from hardway.agents.shelves import Project
from hardway.cli.commands.agent._options import with_project
from hardway.cli.output import (
    json_option,
    limit_option,
    page_size,
    print_json,
    print_page,
)


@click.command("list")
@click.argument("words", nargs=-1)
@click.option("--retired", is_flag=True, help="Include retired entries.")
@limit_option
@json_option
@with_project
def command(
    project: Project, words: tuple[str, ...], retired: bool, limit: int | None, as_json: bool
) -> None:
    """List or search this project's shelf and the global one."""
    found = catalog.entries([project], " ".join(words), retired=retired)
    shown = found[: page_size(limit, as_json)]
    if as_json:
        print_json([each.as_json() for each in shown])
        return
    headers = ["Id", "Title", "Scope", "Hits", "Repeats", "Blocks"]
    if_none = (
        "Nothing matches." if words else "Nothing yet. Corrections that you confirm are kept here."
    )
    print_page(headers, [_cells(each) for each in shown], len(found), if_none)


def _cells(each: catalog.Listed) -> list[object]:
    title = (
        each.row.title + " (retired)" * bool(each.row.retired) + " (untrusted)" * (not each.trusted)
    )
    return [
        each.row.id,
        title,
        each.scope,
        each.counts.hits,
        each.counts.repeats,
        each.counts.blocks,
    ]

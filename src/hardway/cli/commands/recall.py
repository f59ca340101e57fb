import click

from hardway.accounts import local_session
from hardway.agents import shelves
from hardway.app.reuse.recall import recall, unsearched
from hardway.cli.output import best_of, counted, json_option, print_json, print_table, say, warn
from hardway.collection.text import first_line


@click.command("recall")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option(
    "--limit",
    type=click.IntRange(0, 10_000),
    default=10,
    show_default=True,
    help="At most this many.",
)
@click.option(
    "--project-root",
    type=click.Path(exists=True, file_okay=False),
    help="The project whose shelf is searched. Default: the one around this folder.",
)
@json_option
def command(words: tuple[str, ...], limit: int, project_root: str | None, as_json: bool) -> None:
    """Rank the lessons, corrections and notes that a text is about."""
    project = shelves.find_project(project_root)
    with local_session() as session:
        found = best_of(recall(session, project, " ".join(words), limit + 1), limit)
    if left_out := unsearched(project):
        warn(
            f"Not searched: {counted(left_out, 'entry', 'entries')} on this project's shelf, "
            "which is not in use until you run `hardway agent trust`.",
        )
    if as_json:
        print_json(found)
    elif found:
        rows = [
            (rank, each.ref, first_line(each.title), f"{each.score:.1f}", ", ".join(each.matched))
            for rank, each in enumerate(found, start=1)
        ]
        print_table(["Rank", "Id", "Title", "Score", "Matched words"], rows)
    else:
        say("No lesson, correction or note shares a word with that.")

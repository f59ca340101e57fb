import click

from hardway.accounts import local_session
from hardway.cli.commands.model._dialogue import Asker, asking, language
from hardway.cli.options import entry_ids
from hardway.cli.output import counted, say
from hardway.study.tutor import notes, similar


@click.command("similar")
@click.argument("mistake")
@click.option("--count", type=int, default=3, show_default=True, help="From 1 to 5.")
@asking
def command(asker: Asker, mistake: str, count: int) -> None:
    """Write similar questions, for practice and the redo sheet."""
    [entry_id] = entry_ids([mistake])
    with local_session() as session:
        request = similar.request(session, entry_id, count, language(session))
    draft, chosen = asker.draft(request), []
    for each in draft["questions"]:
        say(f"\n{each['question']}", bold=True)
        say(f"{each['solution']}\nAnswer: {each['answer']}", dim=True)
        if asker.accepts("Keep it?"):
            chosen.append(each)
    if chosen:
        with local_session() as session:
            notes.keep_questions(session, entry_id, draft["model"], chosen)
        say(f"Kept {counted(len(chosen), 'question')}.")

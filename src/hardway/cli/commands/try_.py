import click

from hardway.accounts import local_session
from hardway.cli.output import json_option, print_outcome
from hardway.grading import Verdict
from hardway.study.sitting import prompts

_WORDS = {
    Verdict.RIGHT: "Right.",
    Verdict.WRONG: "Wrong.",
    Verdict.UNSURE: "Unsure; compare it with `hardway show {entry}`.",
}


# So that an answer such as -3 or -h/2 is not read as an option.
@click.command(
    "try", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)
@click.argument("name", metavar="ID")
@click.argument("typed", metavar="TEXT")
@json_option
def command(name: str, typed: str, as_json: bool) -> None:
    """Judge a typed answer as right, wrong or unsure. Records nothing."""
    with local_session() as session:
        tried = prompts.try_answer(session, name, typed)
    print_outcome(tried, _WORDS[tried.verdict].format(entry=tried.entry), as_json)

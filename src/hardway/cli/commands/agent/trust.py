import click

from hardway.agents import approvals, archive, catalog, shelf_writer
from hardway.agents.guards import review
from hardway.agents.shelves import Project
from hardway.cli.commands.agent._options import with_project
from hardway.cli.commands.agent.guard import print_guards
from hardway.cli.output import counted, json_option, print_json, say


@click.command("trust")
@click.option("--guards", "with_guards", is_flag=True, help="Also approve the guards now on it.")
@click.option("--revoke", is_flag=True, help="Withdraw trust, and approval of its guards.")
@json_option
@with_project
def command(project: Project, with_guards: bool, revoke: bool, as_json: bool) -> None:
    """Let the agent use a shelf that arrived by cloning.

    Read it first, with `hardway agent list`: the agent will be told what it says.
    """
    if revoke:
        approvals.distrust(project.shelf)
    else:
        shelf_writer.trust(project)
        archive.deliver(project, unsealed=True, wait_seconds=30)
    if with_guards and not revoke:
        review.approve(review.waiting(project))
    guards = [each for each in review.guards(project) if each.shelf == project.shelf]
    count = sum(each.scope != "global" for each in catalog.entries([project]))
    if as_json:
        print_json(
            {"trusted": not revoke, "entries": count, "guards": [x.as_json() for x in guards]}
        )
        return
    size = counted(count, "entry", "entries")
    say(f"{'No longer trusted' if revoke else 'Trusted'}: {project.shelf.base} ({size}).")
    if guards and not revoke:
        print_guards(guards)

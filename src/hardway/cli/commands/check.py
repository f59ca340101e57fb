import click

from hardway.accounts import local_session
from hardway.app.upkeep.checks import Report, check
from hardway.app.upkeep.checks.findings import Finding
from hardway.base.errors import DamagedError, HardwayError
from hardway.cli.output import json_option, print_json, say


@click.command("check")
@click.option("--repair", is_flag=True, help="Rebuild what is derived, after a backup.")
@json_option
def command(repair: bool, as_json: bool) -> None:
    """Look for damage. Exits 1 if there is any."""
    try:
        with local_session() as session:
            report = check(session, repair=repair)
    except DamagedError as error:
        report = Report([Finding("file", "Damage to the database file", [error.__cause__])], [])
    if as_json:
        print_json(report.as_json())
    else:
        _print(report)
    if any(finding.mend for finding in report.problems) and not repair:
        raise HardwayError("The store is damaged; try `hardway check --repair`.")
    if report.problems:
        raise HardwayError(
            "The store is damaged; `hardway backup --list` shows what can be restored."
        )


def _print(report: Report) -> None:
    for outcome, findings in (("Repaired", report.repaired), ("Remedy", report.problems)):
        for finding in findings:
            examples = ", ".join(map(str, finding.items[:5])) + ", …" * (len(finding.items) > 5)
            say(f"{finding.description}: {len(finding.items):,} ({examples})")
            say(f"  {outcome}: {finding.remedy}", dim=True)
    if not report.problems:
        say("No damage is left." if report.repaired else "No damage found.")

"""Each host's settings, and its hook contract as its documentation gives it."""

import json
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardway.agents.hosts import doctor, install, jsonc, settings_files
from hardway.agents.hosts.layout import EVENTS, NAMES, layout
from hardway.base.errors import HardwayError

THEIRS = {"type": "command", "command": "notify-send done"}


def contents(*tops):
    return {path: path.read_bytes() for top in tops for path in top.rglob("*") if path.is_file()}


@pytest.mark.parametrize("in_project", [False, True])
@pytest.mark.parametrize("host", NAMES)
def test_install_keeps_other_settings_and_uninstall_restores_them(
    host, in_project, project, repo, lesson
):
    root = project.root if in_project else None
    where = layout(host, root)
    group = THEIRS if host == "cursor" else {"hooks": [THEIRS]}
    theirs = {"version": 1, "hooks": {next(iter(EVENTS[host])): [group]}, "mcpServers": {"x": {}}}
    where.hooks.parent.mkdir()
    for path in (where.hooks, where.servers):
        toml = '# mine\nmodel = "m"\n\n[mcp_servers.x]\ncommand = "x"\n'
        path.write_text(toml if path.suffix == ".toml" else json.dumps(theirs, indent=4) + "\n")
    before = contents(where.hooks.parent, where.skills) | {
        where.servers: where.servers.read_bytes()
    }

    install.apply(install.plan_install([host], root))

    assert install.plan_install([host], root) == []
    assert "notify-send" in where.hooks.read_text()
    assert "{ask}" not in (where.skills / "mistakebook/SKILL.md").read_text()
    assert {finding.status for finding in doctor.examine(project, [host])} == {"ok"}
    install.apply(install.plan_uninstall([host], root))
    assert (
        contents(where.hooks.parent, where.skills) | {where.servers: where.servers.read_bytes()}
        == before
    )


def test_the_installed_command_works_with_an_empty_environment(keep, repo, task, hardway):
    keep()
    (Path.home() / ".claude").mkdir()
    assert "would create" in hardway("agent", "install", "--host", "claude", "--dry-run").stdout
    assert contents(Path.home() / ".claude") == {}
    hardway("agent", "install", "--host", "claude")
    commands = settings_files.hook_commands(json.loads(layout("claude", None).hooks.read_text()))
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": task, "cwd": str(repo)})
    done = subprocess.run(
        commands["UserPromptSubmit"], shell=True, env={}, input=event.encode(), capture_output=True
    )
    assert b"pnpm" in done.stdout


@pytest.mark.parametrize("text", ["{ mine }", "[]", '{"hooks": []}'])
def test_settings_that_cannot_be_edited_safely_are_refused(text):
    path = layout("gemini", None).hooks
    path.parent.mkdir()
    path.write_text(text)
    with pytest.raises(HardwayError, match=r"settings\.json"):
        install.plan_install(["claude", "gemini"], None)
    assert install.plan_uninstall(["gemini"], None) == []


@pytest.mark.parametrize(
    "text",
    [
        '// mine\n{\n  "theme": "a//b", // dark\n  /* "x": 1, */\n  "vim": true // last\n}\n',
        '{\n\t"mcpServers": {\n\t\t"x": {"args": [1, 2,],}, // mine\n\t},\n}\n',
        '{"theme": "dark", "hooks": {"BeforeTool": [{"hooks": []}]}}',
        "{ // nothing yet\n}\n",
    ],
)
def test_comments_and_layout_survive_install_and_uninstall(text, project):
    path = layout("gemini", None).hooks
    path.parent.mkdir()
    path.write_text(text)
    install.apply(install.plan_install(["gemini"], None))
    assert {finding.status for finding in doctor.examine(project, ["gemini"])} == {"ok"}
    install.apply(install.plan_uninstall(["gemini"], None))
    assert path.read_text() == text


VALUES = st.recursive(
    st.none() | st.integers(2, 4) | st.text('a/*,]"\\', max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=8,
)


@given(VALUES, VALUES, st.sampled_from([None, 2]))
def test_any_commented_json_can_be_rewritten_as_any_other(old, new, indent):
    text = json.dumps({"k": old}, indent=indent).replace("\n", " // note, }\n") + " /* end */"
    rewritten = jsonc.rewrite(text, {"k": new})
    assert jsonc.loads(rewritten) == {"k": new}
    assert rewritten.endswith("/* end */")


def test_doctor_names_a_missing_part_and_a_logged_fault(chat, hardway):
    install.apply(install.plan_install(["codex"], None))
    layout("codex", None).servers.unlink()
    chat().raw(b"not json")
    output = hardway("agent", "doctor", code=1).stdout
    assert "Missing the MCP server" in output
    assert "JSONDecodeError" in output


def test_gemini(keep, chat, task, block):
    keep(guards=[block, {"on": "edit", "paths": "package-lock.json"}])
    host = chat()

    def send(name, **fields):
        return host.send(name, "--host", "gemini", timestamp="2027-03-01T12:00:00Z", **fields)

    assert (
        "pnpm" in send("SessionStart", source="startup")["hookSpecificOutput"]["additionalContext"]
    )
    assert "pnpm" in send("BeforeAgent", prompt=task)["hookSpecificOutput"]["additionalContext"]
    denial = send(
        "BeforeTool", tool_name="run_shell_command", tool_input={"command": "npm install x"}
    )
    assert (set(denial), denial["decision"]) == ({"decision", "reason"}, "deny")
    write = {
        "tool_name": "write_file",
        "tool_input": {"file_path": "package-lock.json", "content": "{}"},
    }
    assert "a retry will run" in send("BeforeTool", **write)["reason"]
    assert send("BeforeTool", **write) == {}
    assert (
        send("AfterAgent", prompt=task, prompt_response="Used yarn.", stop_hook_active=False) == {}
    )
    assert (
        "Used yarn."
        in send("BeforeAgent", prompt="/ascended")["hookSpecificOutput"]["additionalContext"]
    )


def test_cursor(keep, chat, repo, block, hardway):
    keep(guards=[block])

    def send(name, **fields):
        common = {"conversation_id": "c1", "generation_id": "g1", "workspace_roots": [str(repo)]}
        return chat().raw(json.dumps(common | {"hook_event_name": name} | fields).encode())

    assert "pnpm" in send("sessionStart")["additional_context"]
    denial = send("preToolUse", tool_name="Shell", tool_input={"command": "npm install x"})
    assert (denial["permission"], "pnpm" in denial["agent_message"]) == ("deny", True)
    assert send("preToolUse", tool_name="Shell", tool_input={"command": "ls"}) == {}
    assert send("beforeSubmitPrompt", prompt="That's wrong, use pnpm") == {"continue": True}
    assert send("afterAgentResponse", text="Fixed.") == {}
    assert hardway.json("agent", "status", "--session", "c1")["case"]["latest_fix"] == "Fixed."

"""Hardway changes only what it was asked to in a file that a person has edited."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardway.agents import catalog, entry_edits, entry_file, payload, shelf_writer
from hardway.agents.archive import archive
from hardway.agents.entry import Entry

LINK = "https://docs.example.org/document/d/1aZ9kQ3xW7bN2mV8cR5tY4uP6sD0fGhJ/edit"
TOKEN = "ghp_" + "a1B2" * 9
WRITTEN = f"""---
owner: ana   # ours
keywords:
  - pnpm
  - lockfile
---
# Install packages  with pnpm

See {LINK}

## Notes of ours
Anything.

## rules:

1. Add dependencies with pnpm, as {LINK} says.
   Never with npm.
2. Clean up like this:

```sh
## Feedback is printed
rm package-lock.json

if true; then
    pnpm install
fi
```

Ask Ana when in doubt.

## Guards
- `{{"pattern": "npm i", "on": "command"}}`"""


@pytest.fixture
def file(project, repo):
    shelf_writer.trust(project)
    (repo / ".hardway/failures").mkdir(parents=True)
    path = repo / ".hardway/failures/pnpm.md"
    path.write_text(WRITTEN)
    return path


@pytest.fixture
def save(client, project, file):
    """Sends the edit form, with one piece of its text replaced."""

    def save(old="", new="", shown="written"):
        found = catalog.find(project, "pnpm")
        entry = getattr(found, shown)
        form = {"title": entry.title, "summary": entry.summary}
        form |= {
            name: "\n".join(getattr(entry, name)) for name in ("rules", "applies_when", "keywords")
        }
        form = {name: text.replace(old, new) for name, text in form.items()}
        reply = client.patch(f"/api/v1/agent/{found.listed.place}", json=form | {"id": "pnpm"})
        return reply.raise_for_status().json()

    return save


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_retiring_adds_one_line_and_bringing_back_removes_it(project, file, encoding, newline):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    file.write_bytes(saved(WRITTEN))
    assert not catalog.retire(project, "pnpm", "moved").redacted
    assert file.read_bytes() == saved(WRITTEN.replace("---\n#", "retired: moved\n---\n#"))
    catalog.restore(project, "pnpm")
    assert file.read_bytes() == saved(WRITTEN)


def test_a_file_of_one_line_gains_no_more_than_its_reason(project, file):
    file.write_text("# Use pnpm\n")
    catalog.retire(project, "pnpm")
    assert file.read_text() == "---\nretired: yes\n---\n# Use pnpm\n"
    catalog.restore(project, "pnpm")
    assert file.read_text() == "# Use pnpm\n"


@pytest.mark.parametrize(
    ("old", "new", "in_file"),
    [
        ("", "", ""),
        ("Add dependencies", "Add libraries", "Add libraries"),
        ("Never with", "Not with", "Not with"),
        ("See ", "Read ", "Read "),
        ("    pnpm install", "  pnpm install", "  pnpm install"),
        ("rm package-lock.json", "rm package-lock.json\n  ls", "rm package-lock.json\n  ls"),
        ("like this:", "like this:\nBe quick:", "like this:\n3. Be quick:"),
        ("lockfile", "lockfile\nnpm", "lockfile\n  - npm"),
        ("Ask Ana", "Ask Bo", "Ask Bo"),
    ],
)
def test_an_edit_changes_only_its_own_lines(file, save, old, new, in_file):
    assert "redacted" not in save(old, new)
    assert file.read_text() == WRITTEN.replace(old, in_file)


def test_what_was_hidden_from_a_program_is_not_lost_when_it_sends_it_back(file, save):
    assert save("Ask Ana", "Ask Bo", shown="entry")["hidden"] == ["summary", "rules"]
    assert file.read_text() == WRITTEN.replace("Ask Ana", "Ask Bo")


def test_a_new_secret_is_redacted_and_that_is_said(hardway, client, project, file, save, lesson):
    assert save("Ask Ana", f"Use {TOKEN}")["redacted"] == ["rules"]
    assert file.read_text() == WRITTEN.replace("Ask Ana", "Use [redacted]")
    place = catalog.find(project, "pnpm").listed.place
    assert "was saved as [redacted]" in client.get(f"/agent/{place}?id=pnpm").text
    assert "was redacted" in hardway("agent", "retire", "pnpm", "--reason", TOKEN).stdout
    assert archive(project, lesson | {"summary": TOKEN}).redacted == ["summary"]
    assert not any(TOKEN in path.read_text() for path in file.parent.iterdir())


def test_a_repeat_and_an_update_leave_the_rest_alone(project, file):
    entry = entry_file.read(str(file))
    same = {"title": entry.title, "summary": entry.summary, "rules": entry.rules}
    guard = {"on": "command", "pattern": "yarn", "action": "block"}
    assert archive(project, same | {"keywords": "yarn", "guards": guard}).outcome == "repeat"
    gained = WRITTEN.replace("lockfile\n", "lockfile\n  - yarn\n")
    assert file.read_text() == gained + '\n{"on": "command", "pattern": "yarn", "action": "block"}'
    result = archive(project, same | {"caseId": "pnpm", "summary": "Shorter."})
    assert (result.outcome, result.redacted) == ("updated", [])
    kept = WRITTEN[WRITTEN.index("## Notes") : WRITTEN.index("\n## Guards")]
    assert f"Shorter.\n\n{kept}".rstrip() in file.read_text()


def test_each_copy_keeps_its_own_edits(project, keep):
    entry_id, ours = keep(scopeDecision="both")
    ours.write_text(ours.read_text() + "\n## Checklist\n\n- Ours only.\n")
    catalog.retire(project, entry_id)
    [theirs] = map(entry_file.read, project.global_shelf.paths())
    assert (theirs.retired, theirs.prevention_checklist) == ("yes", ())


texts = st.lists(st.sampled_from(["a", "b", " c", "\n", "\n\n", "## d", "```", "字"]), max_size=6)
values = st.fixed_dictionaries(
    dict.fromkeys(("summary", "retired", "noteReason"), texts.map("".join))
    | dict.fromkeys(("rules", "appliesWhen", "keywords"), st.lists(texts.map("".join), max_size=3))
)


@given(values, values)
def test_a_revised_file_says_what_was_asked(old, new):
    before, after = (Entry(**payload.read_fields(x | {"title": "T"})) for x in (old, new))
    raw = entry_edits.revised(entry_file.render(before).encode(), before, after)
    found = entry_file.parse(raw.decode(), "")
    assert (found.summary, found.retired, found.note_reason, found.keywords) == (
        after.summary,
        after.retired,
        after.note_reason,
        after.keywords,
    )
    for name in ("rules", "applies_when"):
        assert " ".join(getattr(found, name)).split() == " ".join(getattr(after, name)).split()

"""Importing MistakebookSkill stores."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from hardway.agents import catalog
from hardway.base.errors import HardwayError
from hardway.exchange.agent_stores import import_stores, recognises

PAGE = """\
# Quote paths

- case_id: old-1
- keywords: shell, spaces

## {0}
A space split the path.

## {1}
- Quote every path

## {2}
Copy the file

## {3}
Done.

## {1}
Only a heading in the reply.

## {4}
(missing)
"""
ENGLISH = (
    "Mistake Summary",
    "Rules to Follow",
    "Original Prompt",
    "Original Reply",
    "Final Corrected Reply",
)
CHINESE = ("错误总结", "以后必须遵守", "原始问题", "原始回答", "最终正确回答")


def write_store(folder, headings=ENGLISH, page="PROJECT_MEMORY.md"):
    listed = [{"caseId": "old-1", "relativePath": "failures/引号.md", "hitCount": 4}]
    texts = {
        "failures/引号.md": PAGE.format(*headings),
        "failures/INDEX.md": "# Index",
        f"memory/{page}": "# Memory",
        "state/catalog.json": json.dumps(listed),
    }
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.mark.parametrize("headings", [ENGLISH, CHINESE])
@pytest.mark.parametrize("packing", ["", "zip", "gztar"])
def test_stores_are_read_whole_and_once(project, tmp_path, headings, packing):
    path = tmp_path / "old"
    write_store(path / "app/.claude/mistakebook", headings)
    write_store(path / "home/.mistakebook", headings, "GLOBAL_MEMORY.md")
    if packing:
        path = Path(shutil.make_archive(str(tmp_path / "stores"), packing, path))

    assert recognises(path)
    assert import_stores(path, dry_run=True).added == 1
    assert catalog.entries([project]) == []
    assert asdict(import_stores(path)) == {
        "redacted": [],
        "added": 1,
        "updated": 0,
        "unchanged": 0,
        "skipped": [],
    }
    assert import_stores(path).unchanged == 1

    found = catalog.find(project, "old-1")
    assert (found.listed.scope, found.listed.counts.hits) == ("both", 4)
    assert (found.entry.rules, found.entry.final_reply) == (("Quote every path",), "")
    assert found.entry.original_reply == f"Done.\n\n## {headings[1]}\nOnly a heading in the reply."


def test_a_changed_original_updates_its_copy_unless_that_was_edited(project, repo):
    page = write_store(repo / ".mistakebook") / "failures/引号.md"
    import_stores(repo)
    page.write_text(page.read_text().replace("Done.", "Copied."))
    assert import_stores(repo).updated == 1
    catalog.edit(project, "old-1", {"title": "Mine"})
    import_stores(repo)
    assert [each.row.title for each in catalog.entries()] == ["Mine"]


def test_damage_is_named_and_the_rest_is_imported(repo):
    store = write_store(repo / ".mistakebook")
    (store / "state/catalog.json").write_text("[{")
    (store / "failures/junk.md").write_text("junk")
    result = import_stores(store)
    assert (result.added, [Path(each.row).name for each in result.skipped]) == (
        1,
        ["catalog.json", "junk.md"],
    )
    (repo / "bad.zip").write_text("junk")
    assert not recognises(repo / "bad.zip")
    with pytest.raises(HardwayError, match="damaged"):
        import_stores(repo / "bad.zip")

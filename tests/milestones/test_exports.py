"""The brief and the calendar, read back by other parsers."""

from datetime import date

import vobject
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hardway.app.upkeep import undo
from hardway.exchange import backup_files
from hardway.lessons.milestones import brief, ics, queue, store, synthesis
from hardway.lessons.milestones.brief import Block
from hardway.lessons.milestones.synthesis import Claim
from hardway.storage import backups
from tests.milestones.register import (
    PASSAGE,
    act,
    add_lesson,
    add_milestone,
    rewrite_source,
)

AWKWARD = "a;b,c: C:\\New\\n 桥\r\nEND:VEVENT\rATTENDEE:x\u2028BEGIN:VALARM\x85URL:y\x07\x1b"
AS_READ = "a;b,c: C:\\New\\n 桥\nEND:VEVENT\nATTENDEE:x\nBEGIN:VALARM\nURL:y"
PROPERTIES = {"uid", "dtstamp", "sequence", "dtstart", "dtend", "transp", "summary", "description"}
MARKS = [*"\\`*_[]()<>|~$#+=:-!&;.\n a1", "1. ", "    ", "&amp;", "<b>", "---", "```", "\r"]


def written(session):
    return brief.download(session, 1).text


def test_the_brief_cites_its_passages_and_depends_on_no_clock_or_synthesis(on_day):
    add_lesson(on_day(), "Ramps **tilt**.")
    add_milestone(on_day())
    act(on_day(), status="planned", owner="Surveyor", due=date(2027, 3, 20))
    first = written(on_day())
    synthesis.record(on_day(), 1, "Sponsor", [Claim("Walk it.", "L01", "1:1")])

    assert written(on_day(400)) == first
    assert f"\nRamps tilt.\n\n> {PASSAGE}\n>\n> — Review, version 1, passage 1" in first
    rewrite_source(on_day(), 1, PASSAGE.replace("steep", "long"))
    assert "**The source now reads:** The ramp was too long" in written(on_day())
    assert "**Stale:** Passage 1:1 was reworded" in written(on_day())


@given(
    st.lists(st.sampled_from(MARKS), max_size=12).map("".join).filter(str.strip),
    st.sampled_from(["title", "heading", "paragraph", "fact", "quote"]),
)
@example("a\n===\n1) b\n+ c\n[x]: y\n![i](u) <http://a.b> &#35; a|b\n:-|-", "paragraph")
@example("# a ##", "heading")
def test_text_stays_text_in_markdown(text, shape):
    def read(words):
        tokens = MarkdownIt("js-default", {"html": True}).parse(
            brief.markdown([Block(shape, words)])
        )
        inline = [child for token in tokens for child in token.children or ()]
        return [token.type for token in tokens], inline

    structure, inline = read(text)
    assert structure == read("plain")[0]
    assert {child.type for child in inline} <= {"text", "hardbreak"}
    shown = "".join(child.content or " " for child in inline).removesuffix("—")
    assert shown.split() == text.split()


def test_the_event_is_all_day_and_no_text_adds_a_line_or_property(session):
    add_lesson(session, title="Ramps")
    add_milestone(session, AWKWARD, day=date(2027, 12, 31), description=AWKWARD + "桥" * 80)
    data = ics.download(session, 1).text.encode()

    [event] = vobject.readOne(data.decode()).components()
    assert set(event.contents) == PROPERTIES
    assert (event.dtstart.value, event.dtend.value) == (date(2027, 12, 31), date(2028, 1, 1))
    assert event.summary.value == "Lessons review: " + AS_READ.replace("\n", " ")
    assert event.description.value == f"Station\n\n{AS_READ}{'桥' * 80}\n\nL01 Ramps"
    assert data.decode().splitlines() == data.decode().split("\r\n")[:-1]
    assert max(map(len, data.split(b"\r\n"))) <= 75


def test_the_feed_keeps_uids_raises_sequences_and_drops_finished_actions(session):
    def events():
        found = vobject.readOne(ics.feed(session).text).contents.get("vevent", [])
        assert all(set(each.contents) == PROPERTIES for each in found)
        return {each.uid.value: (each.dtstart.value.day, each.sequence.value) for each in found}

    assert events() == {}
    add_lesson(session)
    add_milestone(session)
    act(session, status="planned", reason=AWKWARD, owner=AWKWARD, due=date(2027, 3, 5))
    milestone, action = before = events()
    assert before == {milestone: (10, "0"), action: (5, "0")}

    store.edit(session, 1, day=date(2027, 3, 12))
    act(session, status="planned", due=date(2027, 3, 7))
    assert events() == {milestone: (12, "1"), action: (7, "1")}
    act(session)
    assert list(events()) == [milestone]


def test_sequence_and_stamp_rise_with_every_change_of_content_and_only_then(session):
    def edition():
        event = vobject.readOne(ics.feed(session).text).vevent
        return int(event.sequence.value), event.dtstamp.value

    add_lesson(session, tags="other")
    add_milestone(session)
    seen = [edition()]
    backup = backups.back_up(session.db, "by-hand")
    for change in [
        lambda: store.edit(session, 1, title="Second"),
        lambda: undo.undo(session),
        lambda: store.edit(session, 1, title="Third"),
        lambda: queue.pin(session, 1, "L01"),
        lambda: backup_files.restore(backup),
    ]:
        change()
        seen.append(edition())
        assert edition() == seen[-1]
    sequences, stamps = zip(*seen, strict=True)
    assert sequences == (0, 1, 2, 3, 4, 5)
    assert list(stamps) == sorted(set(stamps))


def test_an_empty_feed_has_the_component_that_makes_it_valid(session):
    calendar = vobject.readOne(ics.feed(session).text)
    assert [each.name for each in calendar.components()] == ["VTIMEZONE"]
    assert calendar.vtimezone.tzid.value == "UTC"

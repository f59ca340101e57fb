"""Reads one MistakebookSkill entry file into a payload.

Its free text is not escaped and may hold headings of its own. So the known headings are looked
for in their fixed order and in the file's own language, and any other line is text.
"""

import re
from typing import Any

from hardway.base.errors import HardwayError

# Payload key, English heading, Chinese heading.
_SHARED = (
    ("scopeReasoning", "Scope Reasoning", "归档范围判断"),
    ("ascendedLog", "Ascended Mode Log", "飞升模式记录"),
    ("knowledgeSourcesReviewed", "Ascended Mode Knowledge Sources", "飞升模式检索来源"),
)
_DELTAS = (
    ("projectMemoryDelta", "Project Memory Delta", "项目记忆增量"),
    ("globalMemoryDelta", "Global Memory Delta", "全局记忆增量"),
)
_MISTAKE = (
    ("summary", "Mistake Summary", "错误总结"),
    ("whatWentWrong", "What Went Wrong", "这次到底错在哪里"),
    ("rules", "Rules to Follow", "以后必须遵守"),
    ("confirmedUnderstanding", "Confirmed Understanding", "已经纠正并吃透的点"),
    ("preventionChecklist", "Pre-flight Checklist", "下次开始前自检"),
    *_SHARED,
    ("originalPrompt", "Original Prompt", "原始问题"),
    ("originalReply", "Original Reply", "原始回答"),
    ("correctionFeedback", "User Correction Feedback", "用户纠错反馈"),
    ("followupCorrections", "Follow-up Corrections", "追纠记录"),
    ("finalReply", "Final Corrected Reply", "最终正确回答"),
    *_DELTAS,
)
_NOTE = (
    ("summary", "Note Summary", "事项总结"),
    ("noteReason", "Why Worth Recording", "为什么值得记录"),
    ("noteContent", "Key Points", "需要注意"),
    ("noteActionItems", "Suggested Actions", "建议行动"),
    ("noteContext", "Source Context", "来源上下文"),
    ("rules", "Confirmed Stable Rules", "已经确认的稳定规则"),
    ("confirmedUnderstanding", "Confirmed Understanding", "已经吃透的点"),
    *_SHARED,
    ("originalPrompt", "Original Prompt", "相关原始问题"),
    ("finalReply", "Related Reply or Solution", "相关回答或方案"),
    *_DELTAS,
)
_TEXTS = (
    "summary", "noteReason", "noteContext", "originalPrompt", "originalReply", "correctionFeedback",
    "finalReply",
)  # fmt: skip
_PROPERTIES = {
    "entry_type": "entryType",
    "archived_at": "archivedAt",
    "host": "host",
    "case_id": "caseId",
    "scope": "scopeDecision",
    "severity": "severity",
    "correction_attempt_count": "correctionAttemptCount",
    "ascended_triggered": "ascendedTriggered",
    "ascended_trigger_reason": "ascendedTriggerReason",
    "keywords": "keywords",
}
_EMPTY = ("", "n/a", "(missing)", "（缺失）", "None", "暂无")


def read_entry(text: str, is_note: bool) -> dict[str, Any]:
    text = re.sub(r"(?m)^[#-].*\xa0.*", lambda line: line[0].replace("\xa0", " "), text)
    title, *lines = text.strip().split("\n")
    headings = [(n, line[3:].strip()) for n, line in enumerate(lines) if line.startswith("## ")]
    if not title.startswith("# ") or not headings:
        raise HardwayError("It has no title line, or no sections.")
    order = _NOTE if is_note else _MISTAKE
    language = 1 if headings[0][1].isascii() else 2
    starts = _starts(headings, [(row[0], row[language]) for row in order])
    ends = [*list(starts.values())[1:], len(lines)]
    bodies = {key: lines[n + 1 : end] for (key, n), end in zip(starts.items(), ends, strict=False)}
    fields: dict[str, Any] = {"title": title[2:], "entryType": "note" if is_note else "mistake"}
    for line in [*lines[: headings[0][0]], *bodies.pop("ascendedLog", [])]:
        name, _, value = line.strip().removeprefix("- ").partition(":")
        if name in _PROPERTIES and value.strip() not in _EMPTY:
            fields[_PROPERTIES[name]] = value.split(",") if name == "keywords" else value.strip()
    for key, body in bodies.items():
        if (joined := "\n".join(body).strip()) not in _EMPTY:
            fields[key] = joined if key in _TEXTS else _items(joined)
    return fields


def _starts(headings: list[tuple[int, str]], order: list[tuple[str, str]]) -> dict[str, int]:
    """The line of each section. The last two follow free text, so they are sought from the end."""
    starts: dict[str, int] = {}
    position = -1
    for place, (key, heading) in enumerate(order):
        found = [n for n, text in headings if text == heading and n > position]
        if found:
            position = starts[key] = found[-1 if place >= len(order) - len(_DELTAS) else 0]
    return starts


def _items(text: str) -> list[str]:
    marker = r"^\d+\. " if text[0].isdigit() else r"^- "
    items = map(str.strip, re.split(marker, text, flags=re.MULTILINE))
    return [item for item in items if item not in _EMPTY]

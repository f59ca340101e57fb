"""The scales of the progress page's charts."""

import math
from collections.abc import Iterable

from hardway.study.progress.report import Progress


def shades(counts: Iterable[int]) -> list[int]:
    """The least count of each of the heatmap's shades. They double, since far days are light."""
    step = max(1, math.ceil(max(counts) / 8))
    return [0, 1, step + 1, 2 * step + 1, 4 * step + 1]


def recall_ticks(report: Progress) -> range:
    """Percentages up to 100, from low enough to hold the curve, the target and today's dot."""
    recall = report.recall
    shown = [*(each.recall for each in recall.days), recall.target] if recall else []
    if report.retention_today.share is not None:
        shown.append(report.retention_today.share)
    drop = max(20, 100 - 100 * min(shown, default=1))
    step = 5 if drop <= 20 else 10 if drop <= 50 else 25
    return range(100 - step * math.ceil(drop / step), 101, step)


def count_ticks(counts: Iterable[int]) -> range:
    """Zero and two round numbers, the last no less than any count."""
    half = max(1, math.ceil(max(counts) / 2))
    unit = 10 ** (len(str(half)) - 1)
    step = unit * math.ceil(half / unit)
    return range(0, 2 * step + 1, step)

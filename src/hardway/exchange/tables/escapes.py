"""How text is kept whole and harmless in a spreadsheet, each measure beside its reverse."""

import re

# Excel holds 32,767 UTF-16 units in a cell. The rest is room for the label of a continuation.
_CELL_UNITS = 32_700
_ALWAYS_FITS = _CELL_UNITS // len("_x0000_")

_NEEDS_GUARD = re.compile(r"'*[=+\-@＝＋－＠\s\x00-\x1f\ufeff]")
# Without a second apostrophe, which would make it a quotation such as '-' or '@home'.
_GUARDED_ELSEWHERE = re.compile(r"'[=+\-@][^']*")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_XML_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_CONTINUATION = re.compile(r"\[column ([1-9]\d{0,3}), continued\](.*)", re.DOTALL)


def could_run(text: str) -> bool:
    """Whether a spreadsheet might take the text for a formula, or a reader for guarded text."""
    return bool(_NEEDS_GUARD.match(text))


def guard(text: str) -> str:
    return f"'{text}" if could_run(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and could_run(text) else text


def unguard_cautiously(text: str) -> str:
    """For a file that another program wrote, or saved again."""
    return text[1:] if _GUARDED_ELSEWHERE.fullmatch(text) else text


def escape_xml(text: str) -> str:
    """Characters that XML forbids or alters, in Excel's `_x000D_` form."""
    return _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def unescape_xml(text: str) -> str:
    if "_x" not in text:
        return text
    units = _XML_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def spill(text: str, index: int) -> tuple[str, list[str]]:
    """What fits in a cell, and the rest as labelled cells for the end of the same row."""
    first, *rest = _pieces(text)
    return first, [f"[column {index + 1}, continued]{piece}" for piece in rest]


def rejoin(cells: list[str], width: int) -> list[str]:
    """The cells, with those that `spill` put beyond `width` back in their columns."""
    joined = cells[:width]
    for cell in cells[width:]:
        found = _CONTINUATION.fullmatch(cell)
        if found and int(found[1]) <= width:
            joined[int(found[1]) - 1] += found[2]
        else:
            joined.append(cell)
    return joined


def _pieces(text: str) -> list[str]:
    if len(text) <= _ALWAYS_FITS or len(escape_xml(text).encode("utf-16-le")) <= 2 * _CELL_UNITS:
        return [text]
    middle = len(text) // 2
    return _pieces(text[:middle]) + _pieces(text[middle:])

"""Cuts a list of values that someone typed or pasted into its items."""

from __future__ import annotations

import re

from slr_desktop.formats.reading.cells.spelling import CURRENCY, MONTHS

_MONTH = rf"(?:{'|'.join(sorted(MONTHS, key=len, reverse=True))})\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\.?"
_HALF = r"(?: ?[ap]\.?m\b\.?)"
_CLOCK = rf"\d+:\d\d(?::\d\d)?(?:\.\d+)?{_HALF}?"
_SPELLED_DATE = (
    rf"{_DAY} {_MONTH},? \d{{4}}|{_MONTH} {_DAY},? \d{{4}}|{_MONTH} \d{{4}}"
    r"|\d{4} Q[1-4](?![ -]?\d{4}(?! Q))|Q[1-4] \d{4}"
)
_DATE = rf"(?:{_SPELLED_DATE}|\d+[-/.]\d+[-/.]\d+)(?: {_CLOCK}(?: ?UTC)?)?(?![^\s,])"
_MEASURE = r"[^\s]*\d (?!(?:nan?|n/a|null)\b)(?:[^\W\d]|[%°€£$])[^\s\d,]*[23]?(?![^\s,])"
# These items hold spaces or commas of their own.
_ITEM = rf"(?i){_DATE}|{_MEASURE}|{CURRENCY} [^ ]*[^ ,]|[^ ]*[^ ,]"
_LONGEST_NUMBER = 60
_WITH_OWN_COMMAS = (
    r"[^\d,]*(?:[\d.]*,\d+(?:[eE][-+]?\d+)?|[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?"
    r"|[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d*)?)[^\d,]*"
)


def split_list(text: str) -> list[str]:
    """`6, 7, 8`, `6,7,8` and `6 7 8` are three items; `2,5` and `1,234,567` are one each."""
    if re.search(r"[\t;]", text):
        parts = re.split(r"[\t;\r\n]+", text)
        return [item for part in parts if (item := part.strip().rstrip(","))]
    return [item for line in text.splitlines() for item in _split_line(line.strip())]


def _split_line(line: str) -> list[str]:
    # Nobody lists 1 and 000, so the spaces in such a line mark thousands.
    if re.search(r"\d 0\d\d\b", line) and re.fullmatch(r"[-\d ,.]+", line):
        return re.findall(r"-?\d+(?: \d{3}\b)*(?:[.,]\d+)?", line)
    has_words = re.search(r"[^-+\d\s.,]", line) is not None
    items = re.findall(_ITEM, line) if has_words else [item.strip(",") for item in line.split(" ")]
    return [
        piece
        for item in items
        for piece in ([item] if " " in item or _is_one_number(item) else item.split(","))
        if piece
    ]


def could_be_list(item: str, decimal: str | None) -> bool:
    """`100,200,300` is one number or three, and so is `6,7` one or two among decimal points."""
    if decimal == "." and re.fullmatch(r"-?[1-9]\d*,[1-9]\d?", item):
        return True
    return re.fullmatch(r"-?[1-9]\d*(?:,[1-9]\d*){2,}(?:\.\d*)?", item) is not None


def _is_one_number(item: str) -> bool:
    if len(item) > _LONGEST_NUMBER or re.fullmatch(_WITH_OWN_COMMAS, item) is None:
        return False
    # In 1.5,2 the point is a decimal point, so the comma separates.
    whole = re.sub(r"^\D*", "", item.partition(",")[0])
    return "." not in whole or re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3})+", whole) is not None

"""Numbers as people write them."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from slr_desktop.formats.reading.cells.forms import Appearance, Characters, Form, Spelling, integers
from slr_desktop.formats.reading.cells.spelling import (
    CURRENCY,
    FOOTNOTE,
    MONTHS,
    STORED,
    is_currency,
    is_footnote_letter,
)
from slr_desktop.model.table import Floats

_WORD = r"[A-Za-z%°µμΩÅ‰℃℉€£¥₹₩₽$][A-Za-z°µμΩÅłč²³/·.^%]{0,11}[23]?"
_NUMBER = (
    rf"\s*(?P<star>\*?){STORED}?(?P<before>[-+( ]{{0,2}}(?:{CURRENCY}[-+( ]*)?)"
    r"(?P<digits>[.,]?[0-9]+(?:[.,' ][0-9]+)*\.?)(?P<exponent>[eE][+-]?[0-9]+|[dD][+-][0-9]+)?"
    r"(?P<error> ?(?:±|\+/?-) ?[0-9]*[.,]?[0-9]+(?:[eE][+-]?[0-9]+)?)?"
    r"(?: ?[x×*·] ?(?P<ten>[0-9]{2})(?:(?P<power>\^[+-]?[0-9]+)|(?P<raised>⁻?[⁰¹²³⁴-⁹]{1,2})))?"
    rf"(?P<after>[-)]? ?(?:{_WORD}(?: {_WORD})??|{CURRENCY})??\)?)(?: ?(?P<flag>{FOOTNOTE}))?\s*"
)
_ACCOUNTING_ZERO = rf"\s*(?:({CURRENCY}) *[-—]|[-—] *({CURRENCY}))\s*"
ANY_NUMBER = f"{_NUMBER}|{_ACCOUNTING_ZERO}"
_SIGNS = {"|": 1.0, "+|": 1.0, "-|": -1.0, "|-": -1.0, "(|)": -1.0}
_WITH_MARK = {
    ".": r"(?:\d*|\d{1,3}(?:(?:,\d{3})+|(?:[ ']\d{3})+)|\d\d?(?:,\d\d)+,\d{3})(?:\.\d*)?",
    ",": r"(?:\d*|\d{1,3}(?:(?:\.\d{3})+|(?:[ ']\d{3})+))(?:,\d*)?",
}
_EXACT_DIGITS = 15
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def number_spelling(text: str) -> Spelling | None:
    """A cell like 1,234 is read as a little over one, and its column may say otherwise."""
    if (match := re.fullmatch(_NUMBER, text)) is None:
        zero = re.fullmatch(_ACCOUNTING_ZERO, text)
        return Spelling(Form(Appearance.NUMBER, unit=zero[1] or zero[2]), _zeros) if zero else None
    dressing, digits = f"{match['before']}|{match['after']}", match["digits"]
    sign = _SIGNS.get(re.sub(r"[^-+()|]", "", dressing))
    unit = " ".join(re.sub(r"[-+()|]", " ", dressing).split())
    marks = [mark for mark, grammar in _WITH_MARK.items() if re.fullmatch(grammar, digits)]
    # 5 Jan is a day, 1e a broken exponent, and 2b may be two billion.
    if not sign or not marks or unit.lower().rstrip(".") in MONTHS:
        return None
    if re.fullmatch(r"[eE]\d?|b", match["after"]) or (match["ten"] and match["exponent"]):
        return None
    exponent = range(*match.span("power" if match["power"] else "exponent"))
    mark = marks[0] if len(marks) == 1 else re.sub(r"[^.,]", "", digits)
    is_bare = not unit or is_currency(unit) or is_footnote_letter(unit)
    form = Form(
        Appearance.NUMBER if is_bare else Appearance.MEASURE,
        mark="" if STORED in text else mark,
        twofold=len(marks) == 2
        and bool(mark)
        and not (exponent or match["ten"])
        and STORED not in text,
        grouped=len(marks) == 1 and ("," if mark == "." else ".") in digits,
        unit=unit,
        joined=is_footnote_letter(match["after"]),
        flagged=bool(match["flag"] or match["star"]),
        with_error=bool(match["error"]),
    )
    places = [at for at in range(*match.span("digits")) if text[at].isdigit() or text[at] == mark]
    point = next((index for index, at in enumerate(places) if text[at] == mark), None)
    read = partial(_read, places, point, exponent, sign)
    if match["ten"]:
        raised = int((match["raised"] or "0").translate(_RAISED))
        return Spelling(form, partial(_times_ten, read, range(*match.span("ten")), raised))
    return Spelling(form, read)


def _times_ten(
    read: Callable[[Characters], Floats], base: range, raised: int, cells: Characters
) -> Floats:
    """2 x 16^3 has the same shape as 2 x 10^3, and no value."""
    values = read(cells) * 10.0**raised if raised > 0 else read(cells) / 10.0**-raised
    return np.where(integers(cells, base)[0] == 10, values, np.nan)


def _read(
    places: list[int], point: int | None, exponent: range, sign: float, cells: Characters
) -> Floats:
    if not exponent and len(places) <= _EXACT_DIGITS:
        decimals = 0 if point is None else len(places) - point - 1
        digits = [place for index, place in enumerate(places) if index != point]
        # Both are whole numbers that a float holds exactly, so the quotient is rounded just once.
        quotients: Floats = integers(cells, digits)[0] / (sign * 10.0**decimals)
        return quotients
    plain = np.ascontiguousarray(cells[:, [*places, *exponent]])
    if point is not None:
        plain[:, point] = ord(".")
    if exponent:
        plain[:, len(places)] = ord("e")
    with np.errstate(over="ignore"):
        values = sign * plain.view(f"S{plain.shape[1]}")[:, 0].astype(float)
    return np.where(np.isinf(values), np.nan, values)


def _zeros(cells: Characters) -> Floats:
    return np.zeros(len(cells))

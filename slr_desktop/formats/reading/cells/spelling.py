"""The words and signs that stand around values.

Patterns are compiled on first use, since every start of the window imports this.
"""

import re
from collections.abc import Sequence

END, BREAK, STORED = "\x1f", "\x1e", "\x01"
"""Inside the reader: the end of a cell, a line break within one, and what goes before a number
that a workbook stores as such, which no decimal mark may change."""
UNCALCULATED = f"{STORED}=?"
"""Stands for a formula whose result the workbook does not hold."""

_ERRORS = r"#(?:N/A|NA|NV|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|WERT!|ZAHL!)"
MISSING = rf"n/?a|n\.a\.|nan|nat|<na>|null|none|missing|[-–—*.?_:]+|: [a-z]{{1,3}}|###+|{_ERRORS}"
RULE = r"[-=_:+ ]*(?:---|===|___)[-=_:+ ]*"
DITTO = r"""-?(?:["”“„〃″]|'')-?|ditto|do\."""
BOUND = (
    r"(?:[<>]=?|[≤≥]) ?(?:-?[0-9.,]|[lu]?lo[dq]|m?dl|rl).*"
    r"|n\.?d\.?|bdl|bl?lo[dq]|blq|bql|not detected"
)
"""A result beyond what the instrument can measure."""
NO_RESULT = (
    r"(?i)\?.*|n\.?q\.?|lo[dq]|err(?:or)?|fail(?:ed)?|over|under|lost|absent"
    r"|unknown|invalid|pending|tb[acd]|dn[fs]|(?:not?|below|above) .*"
)
FOOTNOTE = (
    r"[*†‡§#]{1,3}|\([a-zA-Z]\)|\[\w{1,2}\]|[ᵃᵇᶜᵈᵉᵖʳ]|(?i:\(?(?:prov|est|prelim|revis)[a-z]*\.?\)?)"
)
FOOTNOTE_LETTERS = r"[a-fpru]|[bdep][bdepu]|[EPR]"
"""Footnotes, unless the column's numbers have a unit."""

POINT_CURRENCIES = ("$", "£", "₹", "¥", "Rs", "Rs.", "US$", "USD", "GBP", "INR")
"""Money whose amounts are written `1,234` for a thousand and more."""
CURRENCY = (
    r"(?:(?:US|AU|CA|NZ|HK|A|C|R|S)?\$|[€£¥₹₩₽₺₪₫₱₦฿¢]|Rs\.?|kr\.?|zł|Kč"
    r"|USD|EUR|GBP|INR|JPY|CNY|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|BRL|MXN|ZAR)"
)
SCALES = frozenset({"%", "‰", "k", "K", "M", "B", "mn", "bn", "million", "billion", "lakh"})
"""Beside numbers that carry one of these, a bare number may be on another scale."""

THOUSANDS = rf"\(.*\D000\)|\(000\)|(?:{CURRENCY} ?'?|')000s?|000s"
"""A unit, although it can be read as nought."""

_UNIT = (
    r"[(\[].*[)\]]|in .+|\S{0,6}[°%‰µμΩ²³^]\S{0,6}|\w{1,4}/\w{1,4}|[kMGcdmun]?"
    r"(?:m[23]?|g|s|[lL]|V|A|W|Wh|J|N|Pa|Hz|K|mol|bar|[oO]hm)|[-1hCF]|AU|a\.u\.|mAU|OD|RFU|cps|ppm|ppb|rpm|mph|psi|dB|"
    r"(?i:(?:sec|second|min|minute|hr|hour|day|week|yr|year|deg|degree|lb|ft|in|oz|unit|count|"
    r"dollar|euro|meter|metre|pc)s?|deg ?[cf]|sq ?ft|percent|[hm]{1,2}:[ms:]+|"
    rf"[ymd]{{2,4}}[-/.][-/.ymd]+)|{CURRENCY}|{THOUSANDS}|TS|RN"
)

_MONTH_NAMES = (
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"  # juin or juillet
}

_MEAN = r"mean|average|avg|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|среднее"
SUMMARY = (
    r"(?:(?:grand|sub)[ -]?)?(?:totals?|totale|totaal|sum|summe|somme|suma|gesamt|insgesamt|Σ|∑"
    rf"|合计|合計|итого|{_MEAN}|median|slope|intercept|standardabweichung|[ée]cart[- ]type"
    r"|st(?:d|andard)?\.? ?dev(?:iation)?)(?: \([^)]*\))?[:.]?"
)
SUMMARY_WORD = r"total|gesamt|\b(?:sum|summe|all|overall|mean|average|avg)\b"
"""In a label such as “North total”, which the row's numbers must bear out."""
_LESSER_SUMMARY = r"(?i)(?:min|max|minimum|maximum|count|n|std|variance)[:.]?"
_LATER_SUMMARY = (
    r"(?i)%? ?(?:s\.?d|sem?|cv|rsd|r|r\^?[2²]|r.squared|range|mode|var|lo[dq]|kurtosis|skewness"
    r"|st(?:d|andard)\.? ?err(?:or)?|(?:\d\d ?% ?)?ci) ?(?:%|\(%\))?[:.]?"
)


def is_currency(text: str) -> bool:
    return re.fullmatch(CURRENCY, text) is not None


def is_unit(text: str) -> bool:
    return re.fullmatch(_UNIT, text) is not None


def is_footnote_letter(text: str) -> bool:
    return re.fullmatch(FOOTNOTE_LETTERS, text) is not None


def unit_key(unit: str) -> str:
    """The same for day and days, but not for m and ms."""
    return unit.rstrip(".").removesuffix("s") if len(unit) > 2 else unit


def bare_label(label: str) -> str:
    """Without the arrow of “<- mean”, and with plain spaces."""
    return " ".join(label.split()).strip("<-=>←→ ")


def is_summary(label: str) -> bool:
    return re.fullmatch(SUMMARY, bare_label(label), re.IGNORECASE) is not None


def is_mean(label: str) -> bool:
    return re.search(_MEAN, label, re.IGNORECASE) is not None


def may_be_summary(label: str) -> bool:
    """True also of labels like Max, which are names unless a Total or Mean stands beside them."""
    return is_summary(label) or re.fullmatch(_LESSER_SUMMARY, bare_label(label)) is not None


def may_follow_summary(label: str) -> bool:
    """True also of SD or R2, which name a state or a run unless they come after a Mean."""
    return may_be_summary(label) or re.fullmatch(_LATER_SUMMARY, bare_label(label)) is not None


def is_year_run(texts: Sequence[str]) -> bool:
    years = [text.strip().removeprefix(STORED) for text in texts]
    ordered = sorted(set(years))
    are_years = all(re.fullmatch(r"1[89]\d\d|2[01]\d\d", year) for year in years)
    return len(years) > 1 and are_years and years in (ordered, ordered[::-1])


def shown(text: str) -> str:
    """A cell's text, fit for a one-line message."""
    line = " ".join(text.split())
    return f"“{line if len(line) <= 40 else line[:39] + '…'}”"

"""Files of other programs that cannot be read, each refused by name and with the way out."""

import re
from pathlib import Path

from slr_desktop.model.errors import InputError

_PRISM = "a GraphPad Prism file. In Prism, export the data table as CSV."
_LOGGER = "a Logger Pro or Graphical Analysis file. In that program, export the data as CSV."
_BY_SUFFIX = {
    ".pzfx .pzf .prism": _PRISM,
    ".cmbl .gmbl .qmbl .xmbl .ambl .gambl": _LOGGER,
    ".numbers": "an Apple Numbers file. In Numbers, export it to Excel or CSV.",
    ".rds .rdata .rda": "an R data file. In R, save the table with write.csv.",
    ".sas7bdat .jmp .mtw .mpx .opj .opju .omv .jasp .mat": (
        "in another program's own format. In that program, export the data as CSV."
    ),
}
_BY_START = {
    rb"\x1f\x8b": "compressed. Unpack it first.",
    rb"PARE": "a password-protected Parquet file. Save a copy without the password.",
    rb"%PDF-|\{\\rtf": "a document. Copy its table and paste it, or save it as CSV or xlsx.",
}
_BY_MARKUP = {
    rb"<GraphPadPrismFile": _PRISM,
    rb"<DataObjectName>|<ColumnCells>": _LOGGER,
    rb"schemas-microsoft-com:office:spreadsheet": "an XML spreadsheet. Save it as xlsx.",
    rb"(?i)<(?:!doctype html|html|table)": "a web page. Copy its table and paste it.",
    rb"<\?xml|</[\w:]+>": "an XML file. In the program that made it, export the data as CSV.",
}


def refuse_foreign(path: Path, start: bytes) -> None:
    for suffixes, what in _BY_SUFFIX.items():
        if path.suffix.lower() in suffixes.split():
            raise InputError(f"The file is {what}")
    for pattern, what in _BY_START.items():
        if re.match(pattern, start):
            raise InputError(f"The file is {what}")


def refuse_markup(start: bytes) -> None:
    if re.match(rb"\s*<[?!A-Za-z]", start):
        for pattern, what in _BY_MARKUP.items():
            if re.search(pattern, start):
                raise InputError(f"That is {what}")

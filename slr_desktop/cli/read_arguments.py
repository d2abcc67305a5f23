"""The reader's options as arguments, and its choices in the same words."""

import shlex
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields, replace
from typing import Any

from slr_desktop.model.read_options import (
    ALL_TABLES,
    ALLOWED,
    BLANKS,
    NO_HEADER,
    WIDE_BLANKS,
    ColumnOptions,
    ReadOptions,
    given,
)
from slr_desktop.model.source import Note
from slr_desktop.model.table import Kind

_WORDS: dict[str, dict[str, Any]] = {
    "header_row": {"none": NO_HEADER},
    "table": {"all": ALL_TABLES},
    "row_names": {"yes": True, "no": False},
    "decimal": {"point": ".", "comma": ","},
    "separator": {
        "comma": ",",
        "semicolon": ";",
        "tab": "\t",
        "pipe": "|",
        "space": BLANKS,
        "spaces": WIDE_BLANKS,
        "\\t": "\t",
    },
}
"""By option, the values that have a word of their own."""
_RULES: dict[str, tuple[str, Any]] = {
    **{kind.value: ("kind", kind) for kind in Kind},
    **{word: ("decimal", mark) for word, mark in _WORDS["decimal"].items()},
    **{way: (name, way) for name in ("date_order", "times", "clock") for way in ALLOWED[name]},
    **{f"{way}-codes": ("codes", way) for way in ALLOWED["codes"]},
}
"""What `--read` can say of a column."""
_SWITCHES = ("totals", "hidden_rows", "codes")
"""Each has a --keep and a --skip argument."""


def add_read_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading the file", "Each of these is worked out from the file unless you give it."
    )

    def add(
        name: str, about: str, metavar: str | None = None, parse: Any = str, **more: Any
    ) -> None:
        words = _WORDS.get(name, {})

        def value(text: str) -> Any:
            try:
                return words[text.lower()] if text.lower() in words else parse(text)
            except ValueError:
                raise ArgumentTypeError(f"give {metavar}, not {text!r}") from None

        group.add_argument(
            _flag(name),
            dest=name,
            type=value,
            metavar=metavar,
            choices=ALLOWED.get(name),
            help=about,
            **more,
        )

    repeated: dict[str, Any] = {"action": "append", "default": []}
    add("sheet", "the workbook's sheet, by name or by number from 1", "NAME")
    add("table", "one of several tables, or all of them as one", "N|all", int)
    add("header_row", "the line with the column names", "N|none", int)
    add("first_row", "the first line of data", "N", int)
    add("last_row", "the last line of data", "N", int)
    add("keep_rows", "a line to read as data; may be repeated", "N", int, **repeated)
    add("skip_rows", "a line to leave out; may be repeated", "N", int, **repeated)
    add("row_names", "whether a header that is one name short lacks the first", "yes|no", _refuse)
    add("series", "whether each variable is a column or a row")
    add("separator", "comma, semicolon, tab, pipe, space, spaces or any one character", "SEP")
    add("decimal", "the decimal mark", "point|comma")
    add("date_order", "the order of day, month and year")
    add("times", "whether 1:30 is in hours or in minutes")
    add("clock", "whether 0:01 after 23:59, or week 1 after 52, is counted on")
    add("encoding", "the text encoding, such as cp1251", "NAME")
    add(
        "missing",
        "a code for a missing value, such as --missing=77; may be repeated",
        "CODE",
        **repeated,
    )
    rules = ", ".join([*_RULES, "missing:CODE"])
    add(
        "columns",
        f"how to read one column: {rules}; may be repeated",
        "COL=RULE",
        _column,
        **repeated,
    )
    what = "rows that are or may be totals", "a sheet's hidden rows", "numbers like -999"
    for name, about in zip(_SWITCHES, what, strict=True):
        either = group.add_mutually_exclusive_group()
        for way, verb in (("keep", "use"), ("skip", "leave out")):
            flag = f"--{way}-{name.replace('_', '-')}"
            either.add_argument(
                flag, dest=name, action="store_const", const=way, help=f"{verb} {about}"
            )
    group.add_argument("--plan", action="store_true", help="print how the file is read, and stop")


def _flag(name: str) -> str:
    return "--read" if name == "columns" else f"--{name.replace('_', '-').replace('-rows', '-row')}"


def _refuse(text: str) -> None:
    raise ValueError(text)


def _column(text: str) -> ColumnOptions:
    name, _, rule = text.rpartition("=")
    if name and rule.startswith("missing:"):
        return ColumnOptions(name, missing=(rule.removeprefix("missing:"),))
    if not name or rule not in _RULES:
        raise ArgumentTypeError(f"give a column, = and one of {', '.join(_RULES)}; not {text!r}")
    return ColumnOptions(name, **dict([_RULES[rule]]))


def read_options(namespace: Namespace) -> ReadOptions:
    values: dict[str, Any] = {}
    for name in (each.name for each in fields(ReadOptions)):
        value = getattr(namespace, name)
        values[name] = tuple(value) if isinstance(value, list) else value
    options = ReadOptions(**values)
    return replace(options, columns=()).changed_by(ReadOptions(columns=options.columns))


def with_flags(question: Note) -> str:
    ways = " or ".join(
        f"{' '.join(_arguments(each.change))} ({each.label[0].lower()}{each.label[1:]})"
        for each in question.choices
    )
    return f"{question.text} Add {ways}." if ways else question.text


def _arguments(change: ReadOptions) -> list[str]:
    words = []
    for name, value in given(replace(change, columns=())).items():
        if isinstance(value, tuple):
            words += [word for each in value for word in (_flag(name), str(each))]
            continue
        named = next((word for word, each in _WORDS.get(name, {}).items() if each == value), value)
        is_switch = name in _SWITCHES
        words += [f"--{value}-{name.replace('_', '-')}"] if is_switch else [_flag(name), str(named)]
    for column in change.columns:
        rules = (rule for rule, (name, value) in _RULES.items() if getattr(column, name) == value)
        words += [word for rule in rules for word in ("--read", f"{column.name}={rule}")]
    # Double quotes work in every shell.
    return [word if shlex.quote(word) == word else f'"{word}"' for word in words]

"""Between a formula as it is typed, the `Formula` that is kept, and the tree that is walked."""

from __future__ import annotations

import ast
import difflib
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from slr_desktop.model.errors import InputError
from slr_desktop.model.formulas.functions import DATE_FUNCTIONS, FUNCTIONS, REDUCTIONS
from slr_desktop.model.preparation import PLAIN_NAME, RESERVED_WORDS, Formula, written_name

MOST_CHARACTERS = 4000
MOST_TOKENS = 300
FUNCTION_NAMES = (*FUNCTIONS, *DATE_FUNCTIONS, *REDUCTIONS)
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<name>{PLAIN_NAME})"""
    r"""|(?P<text>["“”][^"“”]*["“”])|(?P<sign><=|>=|<>|!=|==|\*\*|[-+*/^=<>(),−×·÷≤≥≠²³])"""
)
_SIGNS = {
    **{"^": "**", "=": "==", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="},
    **{"−": "-", "×": "*", "·": "*", "÷": "/", "²": "**2", "³": "**3"},
}
_ENDS_VALUE = re.compile(r"c\d+|t\d+|[\d.].*|\)|\*\*\d|pi")
_BEGINS_VALUE = re.compile(r"(?!and$|or$)[\w.(].*")


class FormulaError(InputError):
    """`place` is the part of the typed text that is at fault."""

    def __init__(self, message: str, place: range) -> None:
        super().__init__(message)
        self.place = place


class _Token(NamedTuple):
    python: str
    place: range
    column: int | None = None
    text: str = ""


class Tree(NamedTuple):
    """In it, c3 is the column at 3, and t0 the first quoted text."""

    root: ast.expr
    texts: list[str]
    tokens: list[_Token]

    def place_of(self, start: int, end: int) -> range:
        """From places in the tree's source to those in the typed text."""
        starts = [0, *accumulate(len(each.python) + 1 for each in self.tokens)][:-1]
        first, last = (self.tokens[max(bisect_right(starts, at) - 1, 0)] for at in (start, end - 1))
        return range(first.place.start, max(last.place.stop, first.place.stop))

    def error(self, message: str, node: ast.expr) -> FormulaError:
        return FormulaError(message, self.place_of(node.col_offset, node.end_col_offset or 0))


def parse(text: str, names: Sequence[str], column: int) -> tuple[Formula, Tree]:
    """A leading = is allowed."""
    first = len(text) - len(text.lstrip().removeprefix("=").lstrip())
    tokens = list(_tokens(text, first, names))
    named = [each for each in tokens if each.column is not None]
    edges = [
        first,
        *(at for each in named for at in (each.place.start, each.place.stop)),
        len(text.rstrip()),
    ]
    pieces = tuple(text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True))
    sources = tuple(each.column for each in named if each.column is not None)
    return Formula(column, pieces, sources), _tree(tokens, len(text))


def tree_of(formula: Formula) -> Tree:
    """By places and not by names, which two columns of a hand-made table might share."""
    tokens: list[_Token] = []
    for piece, source in zip(formula.pieces, [*formula.sources, None], strict=True):
        tokens += _tokens(piece, 0, ())
        tokens += [] if source is None else [_Token(f"c{source}", range(0), source)]
    return _tree(tokens, 0)


def _tokens(text: str, at: int, names: Sequence[str]) -> Iterator[_Token]:
    if len(text) > MOST_CHARACTERS:
        message = f"A formula can have {MOST_CHARACTERS:,} characters, and this has {len(text):,}."
        raise FormulaError(message, range(MOST_CHARACTERS, len(text)))
    while (at := len(text) - len(text[at:].lstrip())) < len(text):
        token = _bracketed(text, at, names) if text[at] == "[" else _plain(text, at, names)
        yield token
        at = token.place.stop


def _bracketed(text: str, at: int, names: Sequence[str]) -> _Token:
    """A name may hold brackets itself, so the longest one that fits is taken."""
    ends = [place for place in range(at, len(text)) if text[place] == "]"][:4]
    if not ends:
        raise FormulaError("This [ is never closed.", range(at, at + 1))
    for end in reversed(ends):
        if (column := _column_called(text[at + 1 : end], names)) is not None:
            return _Token(f"c{column}", range(at, end + 1), column)
    raise _unknown(text[at + 1 : ends[0]], range(at, ends[0] + 1), names)


def _plain(text: str, at: int, names: Sequence[str]) -> _Token:
    if (found := _TOKEN.match(text, at)) is None:
        message = (
            "This quote is never closed."
            if text[at] in '"“”'
            else f"A formula cannot hold “{text[at]}”."
        )
        raise FormulaError(message, range(at, at + 1))
    word, place = found[0], range(*found.span())
    if found["number"]:
        return _Token(repr(min(float(word), 1e308)), place)
    if found["sign"]:
        return _Token(_SIGNS.get(word, word), place)
    if found["text"]:
        return _Token("t", place, text=word[1:-1])
    lower, is_called = word.casefold(), text[found.end() :].lstrip().startswith("(")
    if (is_called and lower in FUNCTION_NAMES) or lower in RESERVED_WORDS:
        return _Token(lower, place)
    longer = (name for name in names if len(name) > len(word) and text.startswith(name, at))
    if whole := next(longer, ""):
        message = f"A name with spaces or signs goes in brackets: [{whole}]."
        if _column_called(word, names) is None or is_called:
            raise FormulaError(message, range(at, at + len(whole)))
    if (column := _column_called(word, names)) is not None:
        return _Token(f"c{column}", place, column)
    if is_called:
        raise FormulaError(
            f"There is no function “{word}”. There are {', '.join(FUNCTION_NAMES)}.", place
        )
    raise _unknown(word, place, names)


def _column_called(name: str, names: Sequence[str]) -> int | None:
    if name in names:
        return names.index(name)
    wanted = name.strip().casefold()
    alike = [index for index, each in enumerate(names) if each.casefold() == wanted]
    if not alike:  # T will do for T (K), if it can mean no other.
        bare = {index: re.sub(r"\s*[(\[].*[)\]]$", "", each) for index, each in enumerate(names)}
        alike = [index for index, each in bare.items() if each == name]
        alike = alike or [index for index, each in bare.items() if each.casefold() == wanted]
        return alike[0] if len(alike) == 1 else None
    return alike[0]


def _unknown(name: str, place: range, names: Sequence[str]) -> FormulaError:
    starting = [each for each in names if each.casefold().startswith(name.casefold())]
    alike = starting or difflib.get_close_matches(name[:80], names[:2000], 1)
    hint = f"Is it {written_name(alike[0])}?" if alike else "Text goes in double quotes."
    return FormulaError(f"There is no column “{name}”. {hint}", place)


def _tree(tokens: list[_Token], length: int) -> Tree:
    if not tokens:
        raise FormulaError("Type a formula, such as 1/x.", range(length))
    if len(tokens) > MOST_TOKENS:
        message = f"A formula can have {MOST_TOKENS} names, numbers and signs. Use two columns."
        raise FormulaError(message, range(tokens[MOST_TOKENS].place.start, length))
    texts = [each.text for each in tokens if each.python == "t"]
    numbers = iter(range(len(texts)))
    tokens = [
        each._replace(python=f"t{next(numbers)}") if each.python == "t" else each for each in tokens
    ]
    _check_order(tokens)
    try:
        return Tree(
            ast.parse(" ".join(each.python for each in tokens), mode="eval").body, texts, tokens
        )
    except SyntaxError as error:
        at = (error.offset or 10**6) - 1
        place = Tree(ast.Constant(0), texts, tokens).place_of(at, at + 1)
        raise FormulaError("Something is missing or out of place here.", place) from None


def _check_order(tokens: list[_Token]) -> None:
    """The usual slips, which Python's parser would name in its own terms."""
    opened: list[_Token] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        if (
            before
            and _ENDS_VALUE.fullmatch(before.python)
            and _BEGINS_VALUE.fullmatch(token.python)
        ):
            raise FormulaError("A sign is missing before this. To multiply, write *.", token.place)
        if token.python == "(":
            opened.append(token)
        elif token.python == ")":
            if not opened:
                raise FormulaError("This ) closes nothing.", token.place)
            opened.pop()
    if opened:
        raise FormulaError("This ( is never closed.", opened[-1].place)

"""Whether the commas and spaces in a question part its numbers or group their digits."""

import re

import numpy as np

from slr_desktop.formats.reading.cells.lists import could_be_list, split_list
from slr_desktop.formats.reading.cells.spelling import shown
from slr_desktop.formats.reading.typed.amounts import amount_of
from slr_desktop.formats.reading.typed.sizes import FAR_LIKELIER, LIKELIER, Sizes
from slr_desktop.model.errors import InputError
from slr_desktop.model.table import Column

_SPACED = r"(?<![\w.,])[1-9]\d{0,2}(?: \d{3}){1,4}\b(?! \d{3}\b)"


def number_items(text: str, like: Column, sizes: Sizes) -> list[str]:
    text = re.sub(r"(\d [A-Za-z%]+,)(?=\S)", r"\1 ", text)
    items = split_list(_without_grouping_spaces(text, sizes))
    if "000" in items and ",000" in text:
        raise InputError("Commas here part both thousands and values. Put a space between values.")
    if len(items) != 1:
        return items
    item, decimal = items[0], like.style.decimal
    if re.fullmatch(r"[1-9]\d{0,2}(?:,[1-9]\d{1,2}){1,5}", item):
        if _is_list(item, like, sizes):
            return item.split(",")
        whole, parts = int(item.replace(",", "")), map(int, item.split(","))
        if item.count(",") > 1 and sizes.favour(whole, *parts, by=LIKELIER):
            return items
    # Among years, 2025,2030 is two of them.
    if re.fullmatch(r"[1-9]\d{3,},[1-9]\d{3,}", item) and decimal != ",":
        pair = list(map(int, item.split(",")))
        if sizes.miss(*pair) <= 2:
            return item.split(",")
    if could_be_list(amount_of(item, like).number, decimal):
        number = item.replace(",", "." if item.count(",") == 1 else "")
        raise InputError(
            f"{shown(item)} could be one number or a list. "
            f"Write {number} or {item.replace(',', ', ')}."
        )
    return items


def _without_grouping_spaces(text: str, sizes: Sizes) -> str:
    """12 500 is two values, unless the column is far nearer to one."""
    has_noughts = re.search(r"\d 0\d\d\b", text)
    if has_noughts and re.fullmatch(r"[-\d\s,.]+", text):
        return text

    def joined(found: re.Match[str]) -> str:
        whole, parts = found[0].replace(" ", ""), map(int, found[0].split())
        is_one = " 0" in found[0] or sizes.favour(int(whole), *parts, by=FAR_LIKELIER)
        return whole if is_one else found[0]

    return re.sub(_SPACED, joined, text)


def _is_list(item: str, like: Column, sizes: Sizes) -> bool:
    parts = [int(part) for part in item.split(",")]
    if len(parts) == 2 and like.style.decimal == ",":
        return False
    if len(parts) == 2 and parts[1] < 100:
        # 15,20 rises as a list does. 12,50 and 72,55 look like decimals, as any does among such.
        could_be_decimal = not like.style.decimal and (np.abs(like.values[:1000]) % 1 > 0).any()
        is_rising = 10 <= parts[0] < parts[1] <= 2 * parts[0]
        return is_rising and not could_be_decimal and sizes.miss(*parts) <= LIKELIER
    miss = sizes.miss(*parts)
    return miss <= 2 and FAR_LIKELIER * miss <= sizes.miss(int(item.replace(",", "")))

"""Finds the column that a person means by a name or a number."""

from collections.abc import Iterable, Sequence

from slr_desktop.model.errors import InputError

_MOST_LISTED = 40


def listing(names: Sequence[str], indices: Iterable[int]) -> str:
    listed = [f"{index + 1} “{names[index]}”" for index in indices]
    if (more := len(listed) - _MOST_LISTED) > 0:
        listed[_MOST_LISTED:] = [f"and {more:,} more"]
    return ", ".join(listed)


def with_brackets(names: Sequence[str], name: str) -> list[int]:
    """The columns called `name` but for a unit or a copy's number in brackets."""
    start = f"{name} ("
    found = [
        index
        for index, each in enumerate(names)
        if each.casefold().startswith(start.casefold()) and each.endswith(")")
    ]
    return [index for index in found if names[index].startswith(start)] or found


def find_name(names: Sequence[str], wanted: str) -> int:
    """By name, whatever its case and outer spaces, with or without its unit, or by number."""
    wanted, names = wanted.strip(), [name.strip() for name in names]
    if wanted in names:
        return names.index(wanted)
    alike = [index for index, name in enumerate(names) if name.casefold() == wanted.casefold()]
    alike = alike or with_brackets(names, wanted)
    if len(alike) > 1:
        raise InputError(
            f"More than one column is called “{wanted}”: {listing(names, alike)}. Give its number."
        )
    if alike:
        return alike[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    everything = listing(names, range(len(names)))
    raise InputError(f"There is no column “{wanted}”. The columns are {everything}.")

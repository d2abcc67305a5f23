"""One statistic, with all that any output needs to show it."""

from typing import NamedTuple

from slr_desktop.model.numbers import number, share


class Quantity(NamedTuple):
    key: str
    """Its name in JSON."""
    label: str
    value: float | None
    short_label: str = ""
    """For the window's narrow panel."""
    is_share: bool = False
    """It is shown as 1 only if it is 1."""
    shown: bool = True
    """False where it only repeats another. JSON has it all the same."""

    @property
    def text(self) -> str:
        if isinstance(self.value, int):
            return f"{self.value:,}"
        return (
            share(self.value, padded=True) if self.is_share else number(self.value, 4, padded=True)
        )

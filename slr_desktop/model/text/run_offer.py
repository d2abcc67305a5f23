"""Says that a table looks like a calibration run."""

from __future__ import annotations

from slr_desktop.model.lab.recognising import could_be_run, role_counts, suggested_run
from slr_desktop.model.numbers import counted, listed
from slr_desktop.model.points import Points
from slr_desktop.model.run_options import RowRole


def run_offer(points: Points, *, only_if_misfitted: bool = False) -> str:
    """Empty if it does not, or if the table has its purpose already."""
    if points.settings.run or points.settings.agreement or not could_be_run(points):
        return ""
    run, names = suggested_run(points), points.of_rows().table.names
    counts = role_counts(points, run)
    if run.type_column is None:
        if only_if_misfitted:
            return ""
        count, x = counts[RowRole.UNKNOWN], names[points.settings.x]
        rows = f"{counted(count, 'row')} {'has' if count == 1 else 'have'}"
        return f"{rows} a reading and no {x}. The line can find it." if count else ""
    others = (RowRole.BLANK, RowRole.CONTROL, RowRole.UNKNOWN)
    kinds = [counted(counts[role], role) for role in others if counts[role]]
    if not kinds:
        return ""
    return (
        f"This looks like a calibration run: “{names[run.type_column]}” marks "
        f"{listed(kinds, len(kinds))}, and only the standards should be fitted."
    )

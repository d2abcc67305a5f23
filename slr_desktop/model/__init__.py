"""The table, its edits, the fit and its text. No Qt, no files.

The names below are the Python interface; docs/python.md describes them.
"""

from typing import TYPE_CHECKING

from slr_desktop.model.arrays import document_of, fit_line
from slr_desktop.model.errors import FitError, InputError
from slr_desktop.model.lines.least_squares import Anova, Fit
from slr_desktop.model.lines.line import Coefficient, Line
from slr_desktop.model.prediction import Prediction, Predictions
from slr_desktop.model.text.equation import equation_text

if TYPE_CHECKING:
    from slr_desktop.model.analysis import Analysis, analyse
else:

    def __getattr__(name):
        """The diagnostics load on first use, since every start of the app imports this package."""
        if name not in ("Analysis", "analyse"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from slr_desktop.model import analysis

        return getattr(analysis, name)


__all__ = [
    "Analysis",
    "Anova",
    "Coefficient",
    "Fit",
    "FitError",
    "InputError",
    "Line",
    "Prediction",
    "Predictions",
    "analyse",
    "document_of",
    "equation_text",
    "fit_line",
]

"""Formulas that predict from the cells of the Fit sheet."""

from dataclasses import dataclass

from slr_desktop.formats.exports.equations import from_cell, to_cell
from slr_desktop.model.inference.corrected import Memory
from slr_desktop.model.lines.line import Line
from slr_desktop.model.settings import Weighting


@dataclass(frozen=True)
class Formulas:
    fit: Line
    cells: dict[str, str]
    """The address of each quantity that this fit has."""

    def heights(self, x: str, *, corrected: bool = False) -> list[str | None]:
        """For the x in a cell: y, and the limits for the line and for a new point."""
        cells, line, along = self.cells, self._line(x), self._along(x)
        y = self._in_cell(line)
        if "t" not in cells:
            return [y, None, None, None, None]
        t, own = cells["t"], self._new_variance(x, line)
        variance = self._textbook_variance(along)
        new = own and f"{own}+{variance}"
        if corrected and self.fit.textbook is not self.fit:
            t, variance = cells["corrected_t"], self._corrected_variance(along)
            size = f"{cells['level']}+{cells['rise']}*({along}-{cells['centre']})"
            own = own and f"MAX({size},{cells['floor']})^(2*{cells['power']})*{own}"
            if "memory_last" in cells:
                new = f"MAX({new},{own}+{self._variance_in_series(along)})"
            else:
                new = own and f"{own}+{variance}"
        scale = cells.get("stated") or cells["residual_se"]
        limits = [
            self._in_cell(f"{line}{sign}{t}*{scale}*SQRT({spread})") if spread else None
            for spread in (variance, new)
            for sign in "-+"
        ]
        return [y, *limits]

    def _away(self, along: str) -> str:
        return f"({along}-{self.cells['mean']})" if "mean" in self.cells else along

    def _textbook_variance(self, along: str) -> str:
        of_height = f"1/{self.cells['weight']}+" if "weight" in self.cells else ""
        return f"{of_height}{self._away(along)}^2/{self.cells['sxx']}"

    def _corrected_variance(self, along: str) -> str:
        cells, away = self.cells, self._away(along)
        tilt = f"(2*{cells['covariance']}+{cells['slope_variance']}*{away})"
        return f"{cells['height_variance']}+{away}*{tilt}"

    def _variance_in_series(self, along: str) -> str:
        """The line's part of `CorrectedFit.new_variance`."""
        first, last, step, with_height, with_slope, correlation = (
            self.cells[f"memory_{name}"] for name in (*Memory._fields, "correlation")
        )
        far = f"IF(AND({along}>={first},{along}<={last}),{last},{along})"
        felt = f"{correlation}^(MAX({far}-{last},{first}-{far})/{step})"
        shared = f"({with_height}+{with_slope}*ABS({self._away(far)}))"
        return f"{self._corrected_variance(far)}-2*{felt}*{shared}"

    def extrapolated(self, x: str) -> str:
        return f'IF(OR({x}<{self.cells["low"]},{x}>{self.cells["high"]}),"yes","no")'

    def _along(self, x: str) -> str:
        value = from_cell(self.fit.x, x, self.cells.get("x_origin", ""))
        return f"LN({value})" if self.fit.x.logged else value

    def _line(self, x: str) -> str:
        cells = self.cells
        if "start" in cells:
            return f"{cells['height']}+{cells['slope']}*({self._along(x)}-{cells['start']})"
        rise = f"{cells['slope']}*{self._along(x)}"
        return f"{cells['intercept']}+{rise}" if "intercept" in cells else rise

    def _in_cell(self, height: str) -> str:
        y = self.fit.y
        return to_cell(y, f"EXP({height})" if y.logged else height, self.cells.get("y_origin", ""))

    def _new_variance(self, x: str, line: str) -> str:
        """One over a new point's weight; empty if that is not known."""
        cells, value = self.cells, from_cell(self.fit.x, x, "")
        if "new_weight" in cells:
            return f"1/{cells['new_weight']}"
        if "new_sd" in cells:
            sd = f"{cells['new_sd']}/EXP({line})" if self.fit.y.logged else cells["new_sd"]
            return f"({sd})^2"
        return {
            Weighting.NONE: "1",
            Weighting.INVERSE_X: f"IF({x}>0,{value},NA())",
            Weighting.INVERSE_X_SQUARED: f"IF({x}<>0,{value}^2,NA())",
        }.get(self.fit.settings.weighting, "")

"""What is being exported, and the statement that goes with it in every format."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from slr_desktop.model.checks.checks import Checks
from slr_desktop.model.checks.of_lines import advised_checks
from slr_desktop.model.document import Document
from slr_desktop.model.errors import FitError, InputError, Progress, no_progress
from slr_desktop.model.fingerprint import fingerprint
from slr_desktop.model.lines.line import Line
from slr_desktop.model.numbers import counted, exact
from slr_desktop.model.points import Points, blocks
from slr_desktop.model.prediction import Predictions
from slr_desktop.model.result import Result
from slr_desktop.model.settings import Weighting
from slr_desktop.model.snapshot import OutOfDateError
from slr_desktop.model.table import Floats, Table
from slr_desktop.model.text.calibration_tables import is_calibration
from slr_desktop.model.text.cautions import cautions
from slr_desktop.model.text.preparing import formulas_used
from slr_desktop.model.text.reach_sections import total_text
from slr_desktop.model.text.section import Section, distinct
from slr_desktop.model.text.sections import line_section
from slr_desktop.model.text.typeset import printable
from slr_desktop.model.text.wording import model_text, row_counts, row_notes, unusable_rows

if TYPE_CHECKING:
    from slr_desktop.model.inference.simulation import Simulation

ROWS_NAMED_IN_FILES = 200


@dataclass(frozen=True, eq=False)
class ExportedFit:
    points: Points
    result: Result
    fit: Line
    """With the textbook's intervals."""
    source: str = ""
    """What the data are called."""

    @classmethod
    def of(cls, document: Document, source: str = "") -> ExportedFit:
        result = document.result if document.result.pending else document.checked_result()
        points = document.points.view()
        if result.fit is None or result.pending:
            raise FitError(f"{result.refusal} {unusable_rows(points, result)}".strip())
        return cls(points, result, result.fit, source)

    @property
    def line(self) -> Line:
        """With the corrected intervals, if there are any."""
        return self.result.corrected or self.fit

    @cached_property
    def section(self) -> Section:
        return line_section(self.line, self.result)

    @property
    def remarks(self) -> list[str]:
        """What was left out of the file, or of a list of samples, and how it was read."""
        asked, remarks = self.result.questions, [note.text for note in self.result.settings.notes]
        if asked.samples and asked.typed_samples.problem:
            remarks.insert(0, f"Samples: {asked.typed_samples.problem}")
        if self._is_traced and self._is_edited:
            remarks.insert(0, "The table was edited after the file was read.")
        return remarks

    @cached_property
    def origin(self) -> str:
        """What the data are called, and for a calibration the file's checksum."""
        if not ((source := self.result.settings.source) and source.name):
            return self.source
        file = f"{source.name} (SHA-256 {source.checksum})" if self._is_traced else source.name
        return one_line(file if self.source in ("", source.name) else f"{self.source}, from {file}")

    @property
    def _is_traced(self) -> bool:
        source = self.result.settings.source
        return bool(source and source.checksum and is_calibration(self.result))

    @cached_property
    def _is_edited(self) -> bool:
        """Exclusions and their reasons do not count, since those are listed."""
        table, settings = self.points.of_rows().table, self.result.settings
        reasons = settings.run and settings.run.reason_column
        columns = [
            replace(each, left_out={})
            for index, each in enumerate(table.columns)
            if index != reasons or (settings.source and settings.source.name_of(index))
        ]
        unexcluded = Table(columns, np.zeros(len(table), bool), table.drawn)
        return (
            settings.source is not None and fingerprint(unexcluded) != settings.source.fingerprint
        )

    @property
    def heading(self) -> str:
        return one_line(f"{self.fit.y.name} against {self.fit.x.name}")

    @property
    def method(self) -> str:
        given = (
            f", taking the {name} of a new reading as {exact(value)}"
            for name, value in (("weight", self.new_weight), ("SD", self.new_sd))
            if value is not None and not self.fit.allows_for_x_errors
        )
        return self.with_rows(model_text(self.points, self.fit) + "".join(given))

    def with_rows(self, line: str) -> str:
        """These words on a line, followed by the rows and the formulas behind it."""
        formulas = "; ".join(
            f"{name} = {text}" for name, text in formulas_used(self.points).items()
        )
        computed = f" Computed: {formulas}." if formulas else ""
        return one_line(f"{line}; {row_counts(self.result)}.{computed}")

    @property
    def new_weight(self) -> float | None:
        return self.result.questions.new_weight

    @property
    def new_sd(self) -> float | None:
        """None unless the intervals rest on it."""
        counts = self.new_weight is None and self.fit.settings.weighting is Weighting.SD
        return self.result.questions.new_sd if counts else None

    @property
    def line_notes(self) -> list[str]:
        """Those on the coefficients that the statement does not hold."""
        notes = map(one_line, distinct([*self.section.notes, self.fit.no_reading_intervals]))
        return [note for note in notes if note not in self.cautions]

    @property
    def answer_notes(self) -> list[str]:
        """With the forecasts' total, whose interval no sum of their own would give."""
        return distinct([*self.line_notes, total_text(self.result)])

    @cached_property
    def cautions(self) -> list[str]:
        return list(map(one_line, cautions(self.result)))

    def simulation(self, progress: Progress = no_progress) -> Simulation | None:
        """Raises `InputError` if this line cannot be simulated as asked."""
        asked = self.result.questions
        if asked.experiment is None or not asked.experiment.repeats:
            return None
        from slr_desktop.model.inference.simulation import simulate

        if not self._simulated:
            found = simulate(self.points, self.fit, asked.experiment, asked.hypothesis, progress)
            self._simulated.append(found)
        return self._simulated[0]

    @cached_property
    def _simulated(self) -> list[Simulation]:
        """Once made, it serves every export."""
        return []

    def lesson_sections(
        self, progress: Progress = no_progress, *, for_report: bool = False
    ) -> list[Section]:
        asked, sections = self.result.questions, list[Section]()
        if not (asked.hypothesis or asked.correlation or asked.experiment):
            return []
        from slr_desktop.model.inference.correlation import correlation
        from slr_desktop.model.text import lesson_sections as words

        def holds(part: str) -> bool:
            return not for_report or self.result.settings.report.holds(part)

        if asked.hypothesis and holds("test"):
            sections.append(words.slope_test_section(self.result, self.line, asked.hypothesis))
        if asked.correlation and holds("correlation"):
            found = correlation(self.points, self.fit, progress)
            sections.append(words.correlation_section(self.result, self.fit, found))
        try:
            if holds("simulation") and (simulated := self.simulation(progress)):
                sections.append(words.simulation_section(self.result, simulated))
        except OutOfDateError:
            raise
        except InputError as error:
            sections.append(Section("Simulation", None, [], explanation=str(error)))
        return sections

    def advised_checks(self) -> Checks:
        """With each finding's rows and next step."""
        return advised_checks(self.points, self.fit)

    @cached_property
    def x_range(self) -> tuple[float, float]:
        """The lowest and highest x used, as entered; the way back from a log would round them."""
        used = (self.points.at(block).used().x for block in blocks(len(self.points)))
        lows, highs = zip(*((x.min(), x.max()) for x in used if len(x)), strict=True)
        return float(min(lows)), float(max(highs))

    def predict(self, x: Floats, *, corrected: bool = False) -> Predictions:
        asked, line = self.result.questions, self.line if corrected else self.fit
        return line.predict(x, new_weight=asked.new_weight, new_sd=asked.new_sd)

    def notes(self, most: int = ROWS_NAMED_IN_FILES) -> list[str]:
        """The moved, drawn, excluded and skipped rows, naming at most so many of each kind."""
        notes = [*row_notes(self.points, self.result, most), *self.remarks[:most]]
        if (more := len(self.remarks) - most) > 0:
            notes.append(f"And {counted(more, 'more note')} on how the data were read.")
        return list(map(one_line, notes))

    def statement(self, most: int = ROWS_NAMED_IN_FILES) -> list[str]:
        return [self.method, *self.cautions, *self.notes(most)]


def one_line(text: str) -> str:
    """Without the line ends and control codes that would break out of a comment or a cell."""
    return " ".join(printable(text).split())

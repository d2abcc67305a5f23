"""What each command of the Export menu does. A refusal is raised as an `InputError`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QGuiApplication

from slr_desktop.formats.exports import equations
from slr_desktop.formats.exports.exported_fit import ExportedFit
from slr_desktop.formats.exports.files import Content, require_other_file, write_bytes, write_file
from slr_desktop.formats.exports.listings import LISTINGS
from slr_desktop.formats.exports.pasted import Pasted, pasted_results
from slr_desktop.formats.exports.report import Report, make_report
from slr_desktop.formats.writing import InUseError
from slr_desktop.model.errors import InputError, Progress
from slr_desktop.model.numbers import counted
from slr_desktop.model.snapshot import Snapshot
from slr_desktop.model.text.calibration_tables import is_calibration
from slr_desktop.ui.analysis.overlays import TheilSenLayer
from slr_desktop.ui.exporting.destination import (
    Destination,
    ask_destination,
    suggested_name,
    system_decimal,
)
from slr_desktop.ui.exporting.figure import Figure, Scene, draw_figure
from slr_desktop.ui.exporting.figure_dialog import FigureDialog, Then
from slr_desktop.ui.exporting.figure_files import as_image, figure_file
from slr_desktop.ui.exporting.pages import print_report, report_figures, report_file, report_pdf
from slr_desktop.ui.exporting.report_dialog import ReportDialog
from slr_desktop.ui.exporting.retrying import attempt, offer
from slr_desktop.ui.notice import Notice
from slr_desktop.ui.session import EXPORTING, Session
from slr_desktop.ui.shell import Shell
from slr_desktop.ui.widgets.controls import copy_formatted

T = TypeVar("T")
_QUICK_CELLS = 20_000
_DIALOG_NEEDS_PRINTER = sys.platform in ("win32", "darwin")
"""There, Qt's print dialog does not open without one. Elsewhere it offers to print to a file."""


def _exported_fit(session: Session) -> ExportedFit:
    origin, source = session.origin, session.settings.source
    is_named = origin.example or origin.project or (source and source.name)
    return ExportedFit.of(session.document, origin.title if is_named else "")


def _scene(shell: Shell) -> Scene:
    layers = (each for each in shell.plot.layers if isinstance(each, TheilSenLayer))
    known = next((each.line for each in layers if not each.stale), None)
    return Scene(shell.session.document, shell.session.view_state(), known)


def _task(
    session: Session, key: str, work: Callable[[Progress], T], done: Callable[[T], object]
) -> None:
    """Runs `work`, and stops it if the table is edited meanwhile."""
    asked = session.result.questions
    cells = len(session.table) * len(session.table.columns)
    cells += 10 * (len(asked.x) + len(asked.samples))
    cells += len(session.table) * asked.experiment.repeats // 100 if asked.experiment else 0
    guarded = partial(Snapshot(session.document).run, work, "exported")
    session.run_task(key, EXPORTING, guarded, done, quick=cells <= _QUICK_CELLS)


def _finished(session: Session, text: str) -> None:
    session.notify(Notice(""))  # The complaint about an earlier try no longer holds.
    session.told.emit(text)


def _exported(
    session: Session, path: Path, again: Callable[[], object], refusal: InUseError | None
) -> None:
    if refusal:
        offer(session, str(refusal), "Try again", again)
    else:
        _finished(session, f"Exported {path.name}.")


def _write_drawn(session: Session, path: Path, drawn: bytes, again: Callable[[], object]) -> None:
    _exported(session, path, again, attempt(partial(write_bytes, path, drawn)))


def _copy_text(session: Session, what: str, text: str) -> None:
    QGuiApplication.clipboard().setText(text)
    session.told.emit(f"Copied {what}.")


def _copy_equation(what: str, form: Callable[[ExportedFit], str], shell: Shell) -> None:
    _copy_text(shell.session, what, form(_exported_fit(shell.session)))


def _copy_results(shell: Shell) -> None:
    def done(pasted: Pasted) -> None:
        copy_formatted(*pasted)
        shell.session.told.emit("Copied the results as tables.")

    _task(shell.session, "copy", partial(pasted_results, _exported_fit(shell.session)), done)


def _local_formula(exported: ExportedFit) -> str:
    return equations.as_formula(exported, system_decimal())


def _copy_table(content: Content, shell: Shell) -> None:
    from slr_desktop.formats.exports.delimited import clipboard_text

    session, exported = shell.session, _exported_fit(shell.session)
    listing = LISTINGS[content](exported)
    if not listing.length:
        raise InputError(
            f"There are no predictions yet: type a value of {exported.fit.x.name} first."
        )
    work = partial(clipboard_text, exported, listing, system_decimal())
    _task(session, "copy", work, partial(_copy_text, session, counted(listing.length, "row")))


def _export_file(content: Content, shell: Shell) -> None:
    session, exported = shell.session, _exported_fit(shell.session)
    if content in LISTINGS:
        LISTINGS[content](exported)  # If there is nothing to list, say so before asking for a name.
    if to := ask_destination(shell.frame, session, content):
        _write_file(session, content, to)


def _write_file(session: Session, content: Content, to: Destination) -> None:
    write = partial(write_file, to.path, _exported_fit(session), content, to.decimal)

    def work(progress: Progress) -> InUseError | None:
        return attempt(partial(write, progress))

    again = partial(_write_file, session, content, to)
    _task(session, f"export {to.path}", work, partial(_exported, session, to.path, again))


def _export_figure(shell: Shell) -> None:
    figure = draw_figure(_scene(shell), shell.session.settings.figure)
    if to := ask_destination(shell.frame, shell.session, Content.FIGURE):
        _write_figure(shell, to.path, figure)


def _write_figure(shell: Shell, path: Path, figure: Figure | None = None) -> None:
    options = shell.session.settings.figure
    drawn = figure_file(figure or draw_figure(_scene(shell), options), options, path.suffix.lower())
    _write_drawn(shell.session, path, drawn, partial(_write_figure, shell, path))


def _copy_figure(shell: Shell) -> None:
    options = shell.session.settings.figure
    image = as_image(draw_figure(_scene(shell), options), *options.pixels(), options.dpi)
    QGuiApplication.clipboard().setImage(image)
    shell.session.told.emit("Copied the figure.")


def _edit_figure(shell: Shell) -> None:
    session = shell.session
    _exported_fit(session)
    dialog = FigureDialog(
        shell.frame, _scene(shell), (shell.plot.frame.x.log, shell.plot.frame.y.log)
    )
    then = dialog.exec()
    options, views = dialog.options, dialog.views
    dialog.deleteLater()
    if then:
        session.change("Change the figure", figure=options, views=views)
    if then in (Then.SAVE, Then.COPY):
        (_export_figure if then == Then.SAVE else _copy_figure)(shell)


def _sign_report(shell: Shell) -> None:
    settings = shell.session.settings
    dialog = ReportDialog(
        shell.frame, settings, is_calibration=is_calibration(shell.session.result)
    )
    if dialog.exec():
        shell.session.change("Change the report", report=dialog.options)
    dialog.deleteLater()


def _make_report(shell: Shell, key: str, use: Callable[[Report, list[Figure]], object]) -> None:
    session = shell.session
    exported, figures = _exported_fit(session), report_figures(_scene(shell))

    def done(report: Report) -> None:
        use(report, figures)

    _task(session, key, partial(make_report, exported), done)


def _export_report(shell: Shell) -> None:
    session = shell.session
    _exported_fit(session)
    if to := ask_destination(shell.frame, session, Content.REPORT):
        _write_report(shell, to.path)


def _write_report(shell: Shell, path: Path) -> None:
    def write(report: Report, figures: list[Figure]) -> None:
        drawn = report_file(report, figures, path.suffix.lower())
        _write_drawn(shell.session, path, drawn, partial(_write_report, shell, path))

    _make_report(shell, f"export {path}", write)


def _print_report(shell: Shell) -> None:
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    session = shell.session
    _exported_fit(session)
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    if _DIALOG_NEEDS_PRINTER and printer.outputFormat() != QPrinter.OutputFormat.NativeFormat:
        problem = "No printer is set up on this computer."
        offer(session, problem, "Save as PDF…", partial(_export_report, shell))
        return
    printer.setDocName(suggested_name(session, Content.REPORT))
    dialog = QPrintDialog(printer, shell.frame)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    accepted = dialog.exec()
    dialog.deleteLater()

    def send(report: Report, figures: list[Figure]) -> None:
        if name := printer.outputFileName():
            # Qt itself would write straight over an earlier file.
            require_other_file(path := Path(name), session.source_path)
            drawn = report_pdf(report, figures, printer.pageLayout())
            _write_drawn(session, path, drawn, partial(_make_report, shell, "print", send))
            return
        print_report(report, figures, printer)
        if printer.printerState() == QPrinter.PrinterState.Error:
            raise InputError("The printer did not take the report.")
        _finished(session, "Sent the report to the printer.")

    if accepted:
        _make_report(shell, "print", send)


ACTIONS: dict[str, Callable[[Shell], None]] = {
    "copy-equation": partial(_copy_equation, "the equation", equations.as_text),
    "copy-results": _copy_results,
    "copy-formula": partial(_copy_equation, "a formula that reads x from A2", _local_formula),
    "copy-latex": partial(_copy_equation, "the equation as LaTeX", equations.as_latex),
    "copy-python": partial(_copy_equation, "a Python function", equations.as_python),
    **{f"copy-{key}": partial(_copy_table, Content(key)) for key in LISTINGS},
    **{f"export-{key}": partial(_export_file, Content(key)) for key in [*LISTINGS, "workbook"]},
    "export-figure": _export_figure,
    "copy-figure": _copy_figure,
    "figure-options": _edit_figure,
    "export-report": _export_report,
    "report-signature": _sign_report,
    "print-report": _print_report,
}

"""What each command of the Export menu does. A refusal is raised as an `InputError`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtGui import QGuiApplication

from slr_desktop.formats.exports import equations
from slr_desktop.formats.exports.files import Content, require_other_file, write_bytes, write_file
from slr_desktop.formats.exports.listings import LISTINGS
from slr_desktop.formats.exports.report import Report, Wanted, make_report
from slr_desktop.formats.exports.subject import Subject
from slr_desktop.formats.project_json import decoded
from slr_desktop.formats.reading import notes_about
from slr_desktop.model.errors import InputError, Progress
from slr_desktop.model.numbers import counted
from slr_desktop.ui.exporting.destination import ask_destination, suggested_name, system_decimal
from slr_desktop.ui.exporting.figure import Figure, Scene, draw_figure
from slr_desktop.ui.exporting.figure_dialog import FigureDialog, Then
from slr_desktop.ui.exporting.figure_files import as_image, figure_file
from slr_desktop.ui.exporting.pages import print_report, report_figures, report_file, report_pdf
from slr_desktop.ui.exporting.signature_dialog import SignatureDialog
from slr_desktop.ui.importing.record import VIEW_KEY, Record
from slr_desktop.ui.session import Notice, Session

if TYPE_CHECKING:
    from slr_desktop.ui.window import Window

T = TypeVar("T")
_QUICK_CELLS = 20_000


def _subject(session: Session) -> Subject:
    origin = session.origin
    named = origin.example or origin.source or origin.project
    return Subject.of(session.document, origin.title if named else "", _remarks(session))


def _remarks(session: Session) -> tuple[str, ...]:
    """What was left out of the file, and of a list of samples."""
    views = session.view_state()
    notes = decoded(Record, views[VIEW_KEY] or {}).notes
    remarks = tuple(note.text for note in notes_about(notes, session.settings.used_columns))
    problem = session.result.questions.samples and (views["inverse"] or {}).get("problem")
    return (f"Samples: {problem}", *remarks) if problem else remarks


def _scene(window: Window) -> Scene:
    return Scene(window.session.document, window.plot, remarks=_remarks(window.session))


def _task(
    session: Session, key: str, work: Callable[[Progress], T], done: Callable[[T], object]
) -> None:
    """Runs `work`, and stops it if the table is edited meanwhile."""
    document, asked = session.document, session.result.questions
    revision = document.revision

    def guarded(progress: Progress) -> T:
        def report(share: float) -> None:
            progress(share)
            if document.revision != revision:
                raise InputError(
                    "The table changed during the export, so it was stopped. Try again."
                )

        try:
            return work(report)
        except InputError:
            raise
        except Exception:
            report(0)  # An edit under way can trip the work up, and is then the real cause.
            raise

    cells = len(session.table) * len(session.table.columns)
    cells += 10 * (len(asked.x) + len(asked.samples))
    session.run_task(key, "Exporting", guarded, done, quick=cells <= _QUICK_CELLS)


def _finished(session: Session, text: str, _result: object = None) -> None:
    session.notify(Notice(""))  # The complaint about an earlier try no longer holds.
    session.told.emit(text)


def _exported(session: Session, path: Path, _result: object = None) -> None:
    _finished(session, f"Exported {path.name}.")


def _copy_text(session: Session, what: str, text: str) -> None:
    QGuiApplication.clipboard().setText(text)
    session.told.emit(f"Copied {what}.")


def _copy_equation(what: str, form: Callable[[Subject], str], window: Window) -> None:
    _copy_text(window.session, what, form(_subject(window.session)))


def _local_formula(subject: Subject) -> str:
    return equations.as_formula(subject, system_decimal())


def _copy_table(content: Content, window: Window) -> None:
    from slr_desktop.formats.exports.delimited import clipboard_text

    session, subject = window.session, _subject(window.session)
    listing = LISTINGS[content](subject)
    if not listing.length:
        raise InputError(
            f"There are no predictions yet: type a value of {subject.fit.x.name} first."
        )
    work = partial(clipboard_text, subject, listing, system_decimal())
    _task(session, "copy", work, partial(_copy_text, session, counted(listing.length, "row")))


def _export_file(content: Content, window: Window) -> None:
    session, subject = window.session, _subject(window.session)
    if content in LISTINGS:
        LISTINGS[content](subject)  # If there is nothing to list, say so before asking for a name.
    if to := ask_destination(window, session.origin, content):
        work = partial(write_file, to.path, _subject(session), content, to.decimal)
        _task(session, f"export {to.path}", work, partial(_exported, session, to.path))


def _export_figure(window: Window) -> None:
    session, options = window.session, window.exporter.figure_options
    figure = draw_figure(_scene(window), options)
    if to := ask_destination(window, session.origin, Content.FIGURE):
        write_bytes(to.path, figure_file(figure, options, to.path.suffix.lower()))
        _exported(session, to.path)


def _copy_figure(window: Window) -> None:
    options = window.exporter.figure_options
    image = as_image(draw_figure(_scene(window), options), *options.pixels(), options.dpi)
    QGuiApplication.clipboard().setImage(image)
    window.session.told.emit("Copied the figure.")


def _edit_figure(window: Window) -> None:
    fit, exporter = _subject(window.session).fit, window.exporter
    dialog = FigureDialog(window, _scene(window), exporter.figure_options, fit)
    then = dialog.exec()
    options = dialog.options
    dialog.deleteLater()
    if then and options != exporter.figure_options:
        exporter.figure_options = options
        window.session.history.resetClean()
    if then in (Then.SAVE, Then.COPY):
        (_export_figure if then == Then.SAVE else _copy_figure)(window)


def _sign_report(window: Window) -> None:
    dialog = SignatureDialog(window, window.exporter.signature)
    if dialog.exec() and dialog.signature != window.exporter.signature:
        window.exporter.signature = dialog.signature
        window.session.history.resetClean()
    dialog.deleteLater()


def _make_report(window: Window, key: str, use: Callable[[Report, list[Figure]], object]) -> None:
    session, options = window.session, window.exporter.figure_options
    calibration = window.commands["page-calibration"].isChecked()
    learning = window.learning
    yours = learning.yours.line if learning.yours.on else None
    wanted = Wanted(
        options.title, calibration, learning.working_in_report, window.exporter.signature, yours
    )
    subject, figures = _subject(session), report_figures(_scene(window), options)

    def done(report: Report) -> None:
        use(report, figures)

    _task(session, key, partial(make_report, subject, wanted), done)


def _export_report(window: Window) -> None:
    session = window.session
    _subject(session)
    if to := ask_destination(window, session.origin, Content.REPORT):
        _make_report(window, f"export {to.path}", partial(_write_report, session, to.path))


def _write_report(session: Session, path: Path, report: Report, figures: list[Figure]) -> None:
    write_bytes(path, report_file(report, figures, path.suffix.lower()))
    _exported(session, path)


def _print_report(window: Window) -> None:
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    session = window.session
    _subject(session)
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(suggested_name(session.origin, Content.REPORT))
    dialog = QPrintDialog(printer, window)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    accepted = dialog.exec()
    dialog.deleteLater()

    def send(report: Report, figures: list[Figure]) -> None:
        if name := printer.outputFileName():
            # Qt itself would write straight over an earlier file.
            require_other_file(path := Path(name), session.origin.source)
            write_bytes(path, report_pdf(report, figures, printer.pageLayout()))
            _exported(session, path)
            return
        print_report(report, figures, printer)
        if printer.printerState() == QPrinter.PrinterState.Error:
            raise InputError("The printer did not take the report.")
        _finished(session, "Sent the report to the printer.")

    if accepted:
        _make_report(window, "print", send)


ACTIONS: dict[str, Callable[[Window], None]] = {
    "copy-equation": partial(_copy_equation, "the equation", equations.as_text),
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

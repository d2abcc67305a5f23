"""The Simulate page. A small simulation follows a drag; a large one runs in the background."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QSpinBox, QVBoxLayout, QWidget

from slr_desktop.model.inference.simulation import LIVE_CELLS, Simulation, simulate
from slr_desktop.model.lesson_options import MOST_REPEATS, MOST_SAMPLED, Experiment, Mode
from slr_desktop.model.questions import Questions
from slr_desktop.model.snapshot import Snapshot
from slr_desktop.model.text.lesson_sections import simulation_notes, simulation_text
from slr_desktop.ui.jobs import Worker
from slr_desktop.ui.lessons.dot_plot import DotPlot
from slr_desktop.ui.lessons.in_report import InReport
from slr_desktop.ui.lessons.simulation_layer import SimulationLayer
from slr_desktop.ui.lessons.truth_sliders import TruthSliders
from slr_desktop.ui.plot.fit_view import FitView
from slr_desktop.ui.widgets.controls import named, tool_button, with_window_undo
from slr_desktop.ui.widgets.entry_table import ViewBar
from slr_desktop.ui.widgets.labels import LiveLabel, plain_label

_BATCHES = (1, 10, 100, 1_000, 10_000)
_SHUFFLE_MS = 600
_LIVE_POINTS = 20_000


def _as_asked(asked: Questions) -> Questions:
    return replace(asked, experiment=asked.experiment or Experiment())


class SimulationPage(QWidget):
    def __init__(self, plot: FitView) -> None:
        super().__init__()
        self._plot, self._session, self._worker = plot, plot.session, Worker(self)
        self._layer, self._dots = SimulationLayer(plot), DotPlot()
        self._state: tuple[object, ...] = ()
        """What the simulation that is shown, or under way, is of."""
        self._repeats: dict[Mode, int] = {}
        """Of the modes that were left, so that their dots come back."""
        self._modes = ViewBar("simulate", {each: each.capitalize() for each in Mode})
        self._sliders = TruthSliders(self._slide)
        self._text = LiveLabel("simulation")
        self._note = LiveLabel("simulation-note", colour="muted")
        self._seed = with_window_undo(named(QSpinBox(maximum=999_999), "seed", "Seed"))
        self._seed.setKeyboardTracking(False)
        self._travel = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_SHUFFLE_MS)
        self._travel.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._lay_out()
        self._modes.switched.connect(self._switch_mode)
        self._seed.valueChanged.connect(self._reseed)
        self._dots.pointed.connect(self._point_at)
        self._travel.valueChanged.connect(self._move_points)
        self._worker.progressed.connect(self._tell_progress)
        self._worker.refused.connect(self._give_up)
        self._session.refitted.connect(self._refresh)

    def _lay_out(self) -> None:
        self._modes.row.addWidget(plain_label("Seed", muted=True))
        self._modes.row.addWidget(self._seed)
        self._modes.row.addSpacing(8)
        self._modes.row.addWidget(InReport(self._session, "simulation", _as_asked))
        buttons = QHBoxLayout()
        for count in _BATCHES:
            button = tool_button(f"+{count:,}", partial(self._add, count), f"Run {count:,} more")
            buttons.addWidget(named(button, f"simulate-{count}"))
            self.setFocusProxy(self.focusProxy() or button)
        clear = tool_button("Clear", partial(self._ask, "Clear the simulation", repeats=0))
        buttons.addWidget(named(clear, "simulate-clear"))
        buttons.addStretch()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 0, 10, 2)
        layout.setSpacing(3)
        layout.addWidget(self._modes)
        layout.addLayout(buttons)
        for part in (self._sliders, self._text, self._note, self._dots):
            layout.addWidget(part, part is self._dots)

    @property
    def _asked(self) -> Experiment:
        return self._session.settings.questions.experiment or Experiment()

    def _ask(self, name: str, **changes: Any) -> None:
        asked = replace(
            self._session.settings.questions, experiment=replace(self._asked, **changes)
        )
        self._session.ask(name, asked)

    def _switch_mode(self) -> None:
        if (mode := Mode(self._modes.current)) is not self._asked.mode:
            self._repeats[self._asked.mode] = self._asked.repeats
            self._ask("Choose the simulation", mode=mode, repeats=self._repeats.get(mode, 0))

    def _reseed(self, seed: int) -> None:
        if seed != min(self._asked.seed, self._seed.maximum()):
            self._ask("Change the seed", seed=seed)

    def _slide(self, key: str, value: float) -> None:
        with self._session.refusals_shown():
            self._ask("Change the true line", **{key: value})

    def _add(self, count: int) -> None:
        if self._asked.repeats == MOST_REPEATS:
            self._session.told.emit(f"A simulation has at most {MOST_REPEATS:,} repeats.")
            return
        self._ask("Simulate", repeats=min(self._asked.repeats + count, MOST_REPEATS))
        if count == 1 and self._asked.mode is Mode.SHUFFLE:
            self._travel.stop()
            self._layer.travelled = 0.0
            self._travel.start()

    def _move_points(self, share: float) -> None:
        self._layer.travelled = share
        self._plot.viewport().update()

    def _point_at(self, repeat: int | None) -> None:
        """Otherwise the latest is shown."""
        found = self._layer.found
        latest = len(found.slopes) - 1 if found and len(found.slopes) else None
        self._layer.chosen = self._dots.chosen = latest if repeat is None else repeat
        self._dots.update()
        self._plot.viewport().update()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._worker.cancel()
        self._state = ()
        self._show(None)

    def _refresh(self) -> None:
        session, asked = self._session, self._asked
        result = session.result
        state = (result.fit, result.checks is None, asked, result.questions.hypothesis)
        if not self.isVisible() or state == self._state:
            return
        self._state = state
        self._worker.cancel()
        self._modes.show_choice(asked.mode)
        self._seed.setValue(min(asked.seed, self._seed.maximum()))
        if result.fit is None:
            self._give_up(result.refusal)
            return
        snapshot = Snapshot(session.document)
        work = partial(
            simulate,
            snapshot.points.holding(result.held),
            result.fit,
            asked,
            result.questions.hypothesis,
        )
        size = (
            (asked.size or min(result.fit.n, MOST_SAMPLED))
            if asked.mode is Mode.SAMPLE
            else len(session.points)
        )
        if size <= _LIVE_POINTS and size * asked.repeats <= LIVE_CELLS:
            self._worker.run(work, self._show, quick=True)
        elif session.dragging:
            self._state = ()
            self._show(None, "So large a simulation runs again when you let go.")
        else:
            self._show(None)
            self._worker.run(partial(snapshot.run, work, "simulated"), self._show)

    def _tell_progress(self) -> None:
        if self._worker.busy:
            self._text.show_text(f"Working… {self._worker.share:.0%}. Clear stops it.", steady=True)

    def _give_up(self, problem: str) -> None:
        self._show(None, problem)

    def _show(self, found: Simulation | None, problem: str = "") -> None:
        steady, was = self._session.dragging, self._layer.found
        self._layer.found = found
        self._dots.present(found, steady=steady)
        result = self._session.result
        self._text.show_text(simulation_text(result, found) if found else problem, steady=steady)
        is_sampled = found is not None and found.mode is Mode.SAMPLE
        notes = simulation_notes(result, found) if found and not is_sampled else []
        if found and is_sampled and found.count:
            notes = ["The bar is one sample’s interval. Dots in the line’s colour are the misses."]
        self._note.show_text(" ".join(notes), steady=steady)
        if found and is_sampled:
            self._sliders.present(found.source.fit, found.source.truth)
        self._sliders.setVisible(
            self._asked.mode is Mode.SAMPLE and self._session.result.least_squares is not None
        )
        self._point_at(None)
        if not steady:
            self._plot.refresh_legend()
            has_truth = is_sampled or (was is not None and was.mode is Mode.SAMPLE)
            if has_truth and not self._plot.zoomed:
                self._plot.fit_to_data()

"""The usual recipes for a draggable fit, with no panels."""

import statistics
import timeit

import numpy as np
from pointer import drag, idle
from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtWidgets import QApplication
from samples import sample
from scipy.stats import linregress


class _Dragger(QObject):
    def __init__(self, widget, move):
        super().__init__(widget)
        self._move = move
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        kinds = QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.MouseButtonRelease
        if event.type() in kinds:
            self._move(event.position())
            return True
        return False


def _measure(window, surface, move, frames):
    window.resize(1280, 720)
    window.show()
    idle(0.3)
    _Dragger(surface, move)
    return drag(surface, QPoint(300, 150), frames)


def pyqtgraph_drag(count, frames):
    import pyqtgraph as pg

    QApplication.instance() or QApplication([])
    x, y = sample(count)
    plot, points, ends = pg.PlotWidget(), pg.ScatterPlotItem(x, y), np.array([0.0, 100.0])
    plot.addItem(points)
    line = plot.plot(ends, ends)
    plot.setRange(xRange=(0, 100), yRange=(y.min(), y.max()))

    def move(position):
        at = plot.getViewBox().mapSceneToView(position)
        x[-1], y[-1] = at.x(), at.y()
        fit = linregress(x, y)
        points.setData(x, y)
        line.setData(ends, fit.intercept + fit.slope * ends)

    return _measure(plot, plot.viewport(), move, frames)


def matplotlib_drag(count, frames):
    from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
    from matplotlib.figure import Figure

    QApplication.instance() or QApplication([])
    x, y = sample(count)
    canvas, ends = FigureCanvasQTAgg(Figure()), np.array([0.0, 100.0])
    axes, background = canvas.figure.subplots(), []
    (points,) = axes.plot(x, y, "o", ms=4, animated=True)
    (line,) = axes.plot(ends, ends, animated=True)

    def move(position):
        if not background:
            background.append(canvas.copy_from_bbox(axes.bbox))
        pixel = position.x(), canvas.height() - position.y()
        x[-1], y[-1] = axes.transData.inverted().transform(pixel)
        fit = linregress(x, y)
        points.set_data(x, y)
        line.set_ydata(fit.intercept + fit.slope * ends)
        canvas.restore_region(background[0])
        axes.draw_artist(points)
        axes.draw_artist(line)
        canvas.blit(axes.bbox)

    return _measure(canvas, canvas, move, frames)


def timed(code):
    """Milliseconds, with its imports already done."""
    times = timeit.repeat(code, number=1, repeat=4)
    return 1000 * statistics.median(times[1:])

"""What can be computed from a column, as its heading and the + above the table offer it."""

import weakref
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from slr_desktop.model.errors import InputError
from slr_desktop.model.formulas.edits import Recipe, put_in_place_of, ratio_recipes, usual_recipes
from slr_desktop.model.preparation import written_name
from slr_desktop.model.steps import Edit
from slr_desktop.model.table import Kind
from slr_desktop.ui.commands import menu_text
from slr_desktop.ui.session import Session

_MOST_DIVISORS = 30

OpenFormula = Callable[[int | None, str], None]


def add_computing(menu: QMenu, session: Session, index: int, open_formula: OpenFormula) -> None:
    column = session.table.columns[index]
    if column.is_computed or column.is_empty:
        menu.addAction("Form&ula…", partial(open_formula, index, ""))
    if not column.is_empty:
        list_recipes(menu.addMenu("&Compute from it"), session, index, open_formula)


def list_recipes(menu: QMenu, session: Session, index: int, open_formula: OpenFormula) -> None:
    """What is done to one replicate is done to all."""
    table, settings = session.table, session.settings
    column = table.columns[index]
    columns = settings.y_columns if index in settings.y_columns else (index,)
    # Weakly, or a closed menu would keep a large table in memory.
    document, revision = weakref.ref(session.document), session.document.revision

    def edit_by(recipes: Sequence[Recipe]) -> Edit:
        # A file that was under way may have arrived while the menu was open.
        if document() is not session.document or revision != session.document.revision:
            raise InputError("The table has changed since this menu was opened. Choose again.")
        return put_in_place_of(session.rows, columns, recipes)

    def compute_by(recipes: Sequence[Recipe]) -> None:
        is_fitted = index in (settings.x, *settings.y_columns)
        if session.apply(partial(edit_by, recipes)) and not is_fitted:
            session.told.emit("The new column is in the table. Choose it as x or y to fit it.")

    def offer(within: QMenu, title: str, recipes: Sequence[Recipe]) -> None:
        within.addAction(menu_text(title), partial(compute_by, recipes))

    if column.kind is Kind.NUMBER and not column.is_empty:
        for title, recipes in usual_recipes(session.rows, columns):
            offer(menu, title, recipes)
        numbers = [i for i, each in enumerate(table.columns) if each.kind is Kind.NUMBER]
        if divisors := [i for i in numbers if i not in columns][:_MOST_DIVISORS]:
            ratios = menu.addMenu("Divided by")
            for divisor in divisors:
                offer(ratios, table.names[divisor][:40], ratio_recipes(table, columns, divisor))
        menu.addSeparator()
    menu.addAction("By a formula…", partial(open_formula, None, written_name(column.name)))

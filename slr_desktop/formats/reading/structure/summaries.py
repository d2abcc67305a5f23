"""Rows that are totals or means of the others.

A label, a formula or a blank row is evidence. Numbers that merely add up raise an offer or a
question.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from slr_desktop.formats.reading.cells.spelling import is_summary, may_follow_summary, shown
from slr_desktop.formats.reading.plan import source_rows
from slr_desktop.formats.reading.structure.amounts import (
    amounts,
    has_more_decimals,
    is_their_line,
    statistics,
    subtotals,
)
from slr_desktop.formats.reading.structure.labels import LONGEST_FOOT, Labels, label_of
from slr_desktop.formats.reading.structure.layout import Layout
from slr_desktop.formats.reading.structure.references import reference_rows
from slr_desktop.model.read_options import ReadOptions
from slr_desktop.model.source import Level, Note, choice
from slr_desktop.model.table import NO_ROWS, Rows

_MOST_SUMMED_UNASKED = 100_000
_LONGEST_UNLABELLED_FOOT = 5


class _Finding(NamedTuple):
    rows: Rows
    reason: str
    level: Level | None = None
    """None if the evidence is enough to leave them out."""


@np.errstate(all="ignore")
def summary_rows(layout: Layout, rows: Rows, options: ReadOptions) -> tuple[Rows, list[Note]]:
    """Those of `rows` that are left out, and what to say of them and of the doubtful ones."""
    left_out, notes = NO_ROWS, []
    findings = [] if options.totals == "keep" else list(_findings(layout, rows))
    for found, reason, level in findings:
        if not len(found := found[~np.isin(found + 1, options.keep_rows)]):
            continue
        named, them = source_rows(found), "them" if len(found) > 1 else "it"
        keep = choice(f"Keep {them}", totals="keep")
        skip = choice(f"Leave {them} out", totals="skip")
        if len(findings) > 1 and len(found) <= LONGEST_FOOT:
            # The answer about these rows must not undo what was decided of the others.
            numbers = tuple((found + 1).tolist())
            keep = choice(keep.label, keep_rows=numbers)
            if any(other.level and other.reason != reason for other in findings):
                skip = choice(skip.label, skip_rows=numbers)
        if level is None or options.totals == "skip":
            left_out = np.append(left_out, found)
            put_back = choice(f"Put {them} back", totals="keep")
            notes.append(Note(f"Left out {named} as a summary: {reason}.", (put_back,)))
        elif level is Level.QUESTION:
            text = f"{named.capitalize()} could be a summary and not data: {reason}."
            notes.append(Note(text, (skip, keep), level))
        else:
            notes.append(Note(f"Kept {named} as data, although {reason}.", (skip,), level))
    return np.sort(left_out), notes


def _findings(layout: Layout, rows: Rows) -> Iterator[_Finding]:
    """Each kind of evidence sees only the rows that the stronger kinds have left."""
    count = len(rows)
    for find in (_references, _labelled, _calculated):
        for finding in find(layout, rows):
            if len(finding.rows):
                yield finding
                if finding.level is not Level.REMARK:
                    rows = np.setdiff1d(rows, finding.rows, assume_unique=True)
    has_gap = layout.outline.blank[rows[-_LONGEST_UNLABELLED_FOOT:] - 1].any()
    if len(rows) > 3 and (
        has_gap or layout.outline.labelled[rows[-1]] or len(rows) <= _MOST_SUMMED_UNASKED
    ):
        yield from _unlabelled(layout, rows, has_summary=len(rows) < count)


def _references(layout: Layout, rows: Rows) -> Iterator[_Finding]:
    found = list(reference_rows(layout, rows))
    for level in dict.fromkeys(level for *_, level in found):
        own = [(place, label) for place, label, each in found if each is level]
        yield _by_label(rows[[place for place, _ in own]], own[0][1], level)


def _by_label(rows: Rows, label: str, level: Level | None) -> _Finding:
    subject = "it is" if len(rows) == 1 else "the first is"
    return _Finding(rows, f"{subject} labelled {shown(label)}", level)


def _labelled(layout: Layout, rows: Rows) -> Iterator[_Finding]:
    outline = layout.outline
    if not outline.labelled[rows].any():
        return

    def label(place: int) -> str:
        return label_of(outline.line(int(rows[place])))

    def finding(places: Rows, level: Level | None = None) -> Iterator[_Finding]:
        if len(places):
            yield _by_label(rows[places], label(places[0]), level)

    labels = Labels(layout, rows)
    found, asked, reason = labels.confirmed, NO_ROWS, ""
    for head in labels.heads.tolist():
        foot = np.arange(head, len(rows))
        known = np.isin(foot, [*found[-LONGEST_FOOT:], *labels.block(head)])
        known |= [may_follow_summary(label(place)) for place in foot]
        leads = is_summary(next(filter(None, outline.line(int(rows[head])).texts)))
        if head in found or (leads and known.all()):
            found = np.union1d(found, np.append(labels.block(head), foot[known]))
            asked, them = foot[~known], "it is" if (~known).sum() == 1 else "they are"
            reason = f"{them} below the row labelled {shown(label(head))}"
            break
        # Numbers that do not bear it out leave a Mean in doubt, if an SD or a gap goes with it.
        if leads and (len(labels.block(head)) > 1 or outline.blank[rows[head] - 1]):
            asked = np.union1d(labels.block(head), foot)
            break
    yield from finding(found)
    if reason:
        yield _Finding(rows[asked], reason, Level.QUESTION)
    else:
        yield from finding(asked, Level.QUESTION)
    yield from finding(np.setdiff1d(labels.named, np.append(found, asked)), Level.REMARK)


def _calculated(layout: Layout, rows: Rows) -> Iterator[_Finding]:
    """Rows in which most values are formulas that sum up other rows of the table."""
    outline, span = layout.outline, layout.outline.columns
    if not len(outline.sheet.summing):
        return
    row, column, top, bottom, source = outline.sheet.summing.T
    is_within = np.isin(column, span) & np.isin(source, span) & np.isin(row, rows)
    is_within &= rows.searchsorted(bottom, "right") - rows.searchsorted(top) > 1
    found, counts = np.unique(row[is_within], return_counts=True)
    found = found[2 * counts > np.bitwise_count(outline.values[found])]
    if 2 * len(found) <= len(rows):
        yield _Finding(found, f"{_whose(found)} formulas sum up other rows")


def _whose(rows: Rows) -> str:
    return "their" if len(rows) > 1 else "its"


def _unlabelled(layout: Layout, rows: Rows, has_summary: bool) -> Iterator[_Finding]:
    outline, columns, count = layout.outline, amounts(layout, rows), len(rows)
    if len(places := subtotals(columns)):
        # 1, 2, 3, 10, 20, 30 add up by chance. Longer groups, or rows with no label, do not.
        is_bare = (outline.words[rows[places]] < outline.words[rows[places - 1]]).all()
        level = Level.QUESTION if is_bare or places[1] >= 7 else Level.REMARK
        yield _Finding(rows[places], "each is the sum of rows above it", level)
        return
    if has_summary:
        return
    gaps = np.flatnonzero(outline.blank[rows[1:] - 1]) + 1
    for start in range(max(count - _LONGEST_UNLABELLED_FOOT, 3), count):
        foot, is_apart = rows[start:], gaps[gaps <= start].tolist() == [start]
        names = statistics(columns[:, start:], columns[:, :start])
        reason = f"numbers are the {' and '.join(names)} of the rows above"
        if len(names) == len(foot):
            reason = f"{_whose(foot)} {reason}"
            if is_apart:
                yield _Finding(foot, f"{reason}, past a blank row")
            elif names == ["sum"] and is_summary(label := label_of(outline.line(int(foot[0])))):
                yield _by_label(foot, label, None)
            elif len(foot) > 1 or (names == ["mean"] and has_more_decimals(columns)):
                yield _Finding(foot, reason, Level.QUESTION)
            elif names == ["sum"]:
                yield _Finding(foot, reason, Level.REMARK)
            return
        if is_apart and (names or is_their_line(columns[:, start], columns[:, :start])):
            what = names[0] if names else "slope and intercept"
            subject = "the first" if len(foot) > 1 else "it"
            reason = f"{subject} holds the {what} of the rows above, past a blank row"
            yield _Finding(foot, reason, Level.QUESTION)
            return
    has_label = outline.words[rows[0]] > 0
    if has_label and statistics(columns[:, :1], columns[:, 1:]) == ["sum"]:
        yield _Finding(rows[:1], "its numbers are the sum of the rows below", Level.REMARK)

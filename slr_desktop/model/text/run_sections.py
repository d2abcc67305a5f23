"""A calibration run in words and tables: its verdict, its standards and its controls."""

from __future__ import annotations

import math
from statistics import fmean

import numpy as np

from slr_desktop.model.lab.acceptance import NominalLevel, ReadBack, Rule, RuleKey
from slr_desktop.model.numbers import counted, exact, listed, number, percent
from slr_desktop.model.result import Result
from slr_desktop.model.run_options import Acceptance
from slr_desktop.model.table import Kind
from slr_desktop.model.text.calibration_tables import percent_text, shown_reading, x_text
from slr_desktop.model.text.fit_tables import Entry, LazyTable
from slr_desktop.model.text.section import Section, distinct, shortened

_MOST_NAMED = 3
_BLANK_SHARE = 0.2


def _acceptance(result: Result) -> Acceptance | None:
    return result.settings.run.acceptance if result.settings.run else None


def criteria_name(limits: Acceptance) -> str:
    return "ICH M10 for chromatography" if limits == Acceptance() else "the limits that were set"


def is_what_if(result: Result) -> bool:
    """No run passes or fails on points that were not measured."""
    return bool(result.moved or result.drawn)


def run_passes(result: Result) -> bool | None:
    """None if the run is not judged."""
    return None if is_what_if(result) or not result.judgement else result.judgement.passes


def verdict(result: Result) -> str:
    """In a few words; empty without limits."""
    if result.judgement is None or (passes := result.judgement.passes) is None:
        return ""
    whose = "" if result.front_name is None else f" for {result.front_name}"
    if is_what_if(result):
        return (
            f"With these moved or drawn points, the run{whose} would {'pass' if passes else 'fail'}"
        )
    broken = [each.key for each in result.judgement.rules if not each.holds]
    if broken == [RuleKey.LEFT_IN]:
        return f"The run{whose} does not pass yet"
    return f"The run{whose} {'passes' if passes else 'fails'}"


def verdict_sentence(result: Result) -> str:
    if (
        not (words := verdict(result))
        or not result.judgement
        or not (limits := _acceptance(result))
    ):
        return ""
    broken = broken_rules(result)
    return f"{words}, by {criteria_name(limits)}{': ' if broken else ''}{broken}."


def broken_rules(result: Result) -> str:
    rules = result.judgement.rules if result.judgement else []
    return "; ".join(_fault(each, result) for each in rules if not each.holds)


def tolerated_faults(result: Result) -> list[str]:
    """What a run may have and still pass."""
    if (judged := result.judgement) is None:
        return []
    rejected = sum(e.known.is_rejected for level in judged.standards for e in level.readings)
    failing = sum(e.passes is False for level in judged.controls for e in level.readings)
    counts = (rejected, "rejected standard"), (failing, "failing control")
    return [counted(count, what) for count, what in counts if count]


def run_cautions(result: Result) -> list[str]:
    return distinct(own_cautions(result) + _of_other_groups(result))


def own_cautions(result: Result) -> list[str]:
    """Of the group in front."""
    said = list(result.sheet.problems) if result.sheet else []
    if not run_passes(result):
        said.insert(0, verdict_sentence(result))
    controls = result.judgement.controls if result.judgement else []
    if failing := [
        e.name or exact(e.nominal) for e in controls if e.is_diluted and e.passes is False
    ]:
        names = listed(failing[:_MOST_NAMED], len(failing))
        said.append(f"The results of diluted samples are not accepted, since {names} fails.")
    return distinct([*said, _high_blank(result)])


def _high_blank(result: Result) -> str:
    """Read back too, since every reading of an assay may stand on a baseline."""
    fit, sheet = result.fit, result.sheet
    if not (fit and sheet and _acceptance(result) and len(sheet.scatter.blanks) and fit.b > 0):
        return ""
    measured = [each for each in sheet.standards if each.x > 0 and each.y > 0]
    if not measured or fit.x.logged:
        return ""
    lowest, blank = min(each.x for each in measured), sheet.scatter.blanks.max()
    share = blank / fmean(each.y for each in measured if each.x == lowest)
    if share <= _BLANK_SHARE or blank <= fit.fitted(np.array([_BLANK_SHARE * lowest]))[0]:
        return ""
    return (
        f"A blank reads {percent(share, 2)} of the lowest standard, which may be contamination "
        "or carry-over."
    )


def whole_verdict(result: Result) -> str:
    """Of all groups together."""
    own = result.by_group_in_run
    if len(own) == 1 or not verdict(result) or is_what_if(result):
        return verdict(result)
    failing = [name for name, each in own.items() if not run_passes(each)]
    names = listed(failing[:_MOST_NAMED], len(failing))
    return f"The run does not pass for {names}" if failing else "The run passes for every group"


def _of_other_groups(result: Result) -> list[str]:
    if not (groups := result.groups):
        return []
    said = []
    for key, sheet in result.sheets.items():
        if key is None or key == groups.front:
            continue
        if key not in groups.sums or groups.line(key) is None:
            if sheet.samples:
                count = counted(len(sheet.samples), "sample")
                said.append(f"Not answered, since {groups.name(key)} has no line: {count}.")
        else:
            said += (f"{groups.name(key)}: {each}" for each in run_cautions(result.of_group(key)))
    return said


def reading_name(each: ReadBack) -> str:
    row = f"row {each.known.row + 1}"
    return f"{each.known.name} ({row})" if each.known.name else row


def _fault(rule: Rule, result: Result) -> str:
    assert result.judgement is not None
    if rule.key is RuleKey.LEFT_IN:
        names = list(map(reading_name, result.judgement.to_reject[:_MOST_NAMED]))
        verb = "is" if rule.found == 1 else "are"
        return f"{listed(names, rule.found)} {verb} outside the limits and still in the fit"
    if rule.key is RuleKey.EACH_CONTROL_LEVEL:
        levels = (
            each
            for each in result.judgement.controls
            if each.passes is False and not each.is_diluted
        )
        names = [each.name or exact(each.nominal) for each in levels]
        return f"too few controls pass at {listed(names[:_MOST_NAMED], len(names))}"
    if rule.key is RuleKey.CONTROLS_IN_RANGE:
        if not rule.of:
            return "there are no controls"
        covered = counted(rule.found, "level")
        return f"the accepted range covers {covered} of controls, not {rule.needed}"
    what = "levels of standards" if rule.key is RuleKey.LEVELS else rule.key
    return f"{rule.found:,} of {rule.of:,} {what} pass, and {rule.needed:,} must"


def _wanted(key: RuleKey, limits: Acceptance) -> str:
    def limit(value: float) -> str:
        return f"{number(value, 3)}%"

    of_a_level = f"Levels where {limit(limits.level_share)} or more of the {{}} pass"
    return {
        RuleKey.STANDARDS: (
            f"Standards within {limit(limits.standard)} "
            f"({limit(limits.lowest)} at the lowest level)"
        ),
        RuleKey.LEVELS: of_a_level.format("standards"),
        RuleKey.LEFT_IN: "Failing standards still in the fit",
        RuleKey.CONTROLS: f"Controls within {limit(limits.control)}",
        RuleKey.EACH_CONTROL_LEVEL: of_a_level.format("controls"),
        RuleKey.CONTROLS_IN_RANGE: "Levels of controls in the accepted range",
    }[key]


def rules_table(result: Result) -> LazyTable:
    rules, limits = result.judgement.rules if result.judgement else [], _acceptance(result)

    def entry(place: int) -> Entry:
        assert limits is not None
        rule = rules[place]
        found = (
            f"{rule.found:,}" if rule.key is RuleKey.LEFT_IN else f"{rule.found:,} of {rule.of:,}"
        )
        texts = [
            _wanted(rule.key, limits),
            found,
            f"{rule.needed:,}",
            "met" if rule.holds else "not met",
        ]
        return Entry(texts, not rule.holds)

    return LazyTable(["Rule", "Found", "Needed", ""], len(rules), entry)


def accepted_range(result: Result) -> str:
    if not (result.judgement and result.judgement.range):
        return ""
    low, high = map(result.x.text, result.judgement.range)
    if not result.judgement.passes:
        return f"The standards that pass run from {low} to {high}."
    return f"The accepted range of {result.x.name} is {low} to {high}."


def levels_table(result: Result, *, of_controls: bool) -> LazyTable:
    """One line for each reading. The first of a level also holds the level's figures."""
    fit, judged = result.fit, result.judgement
    assert fit is not None and judged is not None and fit.x.kind is Kind.NUMBER
    levels = judged.controls if of_controls else judged.standards
    readings = [(level, at) for level in levels for at in range(len(level.readings))]

    def entry(place: int) -> Entry:
        level, at = readings[place]
        each, dilution = level.readings[at], level.readings[at].known.dilution if of_controls else 1
        error = each.error if each.error is None or not of_controls else 100 + each.error
        # An error just outside its limit must not be shown as on it.
        excess = abs(each.error or 0) - (level.allowed or math.inf)
        figures = [x_text(fit, level.mean), percent_text(level.bias), percent_text(level.cv)]
        texts = [
            each.known.name or f"Row {each.known.row + 1}",
            number(level.nominal, 6),
            "" if math.isnan(each.known.y) else shown_reading(fit, each.known.y),
            "" if each.found is None else x_text(fit, each.found, dilution),
            percent_text(error, excess if excess > 1e-9 else 0.1),
            *(figures if at == 0 and level.mean is not None else [""] * 3),
            _outcome(each, level, is_first=at == 0),
        ]
        return Entry(texts, each.passes is False, [each.known.point])

    own = "Recovery %" if of_controls else "Error %"
    header = ["Control" if of_controls else "Standard", "Nominal", "Reading", "Found", own]
    return LazyTable([*header, "Mean", "Bias %", "CV %", ""], len(readings), entry)


def _outcome(each: ReadBack, level: NominalLevel, *, is_first: bool) -> str:
    if each.known.is_rejected:
        text = "rejected" + (f": {each.known.reason}" if each.known.reason else "")
    elif math.isnan(each.known.y):
        text = "no reading"
    else:
        text = {True: "pass", False: "fail", None: ""}[each.passes]
    text += " (diluted, so not counted)" if level.is_diluted and level.allowed else ""
    return (
        f"{text}; level fails"
        if is_first and level.passes is False and level.readings[1:]
        else text
    )


def unpassed_verdict(result: Result) -> str:
    """Empty unless the run is judged and does not pass. Its samples are never shown without it."""
    words = verdict(result)
    return words if words and not run_passes(result) else ""


def verdict_sections(result: Result, whose: str = "") -> list[Section]:
    if not (sentence := verdict_sentence(result)):
        return []
    table = rules_table(result).first()
    notes = distinct([accepted_range(result), "Blanks do not count towards the verdict."])
    return [Section(f"Verdict{whose}", table, notes, "", sentence)]


def level_sections(result: Result, most: int | None = None, whose: str = "") -> list[Section]:
    sections = []
    for of_controls in (False, True) if result.judgement else ():
        table = levels_table(result, of_controls=of_controls)
        title = "Controls" if of_controls else "Standards"
        notes = distinct([shortened(table.length, most, title.lower())])
        if table.length:
            sections.append(Section(title + whose, table.first(most), notes))
    return sections

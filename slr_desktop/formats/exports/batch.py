"""Several files under the same settings: one row for each, and all their samples in one table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from slr_desktop.formats.exports.exported_fit import ExportedFit, one_line
from slr_desktop.formats.exports.sheets import Cell
from slr_desktop.formats.writing import safely_written
from slr_desktop.model.errors import NO_MEMORY, InputError
from slr_desktop.model.lines.least_squares import least_squares
from slr_desktop.model.lines.line import Line
from slr_desktop.model.numbers import counted, level_text, number, share
from slr_desktop.model.result import Result
from slr_desktop.model.text.calibration_tables import interval_text, unchecked_note, x_text
from slr_desktop.model.text.cautions import Tone, standing
from slr_desktop.model.text.fit_tables import Entry, LazyTable
from slr_desktop.model.text.run_sections import (
    broken_rules,
    own_cautions,
    run_cautions,
    run_passes,
    tolerated_faults,
    unpassed_verdict,
    verdict,
    verdict_sentence,
    whole_verdict,
)
from slr_desktop.model.text.section import distinct
from slr_desktop.model.text.wording import interval_level

_ROWS_NAMED = 8


class FileResult(NamedTuple):
    """It keeps none of the file's rows, so that many large files fit in memory."""

    path: Path
    result: Result | None
    statement: Sequence[str] = ()
    problem: str = ""
    """Why there is no result."""

    @classmethod
    def of(cls, path: Path, exported: ExportedFit) -> FileResult:
        return cls(path, exported.result, exported.statement(_ROWS_NAMED))

    @classmethod
    def failed(cls, path: Path, error: InputError | MemoryError) -> FileResult:
        return cls(
            path,
            None,
            problem=NO_MEMORY if isinstance(error, MemoryError) else one_line(str(error)),
        )


class BatchSample(NamedTuple):
    file: int
    group: str
    result: Result
    place: int


def file_names(paths: Sequence[Path]) -> list[str]:
    """Files of the same name go by their whole paths."""
    counts = Counter(path.name for path in paths)
    return [one_line(path.name if counts[path.name] == 1 else str(path)) for path in paths]


def distinct_stems(paths: Sequence[Path]) -> list[str]:
    """For files that are made from these, so that none overwrites another."""
    stems: dict[str, str] = {}
    for path in paths:
        stem, count = path.stem, 1
        while stem.casefold() in stems:
            stem = f"{path.stem} ({(count := count + 1)})"
        stems[stem.casefold()] = stem
    return list(stems.values())


def _verdict(each: FileResult) -> tuple[str, bool]:
    """The run's, or else the checks', and whether it needs attention."""
    if (result := each.result) is None:
        return each.problem, True
    words, tone = standing(result)
    if not verdict(result):
        return words, tone is Tone.WARNING
    own, words = result.by_group_in_run.values(), whole_verdict(result)
    if not all(map(run_passes, own)):
        why = broken_rules(result) if len(own) == 1 else ""
        return f"{words}: {why}" if why else words, True
    flagged = sum(bool(run.estimate(at).flags) for run in own for at in range(len(run.samples)))
    remarks = ["with cautions"] if run_cautions(result) else []
    remarks += (fault for run in own for fault in tolerated_faults(run))
    remarks += [f"{counted(flagged, 'sample')} flagged"] if flagged else []
    return ", ".join([words, *remarks]), bool(remarks)


def _r_squared(fit: Line) -> float | None:
    return own.r_squared if (own := least_squares(fit)) else None


def files_table(results: Sequence[FileResult]) -> LazyTable:
    names = file_names([each.path for each in results])

    def entry(place: int) -> Entry:
        figures, (words, is_flagged) = [""] * 4, _verdict(results[place])
        if (result := results[place].result) and (fit := result.fit):
            figures = [f"{fit.n:,}", *(number(each, padded=True) for each in (fit.b, fit.a))]
            figures.append("" if (r := _r_squared(fit)) is None else share(r, padded=True))
        return Entry([names[place], *figures, words], is_flagged)

    return LazyTable(["File", "n", "Slope", "Intercept", "R²", ""], len(results), entry)


def batch_samples(results: Sequence[FileResult]) -> list[BatchSample]:
    return [
        BatchSample(file, group, result, place)
        for file, each in enumerate(results)
        for group, result in (each.result.by_group_in_run if each.result else {}).items()
        for place in range(len(result.samples))
    ]


def _remarks(each: BatchSample) -> list[str]:
    """A result from a run that does not pass is never shown without that."""
    flags: list[str] = list(each.result.estimate(each.place).flags)
    return flags + (["its run does not pass"] if unpassed_verdict(each.result) else [])


def samples_table(results: Sequence[FileResult]) -> LazyTable:
    samples, names = batch_samples(results), file_names([each.path for each in results])

    def entry(place: int) -> Entry:
        each = samples[place]
        line, estimate = each.result.line, each.result.estimate(each.place)
        assert line is not None
        name = " ".join(filter(None, [estimate.sample.name, each.group and f"({each.group})"]))
        found = [x_text(line, estimate.x, estimate.sample.dilution), interval_text(line, estimate)]
        found = found if estimate.sample.readings else ["", ""]
        remarks = _remarks(each)
        notes = [*remarks, *(["corrected interval"] if each.result.corrected else [])]
        return Entry([names[each.file], name, *found, ", ".join(notes)], bool(remarks))

    fit = samples[0].result.fit if samples else None
    found = [fit.x.name, f"Interval ({interval_level(fit)})"] if fit else ["x", "Interval"]
    return LazyTable(["File", "Sample", *found, ""], len(samples), entry)


def _file_rows(results: Sequence[FileResult]) -> Iterator[list[Cell]]:
    yield ["File", "n", "Slope", "Intercept", "R squared", "Verdict", "Model", "Notes", "SHA-256"]
    for name, each in zip(file_names([each.path for each in results]), results, strict=True):
        if each.result is None or (fit := each.result.fit) is None:
            yield [name, None, None, None, None, "No result", None, each.problem, None]
            continue
        (method, *notes), source = each.statement, each.result.settings.source
        figures, checksum = (
            [fit.n, fit.b, fit.a, _r_squared(fit)],
            source.checksum if source else None,
        )
        yield [name, *figures, _verdict(each)[0], method, " ".join(notes), checksum]


def _sample_rows(results: Sequence[FileResult]) -> Iterator[list[Cell]]:
    names = file_names([each.path for each in results])
    for place, each in enumerate(batch_samples(results)):
        result, estimate = each.result, each.result.estimate(each.place)
        sample, level = estimate.sample, level_text(result.settings.level)
        notes = [*estimate.flags, estimate.reason, unchecked_note(result)]
        cells: dict[str, Cell] = {
            "File": names[each.file],
            **({"Group": each.group} if result.settings.group_column is not None else {}),
            "Sample": sample.name,
            "Readings": len(sample.readings),
            f"Mean {result.y.name}": estimate.y,
            "CV of the readings %": sample.cv,
            "Dilution": sample.dilution,
            f"Estimated {result.x.name}": estimate.x,
            f"{level} low": estimate.low,
            f"{level} high": estimate.high,
            "Note": "; ".join(
                filter(None, [*notes, "corrected interval" if result.corrected else ""])
            ),
            "Run": " ".join(distinct([verdict_sentence(result), *own_cautions(result)]))
            or standing(result).text,
        }
        if not place:
            yield list(cells)
        yield list(cells.values())
    for name, own in zip(names, results, strict=True):
        if own.result is None:
            yield list((dict.fromkeys(cells) | {"File": name, "Run": own.problem}).values())


def write_batch_table(
    path: Path, results: Sequence[FileResult], decimal: str, *, of_samples: bool
) -> None:
    from slr_desktop.formats.exports.delimited import Dialect, plain_table

    if of_samples and not batch_samples(results):
        raise InputError("These files have no samples.")
    rows = _sample_rows(results) if of_samples else _file_rows(results)
    with safely_written(path) as file:
        file.write(plain_table(rows, Dialect.of(path.suffix.lower(), decimal)))

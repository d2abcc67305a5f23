"""What `slr fit` does with each file."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from slr_desktop.cli.loading import load
from slr_desktop.formats.exports.exported_fit import ExportedFit
from slr_desktop.model.lines.least_squares import require_least_squares

if TYPE_CHECKING:
    from slr_desktop.formats.reuse import Template

NAME = "{name}"
"""In the path of an export, it stands for the name of the file that was fitted."""


def named_exports(paths: Iterable[Path], stem: str) -> list[Path]:
    return [Path(str(each).replace(NAME, stem)) for each in paths]


def wanted_parts(arguments: Namespace) -> dict[str, bool]:
    limits = arguments.checks or bool(arguments.limits)
    return {"rows": arguments.rows, "checks": arguments.checks, "limits": limits}


def fit_file(
    path: Path, arguments: Namespace, like: Template | None, exports: list[Path]
) -> ExportedFit:
    document, layout = load(path, arguments, like)
    exported = ExportedFit.of(document, path.name)
    if arguments.checks:
        require_least_squares(exported.fit, "--checks is")  # Before any file is written.
    if arguments.simulate:
        exported.simulation()  # Likewise, since it may be refused.
    if exports:
        from slr_desktop.cli.exporting import export

        export(exports, arguments, document, exported, layout)
    return exported

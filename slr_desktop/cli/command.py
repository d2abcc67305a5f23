"""Runs `slr fit`."""

import io
import json
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict

from slr_desktop.cli.arguments import parser
from slr_desktop.cli.loading import load, read
from slr_desktop.formats.exports.exported_fit import ExportedFit
from slr_desktop.model.errors import InputError
from slr_desktop.model.lines.least_squares import require_least_squares


def run(argv: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = parser().parse_args(argv)
    try:
        _fit(arguments)
    except InputError as error:
        print("slr:", " ".join(str(error).split()), file=sys.stderr)
        return 1
    except MemoryError:
        print("slr: There is not enough memory for this file.", file=sys.stderr)
        return 1
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would try to flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _fit(arguments: Namespace) -> None:
    if arguments.plan:
        print(json.dumps(asdict(read(arguments).full_plan()), indent=2))
        return
    document, layout = load(arguments)
    exported = ExportedFit.of(document, arguments.file.name)
    if arguments.checks:
        require_least_squares(exported.fit, "--checks is")  # Before any file is written.
    if arguments.export:
        from slr_desktop.cli.exporting import export

        export(arguments, document, exported, layout)
    if arguments.json:
        from slr_desktop.cli.json_output import json_pieces as pieces
    else:
        from slr_desktop.cli.summary import summary_pieces as pieces
    sys.stdout.writelines(pieces(exported, rows=arguments.rows, checks=arguments.checks))
    sys.stdout.flush()

"""Runs `slr fit`."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict

from slr_desktop.cli.arguments import parser
from slr_desktop.cli.loading import read, template_of
from slr_desktop.cli.one_file import fit_file, named_exports, wanted_parts
from slr_desktop.formats.reading.reader import Reader
from slr_desktop.model.errors import InputError


def run(argv: Sequence[str]) -> int:
    arguments = parser().parse_args(argv)
    try:
        return _fit(arguments)
    except InputError as error:
        print("slr:", " ".join(str(error).split()), file=sys.stderr)
        return 1
    except MemoryError:
        print("slr: There is not enough memory for this file.", file=sys.stderr)
        return 1


def _fit(arguments: Namespace) -> int:
    path, *others = arguments.files
    if arguments.plan:
        if others or arguments.like:
            raise InputError("--plan takes one file, and no --like.")
        print(json.dumps(asdict(read(Reader(path), arguments).full_plan()), indent=2))
        return 0
    like = template_of(arguments.like) if arguments.like else None
    if others or (like and arguments.json):
        from slr_desktop.cli.batch import fit_each

        return fit_each(arguments, like)
    exported = fit_file(path, arguments, like, named_exports(arguments.export, path.stem))
    if arguments.json:
        from slr_desktop.cli.json_output import json_pieces as pieces
    else:
        from slr_desktop.cli.summary import summary_pieces as pieces
    sys.stdout.writelines(pieces(exported, **wanted_parts(arguments)))
    sys.stdout.flush()
    return 0

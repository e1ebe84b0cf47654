# SPDX-License-Identifier: GPL-3.0-or-later
"""Spectra of recordings, and checks of this machine's gr-gpufft."""

import argparse
import importlib
import io
import os
import pkgutil
import signal
import sys
from typing import NoReturn, Optional, Sequence

from . import commands
from .terminal import complain
from .version import VERSION


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        complain("error", f"{message} (see {self.prog} --help)")
        sys.exit(2)


def _make_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="gr-gpufft", description=__doc__)
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{found.name}")
        text = command.__doc__ or ""
        subparser = subparsers.add_parser(
            found.name, help=text.partition("\n")[0], description=text
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    return str(error) or type(error).__name__


def main(argv: Optional[Sequence[str]] = None) -> int:
    """Runs one subcommand and returns its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="surrogateescape")  # file names need not be UTF-8
    args = _make_parser().parse_args(argv)
    try:
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader has gone, as `head` does; Python would flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (ValueError, RuntimeError, OSError, MemoryError) as error:
        complain("error", _describe(error))
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT

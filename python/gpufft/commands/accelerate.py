# SPDX-License-Identifier: GPL-3.0-or-later
"""Convert a Companion flowgraph's FFT chains to this module's blocks.

It writes a new file, and prints what it changed, what it left and why. Nothing in the
flowgraph is run.
"""

import argparse
from pathlib import Path

from ..outputs import check_outputs, replace_text
from ..terminal import without_controls


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "flowgraph", metavar="OLD.grc", type=Path, help="in YAML, or the XML of 3.7"
    )
    parser.add_argument(
        "-o", "--output", metavar="NEW.grc", type=Path,
        help="the new flowgraph (default: OLD_gpu.grc, beside the old, if there is none)",
    )
    parser.add_argument(
        "--all", action="store_true",
        help="also convert feedback loops, low rates and short filters",
    )


def run(args: argparse.Namespace) -> int:
    # Only this subcommand needs PyYAML.
    from ..accelerate import conversion, document

    source = args.flowgraph
    old = document.read(source)
    target = args.output or source.with_name(f"{source.stem}_gpu.grc")
    check_outputs({"-o": target}, [source.absolute()])
    if target.suffix.lower() != ".grc":
        raise ValueError(f"-o writes a flowgraph, so {target} must end in .grc")
    if not args.output and (target.exists() or target.is_symlink()):
        raise ValueError(f"{target} exists, and may have been edited; -o replaces it")
    new, report = conversion.convert(old, args.all)
    replace_text(target, document.to_text(new))
    print(*report, without_controls(f"Wrote {target}"), sep="\n")
    return 0

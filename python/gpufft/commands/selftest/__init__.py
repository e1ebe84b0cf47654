# SPDX-License-Identifier: GPL-3.0-or-later
"""Check this machine's results against NumPy, and print a report for a bug.

It runs each algorithm, kernel family and precision through real flowgraphs. The exit
status is 1 if any check fails. The first run takes longest, as it compiles the kernels.
"""

import argparse
import os
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from gnuradio import gr

from ... import gpufft_python as gpufft
from ...terminal import printable
from ..info import report
from .checks import Check, all_checks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", default="auto", help="auto, gpu, gpu:N or cpu")
    parser.add_argument(
        "--only",
        default="",
        metavar="TEXT",
        help="run only the checks whose names contain this",
    )


def run(args: argparse.Namespace) -> int:
    checks = [check for check in all_checks() if args.only in check.name]
    if not checks:
        raise ValueError(f"no check has {args.only!r} in its name")
    # GNU Radio warns of every ring that it rounds up.
    gr.logging().set_default_level(gr.log_levels.err)
    start = time.monotonic()
    print("\n".join(report()), flush=True)
    device = gpufft.convert(1, "rf32", "rf32", device=args.device).device()
    print(
        f"{'Testing':<11}{device}\n\n{'':<6}{'check':<40}{'error':>9}{'bound':>9}",
        flush=True,
    )

    # Making a block compiles its kernels, which is most of the time.
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        made = [pool.submit(check.make, device=device.split()[0]) for check in checks]
        failures = sum(not _passes(check, made.pop(0)) for check in checks)
    finally:
        pool.shutdown(cancel_futures=True)

    ending = f"of {len(checks)} checks on {device} in {time.monotonic() - start:.0f} s"
    if failures:
        print(
            f"\nFAILED {failures} {ending}. Please paste all of this into a bug report."
        )
    else:
        print(f"\nPassed {len(checks)} {ending}.")
    return int(failures > 0)


def _passes(check: Check, made: "Future[Any]") -> bool:
    try:
        block = made.result()
        error = check.error_of(block)
    except (RuntimeError, ValueError, MemoryError) as cause:
        print(f"{'FAIL':<6}{check.name:<40}{printable(str(cause))}", flush=True)
        return False
    passed = error <= check.bound
    line = (
        f"{'ok' if passed else 'FAIL':<6}{check.name:<40}{error:>9.1e}{check.bound:>9.1e}"
    )
    print(
        line if passed or not hasattr(block, "plan") else f"{line}  {block.plan()}",
        flush=True,
    )
    return passed

# SPDX-License-Identifier: GPL-3.0-or-later
"""The subcommands of gr-gpufft: one for each module or package in this folder.

A subcommand's docstring is its help, and it defines two functions:

    def add_arguments(parser: argparse.ArgumentParser) -> None
    def run(args: argparse.Namespace) -> int     # the exit status

It reports a failure by raising ValueError, RuntimeError or OSError.
"""

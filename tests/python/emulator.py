# SPDX-License-Identifier: GPL-3.0-or-later
"""Injects faults into the emulated devices and reads their counters.

The Python twin of tests/emulator/control.h; docs/testing.md lists the names.
"""

import ctypes
import functools
import os
from pathlib import Path

ALWAYS = -1


@functools.lru_cache(maxsize=None)
def _module():
    for folder in os.environ.get("GPUFFT_BACKEND_PATH", "").split(":"):
        if folder and (file := Path(folder, "emulator.so")).exists():
            return ctypes.CDLL(str(file))
    raise RuntimeError("there is no emulated device: run under scripts/env")


def _call(function, name, *numbers):
    entry = getattr(_module(), f"gpufft_emulator_{function}")
    entry.restype = ctypes.c_int64
    result = entry(name.encode(), *map(ctypes.c_int64, numbers))
    if result < 0:
        raise KeyError(f"the emulator has no {name}")
    return result


def fail(kind, nth=1, times=1):
    """Fails the nth call of a kind from now on, and those right after it."""
    _call("fail", kind, nth, times)


def set(setting, value):
    _call("set", setting, value)


def count(counter):
    return _call("count", counter)


def reset():
    """Drops planned faults, ends hangs, and restores all but the live counters."""
    _call("reset", "")

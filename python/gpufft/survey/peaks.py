# SPDX-License-Identifier: GPL-3.0-or-later
"""The strongest signals in a spectrum."""

import numpy as np

from .totals import Floats

# A smaller rise is ripple on the same signal.
_RISE_DB = 3.0


def find_peaks(levels_db: Floats, most: int) -> list[int]:
    """The bins of the highest peaks, highest first, with one for each signal."""
    unclaimed = levels_db.copy()
    peaks: list[int] = []
    while len(peaks) < most and np.isfinite(unclaimed.max()):
        peak = int(unclaimed.argmax())
        first = peak - _slope_length(levels_db[peak::-1]) + 1
        unclaimed[first:peak + _slope_length(levels_db[peak:])] = -np.inf
        peaks.append(peak)
    return peaks


def _slope_length(levels_db: Floats) -> int:
    """Counts the bins from a peak to the bottom of the valley before the next one."""
    rises = np.flatnonzero(levels_db - np.minimum.accumulate(levels_db) > _RISE_DB)
    return int(levels_db[: rises[0]].argmin()) + 1 if len(rises) else len(levels_db)

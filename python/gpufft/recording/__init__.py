# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads recordings as SDR programs save them, from files or pipes."""

from .datatype import Datatype
from .reader import Recording, open_recording

__all__ = ["Datatype", "Recording", "open_recording"]

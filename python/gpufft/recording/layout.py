# SPDX-License-Identifier: GPL-3.0-or-later
"""What a file's name, header or metadata says about its samples."""

from dataclasses import dataclass, field
from typing import NamedTuple, Optional

from .datatype import Datatype

MAX_METADATA_BYTES = 64 << 20
MAX_CHANNELS = 4096


class Span(NamedTuple):
    """A run of sample bytes in a file."""

    offset: int
    length: int


@dataclass
class Layout:
    """Where the samples lie and what they mean. None is unknown."""

    datatype: Datatype
    spans: list[Span]
    channels: int = 1
    rate: Optional[float] = None
    center: Optional[float] = None
    description: str = ""
    warnings: list[str] = field(default_factory=list)

# SPDX-License-Identifier: GPL-3.0-or-later
"""SDRangel's .sdriq files."""

import struct
import zlib
from typing import Optional

from .datatype import Datatype
from .layout import Layout, Span
from .source import Source

# Rate, centre, start time, bits in a number, a filler, and the CRC-32 of all those.
_HEADER = struct.Struct("<IQ8xI4xI")
_DATATYPES = {16: Datatype.parse("ci16"), 24: Datatype.parse("ci32q23")}


def is_sdriq(head: bytes) -> bool:
    if len(head) < _HEADER.size:
        return False
    _, _, bits, checksum = _HEADER.unpack_from(head)
    return bits in _DATATYPES and checksum == zlib.crc32(head[:_HEADER.size - 4])


def read_sdriq(source: Source, datatype: Optional[Datatype]) -> Layout:
    rate, center, bits, _ = _HEADER.unpack(source.read(_HEADER.size))
    return Layout(
        datatype or _DATATYPES[bits],
        [Span(source.position, source.rest())],
        rate=rate or None,
        center=center,
    )

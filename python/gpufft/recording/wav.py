# SPDX-License-Identifier: GPL-3.0-or-later
"""WAV and RF64 headers, as SDR programs write them."""

import re
import struct
from typing import Optional

from .datatype import Datatype
from .layout import MAX_CHANNELS, MAX_METADATA_BYTES, Layout, Span
from .source import Source

MAX_CHUNKS = 1000
_KEPT_BYTES = 1 << 16
_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
_KINDS = {
    (_PCM, 8): "u",
    (_PCM, 16): "i",
    (_PCM, 24): "i",
    (_PCM, 32): "i",
    (_FLOAT, 32): "f",
    (_FLOAT, 64): "f",
}
# Programs that write to a pipe put a length near 2^31 or 2^32 in place of the real one.
_PLACEHOLDER_LENGTH = 0x7FFF0000


def is_wav(source: Source) -> bool:
    head = source.peek(12)
    return head[:4] in (b"RIFF", b"RF64", b"BW64") and head[8:] == b"WAVE"


def read_wav(source: Source, datatype: Optional[Datatype]) -> Layout:
    """Reads the header. Pairs of channels are I and Q, unless `datatype` is real."""
    chunks, length = _read_to_data(source)
    if len(chunks.get(b"fmt ", b"")) < 16:
        raise ValueError("the WAV header has no complete fmt chunk before its samples")
    if len(chunks.get(b"ds64", b"")) >= 16 and length == 0xFFFFFFFF:
        length = int.from_bytes(chunks[b"ds64"][8:16], "little")

    layout = _read_format(chunks[b"fmt "], datatype)
    layout.center = _center(chunks.get(b"auxi", b""))
    if not _is_believable(source, length):
        if source.size is not None:
            layout.warnings.append(
                f"the WAV header promises {length} bytes of samples, and "
                f"{source.rest()} follow it; reading to the end of the file"
            )
        length = source.rest()
    layout.spans = [Span(source.position, length)]
    return layout


def _read_to_data(source: Source) -> tuple[dict[bytes, bytes], int]:
    """Returns the chunks that matter, and the declared length of the samples."""
    source.read(12)
    chunks: dict[bytes, bytes] = {}
    for _ in range(MAX_CHUNKS):
        header = source.read(8)
        if len(header) < 8:
            raise ValueError("the WAV file ends before its data chunk")
        name, length = struct.unpack("<4sI", header)
        if name == b"data":
            return chunks, length
        end = source.position + length
        if end > MAX_METADATA_BYTES:
            raise ValueError(
                f"the WAV header is longer than {MAX_METADATA_BYTES >> 20} MiB"
            )
        if name in (b"fmt ", b"ds64", b"auxi"):
            chunks[name] = source.read(min(length, _KEPT_BYTES))
        source.move_to(end)
        # Not every program writes the padding that an odd length calls for.
        if length % 2 and source.peek(1) == b"\0":
            source.read(1)
    raise ValueError(f"the WAV header has more than {MAX_CHUNKS} chunks")


def _read_format(chunk: bytes, datatype: Optional[Datatype]) -> Layout:
    code, channels, rate, _, _, bits = struct.unpack_from("<HHIIHH", chunk)
    if code == _EXTENSIBLE:
        code = int.from_bytes(chunk[24:26], "little")
    bits = (bits + 7) // 8 * 8  # 12 bits are stored in the top of 16
    if (code, bits) not in _KINDS:
        raise ValueError(
            f"WAV encoding {code} with {bits} bits is not plain PCM or float"
        )
    if not 1 <= channels <= MAX_CHANNELS:
        raise ValueError(
            f"the WAV header has {channels} channels, not 1 to {MAX_CHANNELS}"
        )
    datatype = datatype or Datatype(channels % 2 == 0, _KINDS[code, bits], bits)
    count, spare = divmod(channels * bits // 8, datatype.sample_bytes)
    if spare:
        raise ValueError(
            f"--format {datatype} does not fit {channels} channels of {bits} bits"
        )
    return Layout(datatype, [], channels=count, rate=rate or None)


def _center(auxi: bytes) -> Optional[float]:
    """SDR Console writes XML; the others, two 16-byte times and then the frequency."""
    text = auxi.replace(b"\0", b"")
    if b"<?xml" in text[:8]:
        match = re.search(rb'RadioCenterFreq="([0-9]{1,12})"', text)
        return float(match[1]) if match else None
    return int.from_bytes(auxi[32:36], "little") or None


def _is_believable(source: Source, length: int) -> bool:
    """A recorder that was killed, or passed 4 GiB, leaves a wrong length."""
    if source.size is None:
        return 0 < length < _PLACEHOLDER_LENGTH
    start, spare = source.position, source.rest() - length
    if spare < 8:
        return spare >= 0
    source.move_to(start + length + length % 2)
    following = source.read(8)
    source.move_to(start)
    is_chunk = re.fullmatch(rb"[\w ]{4}", following[:4]) is not None
    return is_chunk and int.from_bytes(following[4:], "little") <= spare

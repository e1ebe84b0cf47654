# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds out what a file holds, and hands out its samples in chunks."""

import contextlib
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Optional

import numpy as np

from .datatype import Bytes, Datatype
from .layout import Layout, Span
from .names import read_name
from .sigmf import read_sigmf
from .source import Source
from .wav import is_wav, read_wav

_CHUNK_BYTES = 1 << 20
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zip", ".7z")


@dataclass
class Recording:
    """One channel of an open recording."""

    path: Path  # of the samples
    source: Source
    layout: Layout
    channel: int

    @property
    def name(self) -> str:
        return "standard input" if str(self.path) == "-" else self.path.name

    @property
    def samples(self) -> Optional[int]:
        """The length, which a pipe does not tell."""
        if self.source.size is None:
            return None
        return sum(span.length for span in self.layout.spans) // self._stride

    def chunks(self) -> Iterator[Bytes]:
        """Yields the bytes of whole samples in the format `layout.datatype.decoded`."""
        datatype, spare = self.layout.datatype, b""
        for piece in self._pieces():
            stored = spare + piece
            whole = len(stored) - len(stored) % self._stride
            spare = stored[whole:]
            if whole:
                shape = (-1, self.layout.channels, datatype.sample_bytes)
                samples = np.frombuffer(stored, np.uint8, whole).reshape(shape)
                yield datatype.decode(samples[:, self.channel])
        if spare and not self.source.stop.is_set():
            self.layout.warnings.append(
                f"the last sample is cut off after {len(spare)} of its {self._stride} "
                "bytes, and is left out"
            )

    def _pieces(self) -> Iterator[bytes]:
        for offset, left in self.layout.spans:
            self.source.move_to(offset)
            while left and (piece := self.source.read_some(min(left, _CHUNK_BYTES))):
                left -= len(piece)
                yield piece

    @property
    def _stride(self) -> int:
        return self.layout.channels * self.layout.datatype.sample_bytes


@contextlib.contextmanager
def open_recording(
    path: Path, datatype: Optional[Datatype] = None, channel: int = 0
) -> Iterator[Recording]:
    """Opens a file, or standard input for "-". `datatype` overrides the file's own."""
    with contextlib.ExitStack() as stack:
        try:
            if path.suffix.lower() in _COMPRESSED:
                raise ValueError("the file is compressed; unpack it, or pipe it to -")
            sigmf = None if str(path) == "-" else read_sigmf(path, datatype)
            data = sigmf[0] if sigmf else path
            source = stack.enter_context(contextlib.closing(Source(data)))
            layout = sigmf[1] if sigmf else _read_layout(path, source, datatype)
            if not 0 <= channel < layout.channels:
                raise ValueError(
                    f"--channel {channel} is not from 0 to {layout.channels - 1}"
                )
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error
        named = read_name(data)
        layout.rate = layout.rate or named.rate
        layout.center = named.center if layout.center is None else layout.center
        yield Recording(data, source, layout, channel)


def _read_layout(path: Path, source: Source, datatype: Optional[Datatype]) -> Layout:
    if is_wav(source):
        return read_wav(source, datatype)
    datatype = datatype or read_name(path).datatype
    if not datatype:
        raise ValueError(
            "neither a name nor a header tells the sample format; give --format: "
            "cu8 (RTL-SDR), ci8 (HackRF), ci16, cf32 (GNU Radio) or another SigMF type"
        )
    return Layout(datatype, [Span(source.position, source.rest())])

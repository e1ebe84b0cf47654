# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds out what a file holds, and hands out its samples in chunks."""

import contextlib
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Optional

import numpy as np

from . import archive, file_meta, sigmf
from .datatype import Bytes, Datatype
from .layout import Layout, Span
from .names import REAL_OR_COMPLEX, datatype_of, read_name
from .sdriq import is_sdriq, read_sdriq
from .source import Source, open_source
from .wav import is_wav, read_wav

_CHUNK_BYTES = 1 << 20
_HEAD_BYTES = archive.TAR_MAGIC_END  # the longest that any kind needs to be known
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".7z")
_CONTAINERS = (sigmf.META, sigmf.DATA, file_meta.DETACHED, ".wav", ".sdriq")


@dataclass
class Recording:
    """One channel of an open recording."""

    path: Path  # of the samples
    source: Source
    layout: Layout
    channel: int
    sidecar: Optional[Path] = None  # with the metadata or the headers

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
        for piece in self._gathered():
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

    def _gathered(self) -> Iterator[bytes]:
        """Joins a file's short spans, as each chunk has its price further on."""
        least = 1 if self.source.size is None else _CHUNK_BYTES
        pieces, length = [], 0
        try:
            for piece in self._pieces():
                pieces.append(piece)
                length += len(piece)
                if length >= least:
                    yield b"".join(pieces)
                    pieces, length = [], 0
        except archive.DAMAGE as error:
            raise ValueError(f"{self.path}: {archive.describe_damage(error)}") from error
        yield b"".join(pieces)

    def _pieces(self) -> Iterator[bytes]:
        for offset, left in self.layout.spans:
            if self.source.stop.is_set():
                return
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
            recording = _open(path, datatype, channel, stack)
            layout = recording.layout
            if not 0 <= channel < layout.channels:
                raise ValueError(
                    f"--channel {channel} is not from 0 to {layout.channels - 1}"
                )
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error
        _complete_from_name(layout, recording.path)
        yield recording


def has_recording_name(path: Path) -> bool:
    """Whether the ending is a recording's. The rest is shared by pictures of it."""
    suffix = path.suffix.lower()
    return (
        suffix in _CONTAINERS
        or suffix[1:] in REAL_OR_COMPLEX
        or datatype_of(suffix[1:]) is not None
        or archive.has_archive_name(path)
    )


def _open(
    path: Path, datatype: Optional[Datatype], channel: int, stack: contextlib.ExitStack
) -> Recording:
    if archive.has_archive_name(path) and path.is_file():
        contents = archive.open_archive(path, stack)
        layout = sigmf.read_metadata(contents.metadata, contents.data, datatype)
        layout.packed_member = contents.packed_member
        return Recording(path, contents.source, layout, channel)
    if path.suffix.lower() in _COMPRESSED and path.is_file():
        raise ValueError("the file is compressed; unpack it first")
    if str(path) != "-":
        if meta := sigmf.find_metadata(path, datatype):
            data, layout = sigmf.read_pair(meta, datatype)
            source = stack.enter_context(open_source(data))
            return Recording(data, source, layout, channel, meta)
        if pair := file_meta.find_detached(path):
            data, headers = pair
            source = stack.enter_context(open_source(data))
            layout = file_meta.read_detached(source, headers, datatype)
            return Recording(data, source, layout, channel, headers)
    source = stack.enter_context(open_source(path))
    return Recording(path, source, _read_layout(path, source, datatype), channel)


def _read_layout(path: Path, source: Source, datatype: Optional[Datatype]) -> Layout:
    head, doubts = source.peek(_HEAD_BYTES), dict[str, str]()
    named = read_name(path, doubts)
    if is_wav(head):
        return read_wav(source, datatype, named.center)
    if is_sdriq(head):
        return read_sdriq(source, datatype)
    if file_meta.is_file_meta(head):
        return file_meta.read_inline(source, datatype)
    if archive.is_tar(head):
        raise ValueError("an archive is read only from a file whose name ends in .sigmf")
    spans = [Span(source.position, source.rest())]
    if datatype:
        return Layout(datatype, spans)
    if not named.datatype:
        extension = path.suffix.lower()[1:]
        raise ValueError(_why_no_format(extension) if head else "it holds no samples")
    warnings = [doubts["datatype"]] if "datatype" in doubts else []
    return Layout(named.datatype, spans, warnings=warnings)


def _why_no_format(extension: str) -> str:
    if number := REAL_OR_COMPLEX.get(extension):
        return (
            f".{extension} is real from some programs, and I and Q from others; "
            f"give --format r{number} or c{number}"
        )
    if extension == "sdriq":
        return (
            "the header is cut off, or its checksum is wrong; give --format ci16 or "
            "ci32q23, and --rate, to read the file as raw samples"
        )
    if extension == "wav":
        return (
            "the WAV header is missing or cut off; give --format and --rate to read the "
            "file as raw samples"
        )
    return (
        "neither a name nor a header tells the sample format; give --format: "
        "cu8 (RTL-SDR), ci8 (HackRF), ci16, cf32 (GNU Radio) or another SigMF type"
    )


def _complete_from_name(layout: Layout, path: Path) -> None:
    doubts: dict[str, str] = {}
    named = read_name(path, doubts)
    for field in ("rate", "center"):
        if getattr(layout, field) is None:
            setattr(layout, field, getattr(named, field))
            if field in doubts:
                layout.doubts[field] = doubts[field]

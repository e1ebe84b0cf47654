# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs a recording through the spectrum block."""

import collections
import time
from dataclasses import dataclass
from typing import Any, Callable, Iterator, Literal, Optional, cast

import numpy as np
from gnuradio import gr

from ..gpufft_python import spectrum
from ..recording import Recording
from ..recording.datatype import Bytes
from .totals import WATERFALL_ROWS, Floats, Totals

# The samples of one average are kept until it is finished, which bounds its length.
_MOST_SAMPLES_PER_AVERAGE = 1 << 20
_PIPE_SAMPLES_PER_AVERAGE = 1 << 12
_DONE = -1

Arrays = list[np.ndarray[Any, Any]]


@dataclass(frozen=True)
class Settings:
    """The spectrum block's arguments that the user chooses."""

    size: int
    hop: int
    window: str
    scale: Literal["power", "density"]
    device: str

    def frames_in(self, samples: int) -> int:
        return max(0, (samples - self.size) // self.hop + 1)


@dataclass
class Survey:
    """The spectrum of a whole recording."""

    recording: Recording
    settings: Settings
    totals: Totals
    samples: int
    seconds: float
    device: str

    @property
    def frequencies(self) -> Floats:
        """Each bin's frequency, rising; in cycles per sample if the rate is unknown."""
        layout, size = self.recording.layout, self.settings.size
        first = -(size // 2) if layout.datatype.is_complex else 0
        bins = np.arange(len(self.totals.max), dtype=np.float64) + first
        return (layout.center or 0.0) + bins * (layout.rate or 1.0) / size

    @property
    def level_unit(self) -> str:
        if self.settings.scale == "power":
            return "dBFS"
        return "dBFS/Hz" if self.recording.layout.rate else "dBFS/(cycle/sample)"


def measure(
    recording: Recording, settings: Settings, on_progress: Callable[[int], None]
) -> Survey:
    """Measures every frame of the recording, telling `on_progress` the samples read."""
    if recording.samples is not None:
        _require_a_frame(recording, settings, recording.samples)
    sample_bytes = recording.layout.datatype.decoded.sample_bytes
    average = _frames_per_average(recording.samples, settings)
    block = _make_block(recording, settings, average)
    totals = Totals(block.output_signature().sizeof_stream_item(0) // gr.sizeof_float)
    history = _History((average * settings.hop + settings.size) * sample_bytes)

    def chunks() -> Iterator[Bytes]:
        for chunk in recording.chunks():
            history.append(chunk)
            on_progress(history.total // sample_bytes)
            yield chunk

    started = time.perf_counter()
    _run(_Source(chunks(), sample_bytes), block, _Sink(totals, average))
    seconds = time.perf_counter() - started
    samples = history.total // sample_bytes
    _require_a_frame(recording, settings, samples)

    # The block emits whole averages only, so the last frames get a shorter one.
    if left := settings.frames_in(samples) - totals.frames:
        tail = history.since(totals.frames * settings.hop * sample_bytes)
        source = _Source(iter([tail]), sample_bytes)
        _run(source, _make_block(recording, settings, left), _Sink(totals, left))
    return Survey(recording, settings, totals, samples, seconds, block.device())


def _require_a_frame(recording: Recording, settings: Settings, samples: int) -> None:
    if not samples:
        raise ValueError(f"{recording.name} holds no samples")
    if samples < settings.size:
        raise ValueError(
            f"{recording.name} holds {samples} samples, fewer than one frame of "
            f"{settings.size}; give a smaller --size"
        )


def _frames_per_average(samples: Optional[int], settings: Settings) -> int:
    if samples is None:
        return max(1, _PIPE_SAMPLES_PER_AVERAGE // settings.hop)
    per_row = -(-settings.frames_in(samples) // WATERFALL_ROWS)
    return max(1, min(per_row, _MOST_SAMPLES_PER_AVERAGE // settings.hop))


def _make_block(recording: Recording, settings: Settings, average: int) -> spectrum:
    return spectrum(
        settings.size,
        input=cast(Any, str(recording.layout.datatype.decoded)),
        window=settings.window,
        hop=settings.hop,
        average=average,
        detector=("mean", "max"),
        scale=settings.scale,
        db=False,
        sample_rate=recording.layout.rate or 1.0,
        device=settings.device,
    )


def _run(source: "_Source", block: spectrum, sink: "_Sink") -> None:
    graph = gr.top_block()
    graph.connect(source, block, sink)
    graph.connect((block, 1), (sink, 1))
    graph.run()
    if failure := source.failure or sink.failure:
        raise failure
    if block.error():
        raise RuntimeError(block.error())


class _History:
    """The end of a stream of chunks."""

    def __init__(self, keep: int) -> None:
        self.total = 0
        self._keep = keep
        self._held = 0
        self._chunks: collections.deque[Bytes] = collections.deque()

    def append(self, chunk: Bytes) -> None:
        self._chunks.append(chunk)
        self.total += len(chunk)
        self._held += len(chunk)
        while self._held - len(self._chunks[0]) >= self._keep:
            self._held -= len(self._chunks.popleft())

    def since(self, offset: int) -> Bytes:
        return np.concatenate(self._chunks)[offset - self.total:]


class _Guarded(gr.sync_block):
    """Ends the graph and keeps the exception, which would hang it if it left `work`."""

    failure: Optional[Exception] = None

    def work(self, input_items: Arrays, output_items: Arrays) -> int:
        try:
            return self.step(input_items or output_items)
        except Exception as error:
            self.failure = error
            return _DONE


class _Source(_Guarded):
    def __init__(self, chunks: Iterator[Bytes], sample_bytes: int) -> None:
        super().__init__("recording", None, [(np.uint8, (sample_bytes,))])
        self._chunks = (chunk.reshape(-1, sample_bytes) for chunk in chunks)
        self._pending: Bytes = np.empty(0, np.uint8)

    def step(self, ports: Arrays) -> int:
        if not len(self._pending):
            self._pending = next(self._chunks, self._pending)
        count = min(len(self._pending), len(ports[0]))
        if not count:
            return _DONE
        ports[0][:count], self._pending = self._pending[:count], self._pending[count:]
        return count


class _Sink(_Guarded):
    def __init__(self, totals: Totals, average: int) -> None:
        super().__init__("totals", 2 * [(np.float32, totals.max.shape)], None)
        self._totals = totals
        self._average = average

    def step(self, ports: Arrays) -> int:
        self._totals.add(ports[0], ports[1], self._average)
        return len(ports[0])

# SPDX-License-Identifier: GPL-3.0-or-later
"""Seeded flowgraphs of our blocks and stock ones, each held against NumPy.

Every edge is a stream of complex samples, so any block can follow any other.
"""

import concurrent.futures
import dataclasses
import itertools
import os
import threading
from typing import Callable

import numpy as np
from gnuradio import blocks, gpufft, gr

import model
import support
from flows import Feeder, collector_for, wait_until

# Few, as a device compiles kernels for each.
FFT_SIZE = 64
SIZES = [1, 3, 8, 64, 96]
PIECE = 192
TAPS = np.hanning(33) / 4


@dataclasses.dataclass
class Edge:
    block: gr.basic_block
    values: np.ndarray
    tags: list
    # Calls a setter with the value that the block has already.
    touch: Callable = lambda: None


class RandomGraph:
    def __init__(self, rng, device):
        self.rng, self.devices = rng, [device, device, device, "cpu"]
        self.graph = gr.top_block()
        self.samples = support.noise(rng, PIECE * int(rng.integers(3, 30)))
        self.tags = [
            (int(at), f"tag{at}") for at in rng.integers(len(self.samples), size=9)
        ]
        self.feeder = Feeder(8, self.seed())
        self.edges = [Edge(self.feeder, self.samples, self.tags)]
        self.read = []
        steps = [self.transform, self.product, self.filter, self.stock, self.join]
        for _ in range(rng.integers(2, 8)):
            self.edges.append(
                support.pick(rng, *steps)(support.pick(rng, *self.edges[-3:]))
            )

        self.sinks = [
            (edge, collector_for(edge.block, seed=self.seed()))
            for edge in self.edges
            if edge.block not in self.read or rng.random() < 0.25
        ]
        for edge, sink in self.sinks:
            self.graph.connect(edge.block, sink)

    def seed(self):
        return int(self.rng.integers(1 << 30))

    def options(self):
        return {
            "device": support.pick(self.rng, *self.devices),
            "batch_bytes": support.pick(
                self.rng, 0, support.log_uniform(self.rng, 500, 50000)
            ),
        }

    def after(self, block, *sources):
        if self.rng.random() < 0.3:
            block.set_max_noutput_items(support.log_uniform(self.rng, 50, 2000))
        for port, source in enumerate(sources):
            self.graph.connect(source.block, (block, port))
            self.read.append(source.block)
        return block

    def transform(self, source):
        block = gpufft.fft(FFT_SIZE, norm="ortho", ports="stream", **self.options())
        values = np.fft.fft(source.values.reshape(-1, FFT_SIZE), norm="ortho").ravel()
        return Edge(
            self.after(block, source), values, source.tags, lambda: block.set_window(None)
        )

    def product(self, source):
        by = np.exp(2j * np.pi * self.rng.random(support.pick(self.rng, *SIZES)))
        block = gpufft.multiply(len(by), by, ports="stream", **self.options())
        values = source.values * np.resize(by, len(source.values))
        return Edge(
            self.after(block, source), values, source.tags, lambda: block.set_by(by)
        )

    def filter(self, source):
        block = gpufft.fft_filter_ccc(1, TAPS, **self.options())
        values = model.fir_filter(source.values, TAPS)
        return Edge(
            self.after(block, source), values, source.tags, lambda: block.set_taps(TAPS)
        )

    def stock(self, source):
        return Edge(
            self.after(blocks.conjugate_cc(), source), source.values.conj(), source.tags
        )

    def join(self, source):
        other = support.pick(self.rng, *self.edges)
        if self.rng.random() < 0.3:
            block, values = blocks.add_cc(), source.values + other.values
        else:
            block = gpufft.multiply(
                support.pick(self.rng, *SIZES), ports="stream", **self.options()
            )
            values = source.values * other.values
        return Edge(self.after(block, source, other), values, source.tags + other.tags)

    def pause(self):
        if self.rng.random() < 0.5:
            self.graph.lock()
            self.graph.unlock()
        else:
            self.graph.stop()
            self.graph.wait()
            self.graph.start()

    def errors(self):
        return "".join(
            edge.block.error() for edge in self.edges if hasattr(edge.block, "error")
        )

    def stream(self):
        """Feeds the samples in parts, and pauses after each once all have come out."""
        cuts = PIECE * self.rng.integers(len(self.samples) // PIECE, size=2)
        bounds = [0, *sorted(cuts), len(self.samples)]
        for start, end in zip(bounds, bounds[1:]):
            tags = [(at - start, key) for at, key in self.tags if start <= at < end]
            self.feeder.feed(support.encode(self.samples[start:end], "cf32"), tags)
            wait_until(
                lambda: self.errors() or all(sink.items >= end for _, sink in self.sinks)
            )
            self.pause()

    def run(self):
        finished = threading.Event()

        def call_setters():
            for edge in itertools.cycle(self.edges):
                edge.touch()
                if finished.wait(0.002):
                    return

        self.graph.start()
        with concurrent.futures.ThreadPoolExecutor() as pool:
            setters = pool.submit(call_setters)
            try:
                self.stream()
            finally:
                finished.set()
                self.graph.stop()
                self.graph.wait()
            setters.result()


@support.on_each_device
class random_flowgraphs:
    def test_samples_and_tags_are_right(self):
        for seed in range(int(os.environ.get("GPUFFT_TEST_FLOWGRAPHS", "15"))):
            with self.subTest(seed=seed):
                case = RandomGraph(np.random.default_rng(seed), self.device)
                case.run()
                self.assertEqual(case.errors(), "")
                for edge, sink in case.sinks:
                    # Up to seven blocks in a row, and a product doubles an error.
                    support.assert_close(sink.values(), edge.values, 1e-5)
                    self.assertCountEqual(sink.tags, edge.tags)


if __name__ == "__main__":
    support.main()

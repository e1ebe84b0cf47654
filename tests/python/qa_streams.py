# SPDX-License-Identifier: GPL-3.0-or-later
"""Each frame comes out once, with the same bits and tags, however a stream is cut."""

import numpy as np
from gnuradio import blocks, gpufft, gr

import support
from flows import Chain, Feeder, collector_for, wait_until

SIZE = 64
FRAME_BYTES = 8 * SIZE


def frames(count, length=SIZE):
    return support.noise(np.random.default_rng(count), (count, length))


def tags_at(offsets):
    return [(int(offset), f"tag{index}") for index, offset in enumerate(sorted(offsets))]


class Wrapped(gr.hier_block2):
    def __init__(self, block):
        signature = gr.io_signature(1, 1, FRAME_BYTES)
        super().__init__("wrapped", signature, signature)
        self.connect(self, block, self)


class ReadsAhead(gr.sync_block):
    """Takes the item after the one it is given, as the stock QT GUI Vector Sink does."""

    def __init__(self):
        super().__init__("vector_sink_f", [(np.complex64, SIZE)], None)
        self.drawn = []

    def work(self, input_items, output_items):
        two = np.lib.stride_tricks.as_strided(input_items[0], (2, SIZE), (FRAME_BYTES, 8))
        self.drawn.append(two[1].copy())
        return 1


@support.on_each_device
class streams:
    def fft(self, **options):
        return gpufft.fft(SIZE, device=self.device, **options)

    def assert_transformed(self, sink, samples):
        support.assert_close(sink.values(), np.fft.fft(samples), 5e-7)

    def test_n_frames_in_give_n_out(self):
        for count in (0, 1, 2003):
            for ports in ("vector", "stream"):
                with self.subTest(count=count, ports=ports):
                    sink = Chain(self.fft(ports=ports)).run(frames(count))
                    self.assertEqual(len(sink.bits()), count * FRAME_BYTES)
                    if count:
                        self.assert_transformed(sink, frames(count))

    def test_bits_and_tags_do_not_depend_on_the_cuts(self):
        samples = frames(307)
        expected = Chain(self.fft()).run(samples).bits()
        for seed, batch_frames in enumerate([0, 1, 2, 3, 9, 50]):
            rng = np.random.default_rng(seed)
            for ports, items in [("vector", len(samples)), ("stream", samples.size)]:
                with self.subTest(batch_frames=batch_frames, ports=ports):
                    block = self.fft(ports=ports, batch_bytes=batch_frames * FRAME_BYTES)
                    if seed % 2:
                        block.set_max_noutput_items(int(rng.integers(1, 200)))
                    tags = tags_at([0, 0, items - 1, *rng.integers(items, size=40)])
                    sink = Chain(block, seed=seed).run(samples, tags)
                    self.assertEqual(sink.bits(), expected)
                    self.assertEqual(sink.tags, tags)

    def test_a_last_incomplete_frame_gives_no_output(self):
        samples = frames(4)
        sink = Chain(self.fft(ports="stream")).run(samples.ravel()[:-1])
        self.assert_transformed(sink, samples[:3])

    def test_a_tag_moves_to_the_start_of_a_frame_of_another_length(self):
        block = gpufft.math(SIZE, "length", ports="stream", device=self.device)
        sink = Chain(block, source="rf32").run(
            np.ones(4 * SIZE), tags_at([0, 63, 64, 255])
        )
        self.assertEqual(sink.tags, tags_at([0, 0, 1, 3]))

    def test_the_last_strided_frame_needs_no_padding(self):
        padded = frames(21, SIZE + 9)
        for missing, count in [(0, 21), (4, 21), (9, 21), (10, 20)]:
            with self.subTest(missing=missing):
                block = self.fft(stride=SIZE + 9, ports="stream", batch_bytes=5000)
                sink = Chain(block, seed=missing).run(
                    padded.ravel()[: padded.size - missing], tags_at([5, 70, 73])
                )
                self.assert_transformed(sink, padded[:count, :SIZE])
                self.assertEqual(sink.tags, tags_at([0, 0, SIZE]))

    def test_tags_of_two_inputs_reach_the_output_in_order(self):
        block = gpufft.multiply(SIZE, device=self.device, batch_bytes=8 * FRAME_BYTES)
        chain = Chain(block, seed=1)
        longer = Feeder(FRAME_BYTES, seed=2)
        longer.feed(support.encode(frames(50), "cf32"), [(3, "b"), (45, "late")]).finish()
        chain.graph.connect(longer, (block, 1))
        sink = chain.run(frames(41), [(0, "a"), (40, "c")])
        support.assert_close(sink.values(), frames(41) * frames(50)[:41], 1e-7)
        self.assertEqual(sink.tags, [(0, "a"), (3, "b"), (40, "c")])

    def test_a_tag_on_both_parts_of_a_split_stream_is_not_doubled(self):
        first, second = (self.fft(layout="split") for _ in range(2))
        sinks = [collector_for(second, port) for port in range(2)]
        parts = [
            Feeder(4 * SIZE).feed(np.ones((3, SIZE), np.float32), tags).finish()
            for tags in ([(1, "a"), (1, "a")], [(2, "b")])
        ]
        graph = gr.top_block()
        for port in range(2):
            graph.connect(parts[port], (first, port), (second, port), sinks[port])
        support.run_to_end(graph)
        for sink in sinks:
            self.assertEqual(sink.tags, [(1, "a"), (1, "a"), (2, "b")])

    def test_the_user_can_turn_tags_off(self):
        block = self.fft()
        block.set_tag_propagation_policy(gr.TPP_DONT)
        self.assertEqual(Chain(block).run(frames(3), tags_at([1])).tags, [])

    def test_fan_out_to_stock_readers_and_ours_inside_hier_blocks(self):
        samples, tags = frames(211), tags_at([0, 100, 210])
        first, sibling, second = (self.fft(batch_bytes=6 * FRAME_BYTES) for _ in range(3))
        outer = Wrapped(Wrapped(first))
        chain = Chain(outer, seed=0)
        raw, beside, after = (collector_for(first, seed=seed) for seed in range(3))
        chain.graph.connect(chain.feeder, raw)
        chain.graph.connect(chain.feeder, sibling, beside)
        chain.graph.connect(outer, Wrapped(second), after)
        sink = chain.run(samples, tags)

        self.assert_transformed(sink, samples)
        self.assert_transformed(after, sink.values().reshape(-1, SIZE))
        self.assertEqual(beside.bits(), sink.bits())
        np.testing.assert_array_equal(raw.values(), samples.ravel())
        for each in (sink, raw, beside, after):
            self.assertEqual(each.tags, tags)

    def test_nothing_is_lost_or_repeated_across_locks_and_restarts(self):
        samples = frames(4 * 37)
        with Chain(self.fft(batch_bytes=8 * FRAME_BYTES), seed=3) as chain:
            pauses = [chain.relock, chain.restart, chain.relock, chain.restart]
            for index, pause in enumerate(pauses):
                chain.feed(np.split(samples, 4)[index], [(5, "tag")])
                chain.sink.wait_for(37 * (index + 1))
                pause()
        self.assert_transformed(chain.sink, samples)
        self.assertEqual(chain.sink.tags, [(5 + 37 * index, "tag") for index in range(4)])

    def test_a_pause_with_work_in_flight_leaves_only_whole_frames(self):
        # GNU Radio empties every ring at a pause, so frames may go missing there.
        samples = frames(101)
        known = Chain(self.fft()).run(samples).bits()
        known = {
            known[start:][:FRAME_BYTES] for start in range(0, len(known), FRAME_BYTES)
        }
        source = blocks.vector_source_c(samples.ravel(), True, SIZE)
        block = self.fft(batch_bytes=16 * FRAME_BYTES)
        copy = gpufft.multiply(SIZE, 1, device=self.device, batch_bytes=12 * FRAME_BYTES)
        chain = Chain(block, copy)
        chain.graph.disconnect(chain.feeder, block)
        chain.graph.connect(source, block)
        with chain:
            for pause in 4 * [chain.relock, chain.restart]:
                chain.sink.wait_for(chain.sink.items + 40)
                pause()
            chain.graph.stop()
        got = np.frombuffer(chain.sink.bits(), f"V{FRAME_BYTES}")
        self.assertLessEqual({frame.tobytes() for frame in got}, known)
        self.assertEqual(block.error() + copy.error(), "")

    def test_a_source_goes_on_where_it_left_off(self):
        source = gpufft.identity(5, device=self.device, batch_bytes=7 * 40)
        head, sink = blocks.head(40, 1009), collector_for(source, seed=0)
        graph = gr.top_block()
        graph.connect(source, head, sink)
        support.run_to_end(graph)
        np.testing.assert_array_equal(
            sink.values(), np.eye(5)[np.arange(1009) % 5].ravel()
        )

    def test_a_block_ends_soon_after_its_readers(self):
        block = gpufft.spectrum(
            SIZE, average=100, device=self.device, batch_bytes=1 << 18
        )
        graph = gr.top_block()
        graph.connect(
            blocks.null_source(8),
            block,
            blocks.head(4 * SIZE, 1),
            blocks.null_sink(4 * SIZE),
        )
        support.run_to_end(graph)
        ring_items = 2 * (1 << 18) // (4 * SIZE)
        self.assertLess(block.nitems_written(0), ring_items - 1)

    def test_a_reader_that_looks_one_item_ahead_sees_the_newest(self):
        block, display = self.fft(batch_bytes=FRAME_BYTES), ReadsAhead()
        chain = Chain(block)
        chain.graph.connect(block, display)
        with chain:
            for count, frame in enumerate(frames(40), 1):
                chain.feed(frame)
                wait_until(lambda: len(display.drawn) == count)
        self.assert_transformed(chain.sink, frames(40))
        np.testing.assert_array_equal(np.ravel(display.drawn), chain.sink.values())

    def test_a_frame_too_long_for_an_old_ring_is_an_error(self):
        # The second would fit the ring, but not beside the writer's next vector.
        for size, writer_items in [(50000, 1), (6000, 4096)]:
            writer = blocks.vector_to_stream(8, writer_items)
            late = gpufft.multiply(size, 1, ports="stream", device=self.device)
            with Chain(writer) as chain:
                chain.graph.lock()
                chain.graph.connect(writer, late, blocks.null_sink(8))
                chain.graph.unlock()
            self.assertIn(f"set_min_output_buffer({2 * size})", late.error())


if __name__ == "__main__":
    support.main()

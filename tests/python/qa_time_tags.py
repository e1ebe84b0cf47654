# SPDX-License-Identifier: GPL-3.0-or-later
"""rx_time and rx_rate tags are true of the items that they come out on."""

from fractions import Fraction

import numpy as np
import pmt
from gnuradio import blocks, fft, gpufft, gr

import support
from flows import Feeder, wait_until

EPOCH = 1_800_000_000


def tag(offset, key, value):
    return gr.python_to_tag((offset, pmt.intern(key), value, pmt.PMT_F))


def time_tag(offset, seconds, fraction):
    value = pmt.make_tuple(pmt.from_uint64(seconds), pmt.from_double(fraction))
    return tag(offset, "rx_time", value)


def rate_tag(offset, rate):
    return tag(offset, "rx_rate", pmt.from_double(rate))


def tags_from(chain, tags, samples, max_items=None):
    """The tags that come out of some blocks in a row, as (offset, key, value)."""
    item_bytes = chain[0].input_signature().sizeof_stream_item(0)
    source = support.byte_source(np.ones(samples, "c8"), item_bytes, tags)
    cutter = blocks.copy(item_bytes)
    cutter.set_max_noutput_items(max_items or 1 << 20)
    sink = blocks.vector_sink_b(chain[-1].output_signature().sizeof_stream_item(0), 1)
    graph = gr.top_block()
    graph.connect(source, cutter, *chain, sink)
    support.run_to_end(graph)
    return tags_in(sink)


def tags_in(sink):
    return [(t.offset, str(t.key), pmt.to_python(t.value)) for t in sink.tags()]


def having(key, tags):
    return [(offset, value) for offset, name, value in tags if name == key]


@support.on_each_device
class qa_time_tags:
    def spectrum(self, **options):
        return gpufft.spectrum(64, device=self.device, **options)

    def assert_times(self, tags, expected):
        """Expected are (offset, seconds since EPOCH), and hold to a picosecond."""
        times = having("rx_time", tags)
        self.assertEqual([at for at, _ in times], [at for at, _ in expected])
        for (_, (seconds, fraction)), (_, true) in zip(times, expected):
            self.assertTrue(0 <= fraction < 1)
            self.assertLess(abs(seconds - EPOCH + Fraction(fraction) - true), 1e-12)

    def test_a_moved_time_is_that_of_the_outputs_first_sample(self):
        tags = [rate_tag(0, 1000), time_tag(300, EPOCH, 0.03125)]
        for block, output, first in [
            (self.spectrum(hop=32, average=4), 2, 256),
            (gpufft.stft(64, 16, device=self.device), 18, 288),
            (gpufft.fft(64, ports=("stream", "vector"), device=self.device), 4, 256),
            (gpufft.integrate(8, 5, "cf32", ports=("stream", "vector"),
                              device=self.device), 7, 280),
        ]:
            with self.subTest(block.name()):
                true = Fraction(1, 32) - Fraction(300 - first, 1000)
                self.assert_times(tags_from([block], tags, 1000), [(output, true)])

    def test_the_rate_comes_from_a_tag_or_else_from_sample_rate(self):
        late = time_tag(10, EPOCH, 0.5)
        for make in (self.spectrum,
                     lambda **given: gpufft.stft(64, 64, device=self.device, **given)):
            for tags, given, true in [
                ([late], {"sample_rate": 100}, 0.4),
                ([rate_tag(0, 50), late], {"sample_rate": 100}, 0.3),
                ([late], {}, 0.5),
            ]:
                self.assert_times(tags_from([make(**given)], tags, 200), [(0, true)])

    def test_every_output_gets_a_time_from_the_first_one_on(self):
        """Across a gap, after which the radio sends a new time, and a change of rate."""
        tags = [rate_tag(0, 3000), time_tag(250, EPOCH, 0.75),
                time_tag(1000, EPOCH + 7, 0.0), rate_tag(1500, 500)]
        expected = [(n, Fraction(3, 4) + Fraction(100 * n - 250, 3000))
                    for n in range(2, 10)]
        expected += [(n, 7 + Fraction(n - 10, 30)) for n in range(10, 15)]
        expected += [(n, 7 + Fraction(1, 6) + Fraction(n - 15, 5)) for n in range(15, 19)]
        for max_items, batch_bytes in [(None, 0), (37, 0), (None, 900)]:
            block = self.spectrum(hop=50, average=2, time_tags=True,
                                  batch_bytes=batch_bytes)
            self.assert_times(tags_from([block], tags, 2000, max_items), expected)

    def test_a_change_of_rate_leaves_earlier_samples_their_times(self):
        start = time_tag(0, EPOCH, 0.0)
        wavering = [rate_tag(n, (500, 2000)[n % 2]) for n in range(200)]
        for tags, options, times in [
            ([start, rate_tag(128, 2000)], {}, [0, 0.064, 0.128, 0.16]),
            ([start, rate_tag(96, 2000)], {}, [0, 0.064, 0.112, 0.144]),
            ([rate_tag(10, 2000), time_tag(30, EPOCH, 0.5)], {"average": 4}, [0.48]),
            ([*wavering, time_tag(200, EPOCH, 0.5)], {"average": 4}, [0.25]),
        ]:
            block = self.spectrum(time_tags=True, sample_rate=1000, **options)
            self.assert_times(tags_from([block], tags, 256), list(enumerate(times)))

    def test_a_new_sample_rate_counts_from_when_it_is_set(self):
        block = self.spectrum(time_tags=True, sample_rate=1000)
        start, ones = time_tag(0, EPOCH, 0.0), np.ones(128)
        feeder, sink, graph = Feeder(8), blocks.vector_sink_f(64), gr.top_block()
        graph.connect(feeder, block, sink)
        feeder.feed(support.encode(ones, "cf32"), [(0, "rx_time", start.value)])
        graph.start()
        wait_until(lambda: block.nitems_read(0) == 128)
        block.set_sample_rate(4000)
        feeder.feed(support.encode(ones, "cf32")).finish()
        graph.wait()
        self.assert_times(tags_in(sink), list(enumerate([0, 0.064, 0.128, 0.144])))

    def test_times_follow_the_frames_that_a_reset_starts(self):
        tags = [time_tag(0, EPOCH, 0.0), tag(150, "rx_freq", pmt.from_double(1e9)),
                tag(300, "gain", pmt.PMT_T)]
        block = self.spectrum(average=2, sample_rate=1000, time_tags=True,
                              reset_tag=("rx_freq", "gain"))
        self.assert_times(tags_from([block], tags, 560),
                          [(0, 0), (1, 0.15), (2, 0.3), (3, 0.428)])

    def test_a_rate_is_that_of_the_output_port(self):
        on = {"device": self.device}
        for chain, rate in [
            ([self.spectrum(hop=50, average=4)], 5),
            ([gpufft.stft(64, 16, **on)], 62.5),
            ([gpufft.stft(64, 16, **on), gpufft.istft(64, 16, **on)], 1000),
            ([gpufft.fft(64, ports="stream", **on)], 1000),
            ([gpufft.fft(64, ports="stream", bins=(0, 16), **on)], 250),
            ([gpufft.stft(64, 16, **on), gpufft.integrate(64, 5, "cf32", **on)], 12.5),
        ]:
            with self.subTest([block.name() for block in chain]):
                out = tags_from(chain, [rate_tag(0, 1000)], 1000)
                self.assertEqual(having("rx_rate", out), [(0, rate)])

    def test_a_time_stays_true_along_a_chain(self):
        chain = [gpufft.stft(64, 16, device=self.device),
                 gpufft.integrate(64, 5, "cf32", device=self.device)]
        tags = [rate_tag(0, 1000), time_tag(203, EPOCH, 0.5)]
        self.assert_times(tags_from(chain, tags, 1000), [(2, 0.457)])

    def test_a_value_that_is_no_time_or_rate_passes_unchanged(self):
        tags = [tag(5, "rx_time", pmt.intern("noon")), rate_tag(6, -1)]
        self.assertEqual(tags_from([self.spectrum(sample_rate=10)], tags, 64),
                         [(0, "rx_time", "noon"), (0, "rx_rate", -1)])

    def test_the_drop_ins_do_as_stock_does(self):
        tags = [rate_tag(0, 1000), time_tag(10, EPOCH, 0.5)]
        block = gpufft.fft_filter_ccc(4, [1], device=self.device)
        self.assertEqual(tags_from([block], tags, 4096),
                         [(0, "rx_rate", 1000), (3, "rx_time", (EPOCH, 0.5))])
        ours, stock = (
            tags_from([make(8, True, [])], tags, 4096)
            for make in (lambda *given: gpufft.fft_vcc(*given, device=self.device),
                         fft.fft_vcc))
        self.assertEqual(ours, stock)


if __name__ == "__main__":
    support.main()

# SPDX-License-Identifier: GPL-3.0-or-later
"""The fft_filter blocks give the stock blocks' results, without their faults."""

from fractions import Fraction

import numpy as np
import pmt
from gnuradio import filter, gpufft, gr

import model
import support
from live import LiveGraph

SAMPLES_AND_TAPS = {
    "ccc": ("cf32", "cf32"),
    "ccf": ("cf32", "rf32"),
    "fff": ("rf32", "rf32")
}


@support.on_each_device
class qa_drop_in_filter:
    def make(self, kind, decimation, taps):
        return getattr(gpufft, f"fft_filter_{kind}")(decimation, list(taps),
                                                     device=self.device)

    def check(self, kind, decimation, tap_count, length, against_stock=True, **streaming):
        rng = np.random.default_rng(tap_count)
        sample_format, tap_format = SAMPLES_AND_TAPS[kind]
        samples = support.noise(rng, length, sample_format)
        taps = support.noise(rng, tap_count, tap_format)
        formats = {"source": sample_format, "target": sample_format}
        with self.subTest(kind, decimation=decimation, taps=tap_count, length=length):
            ours = support.run(self.make(kind, decimation, taps), samples, **formats,
                               **streaming)
            support.assert_close(ours, model.fir_filter(samples, taps, decimation),
                                 support.error_bound(self.device, "f32", 4 * tap_count))
            if against_stock:
                block = getattr(filter, f"fft_filter_{kind}")(decimation, list(taps))
                stock = support.run(block, samples, **formats)
                # The stock block holds back its last partial block.
                support.assert_close(ours[:len(stock)], stock, 1e-6)

    def test_each_type_matches_stock(self):
        for kind, decimation in (("ccc", 1), ("ccf", 3), ("fff", 2)):
            self.check(kind, decimation, 20, 5000)

    def test_random_parameters_match_stock(self):
        for rng in support.random_cases(self.device, 60):
            decimation, taps = support.log_uniform(rng, 1,
                                                   12), support.log_uniform(rng, 1, 500)
            self.check(support.pick(rng, *SAMPLES_AND_TAPS), decimation, taps,
                       decimation * (4 * taps + int(rng.integers(200, 2000))),
                       max_items=support.pick(rng, None, 97))

    def test_decimation_beyond_a_block(self):
        self.check("ccc", 5000, 20, 200_123, against_stock=False)

    def test_1000_taps_and_1000_samples_give_1000_outputs(self):
        self.check("ccc", 1, 1000, 1000, against_stock=False)

    def test_setting_the_same_taps_changes_nothing(self):
        block = self.make("fff", 1, [1] * 4)
        with LiveGraph(block, "rf32", "rf32") as graph:
            np.testing.assert_allclose(graph.feed(np.ones(6), 6), [1, 2, 3, 4, 4, 4],
                                       atol=1e-5)
            block.set_taps([1] * 4)
            np.testing.assert_allclose(graph.feed(np.ones(6), 6), [4] * 6, atol=1e-5)

    def test_it_keeps_running_from_4_taps_to_20000(self):
        rng = np.random.default_rng(0)
        before, after, taps = (support.noise(rng, n) for n in (100, 25_000, 20_000))
        block = self.make("ccc", 1, [1] * 4)
        with LiveGraph(block) as graph:
            graph.feed(before, len(before))
            block.set_taps(list(taps))
            actual = graph.feed(after, len(after))
        np.testing.assert_array_equal(block.taps(), taps)
        kept_history = before[-3:]
        expected = model.fir_filter(np.concatenate([kept_history, after]), taps)[3:]
        support.assert_close(actual, expected, 7e-7)

    def test_it_tells_its_decimation(self):
        self.assertEqual(self.make("fff", 3, [1]).decimation(), 3)

    def test_it_takes_whatever_stock_takes(self):
        block = gpufft.fft_filter_fff(True, [Fraction(1, 2)], 0, device=self.device)
        self.assertEqual(
            (block.decimation(), block.taps(), block.nthreads()), (1, [0.5], 0))

    def test_tags_move_as_in_stock(self):
        offsets = [0, 1, 2, 10, 11, 12, 500]
        tags = [gr.python_to_tag({"offset": offset, "key": pmt.intern("mark"),
                                  "value": pmt.from_long(offset), "srcid": pmt.PMT_F})
                for offset in offsets]
        for block in (self.make("ccf", 3, [1] * 20), filter.fft_filter_ccf(3, [1] * 20)):
            block.declare_sample_delay(7)
            [sink] = support.run_raw(block, np.zeros(3000, np.complex64), tags=tags)
            self.assertEqual([tag.offset for tag in sink.tags()],
                             [int((offset + 7) / 3 + 0.5) for offset in offsets])

    def test_output_is_clean_again_after_a_nan(self):
        rng = np.random.default_rng(0)
        samples, taps = support.noise(rng, 40_000), support.noise(rng, 20)
        expected = model.fir_filter(samples, taps)
        samples[100] = np.nan
        actual = support.run(self.make("ccc", 1, taps), samples)
        self.assertTrue(np.isnan(actual[100:120]).all())
        support.assert_close(actual[20_000:], expected[20_000:], 5e-7)


if __name__ == "__main__":
    support.main()

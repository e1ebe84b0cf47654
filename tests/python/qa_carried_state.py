# SPDX-License-Identifier: GPL-3.0-or-later
"""The blocks that carry state from chunk to chunk: their tags, resets and pauses."""

import numpy as np
import pmt
from gnuradio import gpufft, gr

import model
import support
from flows import Chain, wait_until

SIZE = 64
SAMPLES = support.noise(np.random.default_rng(0), 5003)
TAPS = support.noise(np.random.default_rng(1), 33)


def named(offsets):
    return [(offset, f"tag{index}") for index, offset in enumerate(offsets)]


@support.on_each_device
class spectrum_state:
    def spectrum(self, **options):
        return gpufft.spectrum(SIZE, db=False, device=self.device, **options)

    def assert_spectra(self, sink, pieces, **options):
        """Each piece of the stream starts a frame and an average."""
        expected = [model.spectrum(piece, SIZE, **options) for piece in pieces]
        support.assert_close(sink.values("rf32"), np.concatenate(expected), 1e-6)

    def test_tags_go_to_the_output_whose_frames_start_last_before_them(self):
        for hop, offsets, outputs in [
            (64, [0, 191, 192, 575], [0, 0, 1, 2]),
            (16, [47, 48, 95, 96], [0, 1, 1, 2]),
            (100, [64, 199, 263, 264, 299, 300], [0, 0, 0, 1, 1, 1]),
        ]:
            for seed, batch_bytes in enumerate([0, 1, 2000]):
                with self.subTest(hop=hop, batch_bytes=batch_bytes):
                    block = self.spectrum(hop=hop, average=3, batch_bytes=batch_bytes)
                    sink = Chain(block, seed=seed).run(SAMPLES[:1000], named(offsets))
                    self.assert_spectra(sink, [SAMPLES[:1000]], hop=hop, average=3)
                    self.assertEqual(sink.tags, named(outputs))

    def test_a_reset_tag_starts_a_frame_and_goes_on_the_next_output(self):
        retunes = [0, 700, 701, 1500, 1530, 4000]
        pieces = np.split(SAMPLES, retunes[1:])
        for seed, hop in enumerate([64, 24, 100]):
            with self.subTest(hop=hop):
                options = {"hop": hop, "average": 4, "alpha": 0.5}
                block = self.spectrum(reset_tag="rx_freq", batch_bytes=3000, **options)
                tags = sorted([(at, "rx_freq") for at in retunes] + [(699, "dropped")])
                sink = Chain(block, seed=seed).run(SAMPLES, tags)
                whole = [piece for piece in pieces if len(piece) > 100]
                self.assert_spectra(sink, whole, **options)

                counts = [max(0, (len(piece) - SIZE) // hop + 1) // 4 for piece in pieces]
                firsts = np.cumsum([0] + counts[:-1])
                expected = [(at, "rx_freq") for at in set(firsts)]
                self.assertCountEqual(sink.tags, expected + [(firsts[1], "dropped")])

    def tags_through(self, block, tags, samples):
        """Tags are (offset, key, number), going in and coming out."""
        made = [gr.python_to_tag((at, pmt.intern(key), pmt.from_long(value), pmt.PMT_F))
                for at, key, value in tags]
        [sink] = support.run_raw(block, np.ones(samples, "c8"), tags=made)
        return [(tag.offset, str(tag.key), pmt.to_long(tag.value)) for tag in sink.tags()]

    def test_an_output_carries_only_the_tuning_that_is_true(self):
        retunes = [(10 * n, "rx_freq", n) for n in range(51)]
        tags = [(0, "rx_gain", 7), (5, "mark", 1), (6, "mark", 2), *retunes]
        for reset_tag in ("rx_freq", ""):
            block = self.spectrum(average=10, reset_tag=reset_tag)
            self.assertEqual(
                self.tags_through(block, tags, 1200),
                [(0, "rx_gain", 7), (0, "mark", 1), (0, "mark", 2), (0, "rx_freq", 50)])

    def test_an_output_carries_its_newest_4096_tags_and_every_state(self):
        marks = [(n, "mark", n) for n in range(1, 6000)]
        block = self.spectrum(average=100, batch_bytes=4000)
        self.assertEqual(
            self.tags_through(block, [(0, "rx_freq", 3), *marks], 6400),
            [(0, "rx_freq", 3)] + [(0, "mark", n) for n in range(6000 - 4096, 6000)])

    def test_the_declared_rate_counts_the_hop_and_the_average(self):
        block = self.spectrum(hop=100, average=5)
        self.assertAlmostEqual(block.relative_rate(), 1 / 500, 12)
        with Chain(block) as chain:
            block.set_average(8)
            chain.feed_and_wait(SAMPLES)
            self.assertAlmostEqual(block.relative_rate(), 1 / 800, 12)
        huge = self.spectrum(hop=1 << 48, average=1 << 32)
        self.assertTrue(0 < huge.relative_rate() < 1e-18)

    def test_a_reset_message_drops_the_unfinished_average(self):
        block, port = self.spectrum(average=4), pmt.intern("reset")
        with Chain(block) as chain:
            chain.feed_and_wait(SAMPLES[:400])
            block.to_basic_block()._post(port, pmt.PMT_T)
            wait_until(lambda: block.to_basic_block().nmsgs(port) == 0)
            chain.feed(SAMPLES[400:])
        self.assert_spectra(chain.sink, np.split(SAMPLES, [400]), average=4)

    def test_a_window_of_another_length_is_a_reset(self):
        block, longer = self.spectrum(average=2), np.hanning(3 * SIZE)
        with Chain(block) as chain:
            chain.feed_and_wait(SAMPLES[:100])
            block.set_window(longer)
            chain.feed(SAMPLES[100:])
        self.assert_spectra(chain.sink, [SAMPLES[100:]], average=2, window=longer)

    def test_a_new_hop_drops_the_unfinished_average(self):
        block = self.spectrum(average=4)
        with Chain(block) as chain:
            chain.feed_and_wait(SAMPLES[:400])
            block.set_hop(24)
            chain.feed_and_wait(SAMPLES[400:1000])
            block.set_hop(None)
            chain.feed(SAMPLES[1000:])
        # The next frame starts where it would have.
        pieces = {(0, 400): 64, (384, 1000): 24, (960, None): 64}
        expected = [
            model.spectrum(SAMPLES[start:stop], SIZE, hop=hop, average=4)
            for (start, stop), hop in pieces.items()
        ]
        support.assert_close(chain.sink.values("rf32"), np.concatenate(expected), 1e-6)

    def test_waiting_tags_follow_a_new_hop(self):
        block = self.spectrum(hop=1)
        with Chain(block) as chain:
            chain.feed_and_wait(SAMPLES[:64], [(60, "held")])
            block.set_hop(64)
            chain.feed(SAMPLES[64:], [(70, "soon"), (640, "late")])
        self.assertEqual(chain.sink.tags, [(1, "held"), (3, "soon"), (11, "late")])

    def test_the_sample_rate_rescales_a_density_and_survives_a_refusal(self):
        block = self.spectrum(scale="density")
        block.set_sample_rate(48e3)
        self.assertRaises(ValueError, block.set_sample_rate, 0)
        block.set_window("hamming")
        self.assert_spectra(
            Chain(block).run(SAMPLES),
            [SAMPLES],
            window="hamming",
            scale="density",
            sample_rate=48e3,
        )

    def test_an_average_goes_on_across_locks_and_restarts(self):
        options = {"hop": 24, "average": 50}
        expected = Chain(self.spectrum(**options)).run(SAMPLES).bits()
        with Chain(self.spectrum(**options), seed=0) as chain:
            chain.feed_and_wait(SAMPLES[:500], [(499, "early")])
            chain.relock()
            chain.feed_and_wait(SAMPLES[500:1001])
            chain.restart()
            chain.feed(SAMPLES[1001:], [(200, "late")])
        self.assertEqual(chain.sink.bits(), expected)
        self.assertEqual(chain.sink.tags, [(0, "early"), (1, "late")])

    def test_logpwrfft_counts_afresh_from_a_frame_boundary(self):
        frames = SAMPLES[: 20 * SIZE].reshape(-1, SIZE)
        every, some = (
            gpufft.logpwrfft_c(4 * SIZE, SIZE, 2, rate, 1, False, device=self.device)
            for rate in (4, 1)
        )
        expected = Chain(every).run(frames).values("rf32").reshape(-1, SIZE)
        early, late = np.split(frames.ravel(), [5 * SIZE + 7])
        with Chain(some) as chain:
            chain.feed_and_wait(early)
            some.set_decimation(6)
            chain.feed(late)
        np.testing.assert_array_equal(
            chain.sink.values("rf32"), expected[[3, 11, 17]].ravel()
        )


@support.on_each_device
class filter_state:
    def filter(self, decimation, **options):
        return gpufft.fft_filter_ccc(decimation, TAPS, device=self.device, **options)

    def test_history_and_tags_survive_any_cuts(self):
        offsets = [0, 1, 2, 1000, 2999]
        for seed, (decimation, batch_bytes) in enumerate([(1, 600), (3, 1000), (4, 0)]):
            with self.subTest(decimation=decimation):
                block = self.filter(decimation, batch_bytes=batch_bytes)
                block.declare_sample_delay(16)
                sink = Chain(block, seed=seed).run(SAMPLES[:3100], named(offsets))
                expected = model.fir_filter(SAMPLES[:3100], TAPS, decimation)
                support.assert_close(sink.values(), expected, 1e-6)
                moved = [int((offset + 16) / decimation + 0.5) for offset in offsets]
                self.assertEqual(sink.tags, named(moved))

    def test_history_survives_locks_and_restarts(self):
        with Chain(self.filter(1)) as chain:
            for piece, pause in [
                (SAMPLES[:500], chain.relock),
                (SAMPLES[500:520], chain.restart),
            ]:
                sent = chain.sink.items + len(piece)
                chain.feed(piece)
                chain.sink.wait_for(sent)
                pause()
            chain.feed(SAMPLES[520:])
        support.assert_close(chain.sink.values(), model.fir_filter(SAMPLES, TAPS), 1e-6)

    def test_longer_taps_see_zeros_beyond_the_kept_history(self):
        block = self.filter(1)
        with Chain(block) as chain:
            chain.feed_and_wait(SAMPLES[:100])
            block.set_taps(TAPS[:5])
            chain.feed_and_wait(SAMPLES[100:200])
            block.set_taps(TAPS)
            chain.feed(SAMPLES[200:])
        expected = [
            model.fir_filter(SAMPLES[:100], TAPS),
            model.fir_filter(SAMPLES[:200], TAPS[:5])[100:],
            model.fir_filter(SAMPLES[196:], TAPS)[4:],
        ]
        support.assert_close(chain.sink.values(), np.concatenate(expected), 1e-6)


if __name__ == "__main__":
    support.main()

# SPDX-License-Identifier: GPL-3.0-or-later
"""The burst detector, on scenes with known truth."""

import numpy as np
import pmt
from gnuradio import analog, blocks, gpufft, gr, gr_unittest
from gnuradio.gpufft.commands.bench.trials.burst_scene import BurstScene

import burst_scenes
import support
from burst_scenes import RATE, Burst, Listener, is_exact, mixed, strays
from flows import wait_until

SIZE = 256
SAMPLES = 1000 * SIZE
THREE = [Burst(30_000, 150_000, -0.31, -0.26, 25),
         Burst(60_000, 20_000, 0.1, 0.2, 35, "qpsk"),
         Burst(150_000, 60_000, 0.33, 0.34, 22)]


def tone(cycles, decibels, count=SAMPLES, size=SIZE):
    """So far over the noise in a bin."""
    amplitude = np.sqrt(1.5 / size * 10 ** (decibels / 10))
    return (amplitude * np.exp(2j * np.pi * cycles * np.arange(count))).astype("c8")


def scene(bursts=THREE, seed=0):
    return mixed(np.random.default_rng(seed), SAMPLES, bursts)


def mode_s_replies(samples):
    """The start and length of each that passes its parity check."""
    level, found = np.abs(samples), []
    at = [level[offset:offset - 240] for offset in range(10)]
    peaks = np.minimum.reduce([at[0], at[2], at[7], at[9]])
    for start in np.flatnonzero(peaks > np.maximum.reduce([at[1], at[3], at[6], at[8]])):
        bits = level[start + 16:start + 240:2] > level[start + 17:start + 240:2]
        length = 112 if bits[0] else 56
        rest = int("".join("01"[int(bit)] for bit in bits[:length]), 2)
        for bit in range(length - 1, 23, -1):
            rest ^= (rest >> bit & 1) * 0x1FFF409 << (bit - 24)
        # Some kinds of reply add the aircraft's address.
        is_free = not found or start >= found[-1].start + found[-1].count
        if is_free and rest in (0, 0x4D2023):
            found.append(Burst(start, 16 + 2 * length, -0.1, 0.1, 0))
    return found


@support.on_each_device
class bursts:
    def listener(self, size=SIZE, **options):
        return Listener(size, device=self.device, **options)

    def assert_finds(self, truths, found, size=SIZE):
        missed = [each for each in truths if not is_exact(each, found, size)]
        self.assertEqual((missed, strays(truths, found)), ([], []), found)

    def test_random_scenes(self):
        truths, exact, stray = 0, 0, []
        for rng in map(np.random.default_rng, range(1 if "emu" in self.device else 8)):
            placed = burst_scenes.random_bursts(rng, 2 * RATE, 35)
            found = self.listener(1024).run(mixed(rng, 2 * RATE, placed))
            truths += len(placed)
            exact += sum(is_exact(each, found, 1024) for each in placed)
            stray += strays(placed, found)
        self.assertGreaterEqual(exact / truths, 0.97)
        self.assertEqual(stray, [])

    def test_a_wide_burst_that_ends_just_within_a_strip_is_one_report(self):
        size = 4096
        air = support.decode(np.frombuffer(BurstScene(size, 512).stored, "i2"), "ci16")
        for start in range(3 * size, 4 * size, size // 8):
            found = self.listener(size).run(air[start:120 * size])
            self.assertEqual(len(found), 3, found)

    def test_noise_alone_gives_nothing(self):
        count = 10**7 if "emu" in self.device else 10**9
        rng, listener = np.random.default_rng(9), self.listener(1024)
        with listener:
            for _ in range(count // 10**7):
                wait_until(lambda: len(listener.feeder.pieces) < 2)
                listener.feed(burst_scenes.noise(rng, 10**7))
        self.assertEqual(listener.block.nitems_read(0), count)
        self.assertEqual(listener.messages(), [])

    def test_the_dict_tells_the_band_and_the_level(self):
        listener = self.listener(center_frequency=433e6)
        listener.run(scene())
        found = sorted(listener.messages(), key=lambda each: each["sample_start"])
        self.assertEqual(len(found), 3)
        for report, truth in zip(found[::2], THREE[::2]):
            self.assertEqual(list(report), ["sample_start", "sample_count",
                                            "frequency_low", "frequency_high", "snr_db"])
            low, high = ((report[f"frequency_{edge}"] - 433e6) / RATE
                         for edge in ("low", "high"))
            np.testing.assert_allclose((low, high), truth[2:4], atol=2 / SIZE)
            diluted = 10 * np.log10((truth.high - truth.low) / (high - low))
            self.assertAlmostEqual(report["snr_db"], truth.snr_db + diluted, delta=1)

    def test_only_the_list_is_downloaded(self):
        listener = self.listener()
        listener.run(scene())
        block = listener.block
        self.assertLessEqual(block.bytes_downloaded(), block.bytes_uploaded() / 400)
        self.assertEqual(block.bytes_downloaded() == 0, self.device == "cpu")

    def test_sizes_formats_and_cuts(self):
        for seed, rng in enumerate(support.random_cases(self.device, 13)):
            size = support.log_uniform(rng, 128, 700)
            input = ("ri16", "cu8", "cf64", "ci8", *support.FORMATS)[seed % 17]
            truths = [Burst(30_000, 150_000, 0.26, 0.31, 25), *THREE[1:2]]
            samples = scene(truths, seed) / 100 * (3 if "8" in input else 1)
            lists = [self.listener(size, seed=cuts, input=input, batch_bytes=batch)
                     .run(samples) for cuts, batch in ((None, 0), (seed, 50_000))]
            with self.subTest(seed=seed):
                self.assert_finds(truths, lists[0], size)
                self.assertEqual(*lists)

    def test_bursts_at_one_time_are_separate(self):
        truths = [Burst(50_000, 40_000, low, low + 0.08, snr_db)
                  for low, snr_db in ((-0.3, 25), (-0.19, 25), (0.1, 40), (0.24, 20))]
        self.assert_finds(truths, self.listener().run(scene(truths)))

    def test_bursts_at_the_ends_of_the_stream(self):
        truths = [Burst(0, 70_000, -0.3, -0.25, 25),
                  Burst(200_000, SAMPLES - 200_000, 0.1, 0.12, 25)]
        found = self.listener().run(scene(truths))
        self.assert_finds(truths, found)
        self.assertEqual((found[0].start, found[1].start + found[1].count), (0, SAMPLES))

    def test_pulses_and_sweeps(self):
        samples = scene([])
        samples[50_000:50_020] += 100
        sweep = np.arange(30_000)
        samples[100_000:130_000] += 2 * np.exp(1j * np.pi * sweep**2 / 70_000)
        truths = [Burst(50_000, 20, -0.01, 0.01, 0), Burst(100_000, 30_000, 0, 0.43, 0)]
        self.assert_finds(truths, self.listener().run(samples))

    def test_a_sloping_floor(self):
        slope = 10 ** (30 / 20 * np.fft.fftfreq(SAMPLES))
        edges = 1 / np.sqrt(1 + (np.fft.fftfreq(SAMPLES) / 0.42) ** 40)
        samples = np.fft.ifft(np.fft.fft(scene()) * slope * edges)
        self.assert_finds(THREE, self.listener().run(samples))

    def test_a_dc_spike_and_a_carrier_are_not_reported_and_part_nothing(self):
        truths = [*THREE, Burst(100_000, 30_000, -0.04, 0.04, 20)]
        samples = scene(truths) + tone(0, 45) + tone(-0.2871, 50) + tone(0.44, 13)
        self.assert_finds(truths, self.listener().run(samples))

    def test_a_carrier_that_comes_on_is_reported_once(self):
        carrier = tone(-0.1, 30)
        carrier[:20_000] = 0
        on_top = Burst(150_000, 30_000, -0.14, -0.06, 25)
        found = self.listener().run(scene([]) + carrier)
        self.assert_finds([Burst(20_000, SAMPLES - 20_000, -0.101, -0.099, 0)], found)
        first, second = self.listener(longest=0.03).run(scene([on_top]) + carrier)
        self.assertAlmostEqual(first.count, 0.03 * RATE, delta=20 * SIZE)
        self.assert_finds([on_top], [second])

    def test_gain_steps(self):
        for decibels in (-30, -10, -3, 3, 6, 20):
            for step in (70_000, 149_000 + 50 * decibels):
                samples = scene(seed=step) + tone(0.4, 50)
                samples[step:] *= 10 ** (decibels / 20)
                with self.subTest(decibels=decibels, step=step):
                    self.assert_finds(THREE, self.listener().run(samples))

    def test_a_long_rise_of_most_of_the_band_counts_as_gain(self):
        truths = [Burst(20_000, 5000, -0.42, 0.42, 25), *THREE[2:]]
        samples = scene([*truths, Burst(50_000, 60_000, -0.43, 0.43, 25)])
        self.assert_finds(truths, self.listener().run(samples))

    def test_carriers_click_where_samples_were_lost(self):
        samples = scene([]) + tone(0.1, 55, size=1024) + tone(-0.3, 40, size=1024)
        samples = np.delete(samples, range(99_000, 99_333))
        self.assertEqual(self.listener(1024).run(samples), [])

    def test_the_sidelobes_of_unshaped_keying_are_not_bursts(self):
        samples, rng = scene([]), np.random.default_rng(2)
        samples[40_000:190_000] += 4.5 * np.repeat(rng.choice([-1, 1], 3000), 50)
        self.assert_finds([Burst(40_000, 150_000, -0.1, 0.1, 0)],
                          self.listener(1024).run(samples), 1024)

    def test_a_gain_that_drifts(self):
        gain = 10 ** np.sin(np.arange(SAMPLES) / 20_000)
        self.assert_finds(THREE, self.listener().run(scene() * gain))

    def test_a_retune_ends_bursts_and_moves_the_next(self):
        before, after = scene() + tone(0.4, 40), 5 * (scene(seed=1) + tone(-0.4, 40))
        tags = [(0, "rx_freq", pmt.from_double(RATE)),
                (70_000, "rx_freq", pmt.from_double(RATE)),
                (170_000, "rx_freq", pmt.from_double(3 * RATE)),
                (170_000, "rx_rate", pmt.from_double(2 * RATE))]
        found = self.listener(seed=1).run(np.concatenate([before[:170_000], after]), tags)
        truths = [each._replace(count=min(each.count, 170_000 - each.start),
                                low=each.low + 1, high=each.high + 1) for each in THREE]
        truths += [each._replace(start=each.start + 170_000, low=2 * each.low + 3,
                                 high=2 * each.high + 3) for each in THREE]
        self.assert_finds(truths, found)

    def test_setters(self):
        with self.listener() as listener:
            listener.block.set_threshold_db(60)
            listener.feed(scene())
            wait_until(lambda: listener.block.nitems_read(0) >= SAMPLES - 1)
            listener.block.set_threshold_db(12)
            listener.block.set_center_frequency(RATE)
            listener.block.set_sample_rate(RATE / 2)
            listener.feed(scene())
        truths = [each._replace(start=each.start + SAMPLES, low=each.low / 2 + 1,
                                high=each.high / 2 + 1) for each in THREE]
        self.assert_finds(truths, listener.found())

    def test_a_scanner_s_short_dwells_keep_their_centres(self):
        dwell = mixed(np.random.default_rng(3), 30 * SIZE,
                      [Burst(12 * SIZE, 8 * SIZE, 0.1, 0.2, 30)])
        with self.listener() as listener:
            for step in range(1, 4):
                listener.block.set_center_frequency(step * RATE)
                listener.feed(dwell)
                wait_until(lambda: listener.block.nitems_read(0) >= step * len(dwell) - 1)
        self.assertEqual([int(each.low) for each in listener.found()], [1, 2, 3])

    def test_a_tag_that_tells_nothing_new_parts_no_burst(self):
        tags = [(70_000, "rx_freq", pmt.from_long(0)),
                (160_000, "rx_rate", pmt.from_uint64(RATE))]
        self.assert_finds(THREE, self.listener().run(scene(), tags))

    def test_a_burst_is_reported_while_the_stream_goes_on(self):
        with self.listener() as listener:
            listener.feed(scene(THREE[1:2])[:80_000 + 75 * SIZE])
            wait_until(listener.inbox.num_messages)

    def test_nan_and_silence_spoil_nothing_else(self):
        samples = scene()
        samples[[0, 10_000, 225_000]] = np.nan, np.inf, np.nan
        samples[230_000:250_000] = 0
        self.assert_finds(THREE, self.listener().run(samples))
        keyed = tone(0.1, 30) * (np.arange(SAMPLES) // 100_000 == 1)
        self.assert_finds([Burst(100_000, 100_000, 0.099, 0.101, 0)],
                          self.listener().run(keyed))

    def test_a_second_run_counts_from_zero(self):
        source = blocks.vector_source_c(scene())
        block = gpufft.bursts(SIZE, RATE, device=self.device)
        graph, inbox = gr.top_block(), blocks.message_debug()
        graph.connect(source, block)
        graph.msg_connect(block, "bursts", inbox, "store")
        for _ in range(2):
            source.rewind()
            support.run_to_end(graph)
        messages = [str(inbox.get_message(i)) for i in range(inbox.num_messages())]
        self.assertEqual(len(messages), 6)
        self.assertEqual(messages[:3], messages[3:])

    def test_streams_shorter_than_a_strip_end(self):
        for count in (0, 1, SIZE - 1, SIZE, 5 * SIZE):
            graph, block = gr.top_block(), gpufft.bursts(SIZE, RATE, device=self.device)
            graph.connect(analog.noise_source_c(analog.GR_GAUSSIAN, 1),
                          blocks.head(gr.sizeof_gr_complex, count), block)
            support.run_to_end(graph)
            self.assertEqual((block.nitems_read(0), block.error()), (count, ""))

    def test_mode_s_replies(self):
        stored = np.fromfile(support.recording("modes1.bin"), np.uint8)
        samples = support.decode(stored, "cu8")
        replies = mode_s_replies(samples)
        found = self.listener(16, input="cu8").run(samples)
        self.assertGreater(len(replies), 200)
        exact = sum(is_exact(each, found, 16) for each in replies)
        self.assertGreaterEqual(exact / len(replies), 0.95)


class qa_bursts(gr_unittest.TestCase):
    def test_bad_arguments_are_named(self):
        for name, value in (("size", 7), ("size", 2**18 + 1), ("sample_rate", 0),
                            ("center_frequency", np.inf), ("threshold_db", 2),
                            ("threshold_db", np.nan), ("longest", -1)):
            with self.assertRaisesRegex(ValueError, f"^{name} "):
                gpufft.bursts(**{"size": 8, "sample_rate": 1, name: value}, device="cpu")


if __name__ == "__main__":
    support.main()

# SPDX-License-Identifier: GPL-3.0-or-later
"""stft and istft, against NumPy, however the stream is cut."""

import numpy as np
from gnuradio import gpufft

import checks
import model
import support
from flows import Chain

NORMS = ("backward", "ortho", "forward", "none")


@support.on_each_device
class qa_short_time:
    def check_stft(self, size, hop, input="cf32", output="complex", precision="f32",
                   **options):
        span = len(model.window_of(options.get("window", "hann"), size))
        length = (4 + 2000 // size) * hop + span - 1
        samples = support.noise(np.random.default_rng(size), length, input, rms=0.2)
        target = ("c" if output == "complex" else "r") + precision
        with self.subTest(size=size, hop=hop, input=input, output=output,
                          precision=precision, span=span, bins=options.get("bins")):
            def run(seed, batch_bytes):
                block = gpufft.stft(size, hop, input=input, output=output,
                                    precision=precision, batch_bytes=batch_bytes,
                                    device=self.device, **options)
                return Chain(block, seed=seed, source=input).run(samples)

            whole = run(None, 0)
            checks.assert_output(
                whole.values(target), model.stft(samples, size, hop, **options), output,
                precision, support.error_bound(self.device, precision, size))
            self.assertEqual(run(size, 5000).bits(), whole.bits())

    def check_istft(self, size, hop, precision="f32", **options):
        real = options.get("real", False)
        shape = (2 * size // hop + 3 + 1000 // hop, size // 2 + 1 if real else size)
        rms = 1 / (model.scale_of(options.get("norm", "backward"), True, size)
                   * size ** 0.5)
        spectra = support.noise(np.random.default_rng(size), shape, "c" + precision, rms)
        with self.subTest(size=size, hop=hop, precision=precision, real=real):
            def run(seed, batch_bytes):
                block = gpufft.istft(size, hop, precision=precision, device=self.device,
                                     batch_bytes=batch_bytes, **options)
                return Chain(block, seed=seed, source="c" + precision).run(spectra)

            whole = run(None, 0)
            support.assert_close(whole.values(("r" if real else "c") + precision),
                                 model.istft(spectra, size, hop, **options),
                                 support.error_bound(self.device, precision, size))
            self.assertEqual(run(size, 5000).bits(), whole.bits())

    def test_stft_with_windows_of_every_length(self):
        self.check_stft(64, 16, shift=True)
        self.check_stft(64, 100, "ci16", window=np.hamming(40))
        self.check_stft(60, 45, "ri8", "power", window=np.hamming(180), bins=(3, -2))

    def test_stft_of_a_prime_size_and_one_beyond_a_kernel(self):
        self.check_stft(139, 1, "rf64", precision="f64")
        self.check_stft(65536, 16384, bins=(100, 60000), shift=True)

    def test_random_stft(self):
        for rng in support.random_cases(self.device, 150):
            size, input = support.log_uniform(rng, 1, 3000), support.pick(
                rng, *support.FORMATS)
            span = support.pick(rng, size, 3 * size, int(rng.integers(1, size + 1)))
            precision = support.pick(rng, "f32", "f32", "f64", "f16", "bf16")
            self.check_stft(
                size, support.log_uniform(rng, 1, 2 * span), input,
                support.pick(rng, "complex", "complex", "magnitude", "power", "db"),
                precision,
                window=support.pick(rng, "hamming", None, rng.uniform(0.2, 1, span)),
                shift=input[0] == "c" and support.coin(rng),
                norm="ortho" if precision == "f16" else support.pick(rng, *NORMS),
                bins=checks.random_bins(rng, size if input[0] == "c" else size // 2 + 1))

    def test_istft(self):
        self.check_istft(64, 16, shift=True)
        self.check_istft(139, 50, "f64", real=True, window=np.hamming(100))
        self.check_istft(60, 60, "f16", window=None)
        self.check_istft(65536, 32768)

    def test_random_istft(self):
        for rng in support.random_cases(self.device, 150):
            size, real = support.log_uniform(rng, 1, 3000), support.coin(rng)
            hop = support.log_uniform(rng, size // 40 + 1, size)
            span = support.pick(rng, size, int(rng.integers(hop, size + 1)))
            self.check_istft(
                size, hop, support.pick(rng, "f32", "f32", "f64", "f16", "bf16"),
                window=support.pick(rng, None, rng.uniform(0.5, 1, span)), real=real,
                shift=not real and support.coin(rng), norm=support.pick(rng, *NORMS))

    def test_istft_undoes_stft_with_nothing_crossing_the_link_between(self):
        for input, size, hop in [("cf32", 64, 16), ("rf32", 60, 25)]:
            samples = support.noise(np.random.default_rng(0), 5000, input)
            there = gpufft.stft(size, hop, input=input, device=self.device)
            back = gpufft.istft(size, hop, real=input == "rf32", device=self.device)
            result = Chain(there, back, seed=0, source=input).run(samples).values(input)
            self.assertEqual(len(result), ((5000 - size) // hop + 1) * hop)
            support.assert_close(result[size - hop:], samples[size - hop:len(result)],
                                 4e-7)
            self.assertEqual((there.bytes_downloaded(), back.bytes_uploaded()), (0, 0))

    def test_a_nan_spoils_only_the_frames_that_hold_it(self):
        samples = support.noise(np.random.default_rng(0), 1000)
        samples[500] = np.nan
        blocks = [make(64, 16, device=self.device)
                  for make in (gpufft.stft, gpufft.istft)]
        spoilt = np.flatnonzero(np.isnan(Chain(*blocks).run(samples).values()))
        np.testing.assert_array_equal(spoilt, np.arange(448, 496 + 64))

    def test_windows_change_between_frames(self):
        samples = support.noise(np.random.default_rng(0), 64 + 16 * 19)
        block = gpufft.stft(64, 16, None, device=self.device)
        with Chain(block) as chain:
            chain.feed_and_wait(samples[:64 + 16 * 9])
            block.set_window("hamming")
            chain.feed(samples[64 + 16 * 9:])
        expected = [model.stft(samples, 64, 16, None)[:10],
                    model.stft(samples, 64, 16, "hamming")[10:]]
        support.assert_close(chain.sink.values(), np.concatenate(expected), 4e-7)

        spectra = support.noise(np.random.default_rng(1), (20, 64))
        block = gpufft.istft(64, 16, device=self.device)
        with Chain(block) as chain:
            chain.feed_and_wait(spectra[:10])
            block.set_window("hamming")
            chain.feed(spectra[10:])
        result = chain.sink.values()
        support.assert_close(result[:160], model.istft(spectra, 64, 16)[:160], 4e-7)
        support.assert_close(result[208:], model.istft(spectra, 64, 16, "hamming")[208:],
                             4e-7)

    def test_tags_go_to_the_frame_that_starts_last_before_them_and_back(self):
        there = gpufft.stft(64, 16, device=self.device)
        back = gpufft.istft(64, 16, device=self.device)
        tags = [(0, "a"), (15, "b"), (16, "c"), (200, "d")]
        sink = Chain(there, back, seed=0).run(np.ones(400), tags)
        self.assertEqual(sink.tags, [(0, "a"), (0, "b"), (16, "c"), (192, "d")])


if __name__ == "__main__":
    support.main()

# SPDX-License-Identifier: GPL-3.0-or-later
"""One-dimensional fft, rfft and irfft with their options, against NumPy."""

import numpy as np
from gnuradio import gpufft

import checks
import support
from live import LiveGraph


@support.on_each_device
class qa_transforms(checks.TransformCases):
    def test_defaults(self):
        for name in ("fft", "rfft", "irfft"):
            self.check(name, 64)

    def test_every_norm(self):
        for norm in ("backward", "ortho", "forward", "none"):
            self.check("fft", 64, norm=norm)
            self.check("fft", 64, norm=norm, inverse=True)
            self.check("irfft", 64, norm=norm)

    def test_every_named_window(self):
        for window in ("hann", "Hamming", "blackman", "BlackmanHarris", "flattop",
                       "RECT"):
            self.check("fft", 64, window=window, shift=True)

    def test_window_and_shift_at_an_odd_size(self):
        for inverse in (False, True):
            self.check("fft", 15, inverse=inverse, window=np.arange(1.0, 16), shift=True)

    def test_every_output(self):
        self.check("fft", 1024, window="hann", shift=True, output="power")
        self.check("fft", 64, output="db")
        self.check("rfft", 1000, window="hamming", output="magnitude", norm="ortho")

    def test_odd_real_sizes(self):
        self.check("rfft", 139)
        self.check("irfft", 15)

    def test_a_large_size_on_stream_ports(self):
        self.check("fft", 100_000, window="hann", shift=True, ports="stream")

    def test_bins_are_counted_after_the_shift(self):
        self.check("fft", 64, shift=True, bins=(10, 40), layout="split")
        self.check("fft", 139, inverse=True, bins=(-100, -1), output="db")
        self.check("rfft", 1000, bins=(1, 300), ports=("stream", "vector"))
        self.check("fft", 100_000, shift=True, bins=(49_000, 51_000))
        self.check("rfft", 131_072, bins=(-5537, None), output="power")

    def test_irfft_ignores_the_imaginary_parts_of_dc_and_nyquist(self):
        for size, ignored in ((64, [0, 32]), (15, [0])):
            irfft = checks.Transform(self.device, "irfft", size)
            frames = irfft.noise()
            expected = irfft.run(frames)
            frames.imag[:, ignored] = 1e20
            np.testing.assert_array_equal(irfft.run(frames), expected)

    def test_set_window_acts_on_later_frames(self):
        block = gpufft.fft(64, window="hann", shift=True, device=self.device)
        with LiveGraph(block) as graph:
            for window in ("hann", np.arange(64.0), "flattop"):
                block.set_window(window)
                fft = checks.Transform(self.device, "fft", 64, window=window, shift=True)
                frames = fft.noise()
                support.assert_close(graph.feed(frames, frames.size), fft.bins(frames),
                                     support.error_bound(self.device, "f32", 64))

    def test_random_sizes_and_options(self):
        for rng in support.random_cases(self.device, 250):
            name = support.pick(rng, "fft", "fft", "rfft", "irfft")
            size = support.log_uniform(rng, 1, 3000)
            options = checks.random_options(rng, name)
            if name != "irfft":
                options["window"] = checks.random_window(rng, size)
                options["bins"] = checks.random_bins(
                    rng, size if name == "fft" else size // 2 + 1)
            if name == "fft":
                options["shift"] = support.coin(rng)
            if rng.random() < 0.3:
                options["stride"] = size + int(rng.integers(0, 9))
            self.check(name, size, **options)


if __name__ == "__main__":
    support.main()

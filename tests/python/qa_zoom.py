# SPDX-License-Identifier: GPL-3.0-or-later
"""The bluestein block, over all frequencies and over a band."""

import numpy as np
from gnuradio import gpufft

import checks
import model
import support
from live import LiveGraph


@support.on_each_device
class qa_zoom(checks.TransformCases):
    def test_without_a_band_it_is_the_dft(self):
        self.check("bluestein", 139, inverse=True, window="hann", shift=True)

    def test_bands(self):
        for band in ((0.1, 0.2), (-0.5, 0.5), (0.3, -0.1), (0.25, 0.25 + 1e-9),
                     (1e6, 1e6 + 3)):
            self.check("bluestein", 100, band=band, points=37)

    def test_more_points_than_samples(self):
        self.check("bluestein", 30, band=(-0.05, 0.02), points=200, inverse=True,
                   window="hamming", output="magnitude")

    def test_phases_stay_exact_in_a_long_frame(self):
        self.check("bluestein", 20_000, band=(0.123, 0.456), points=11, precision="f64",
                   ports="stream")

    def test_set_band_acts_on_later_frames(self):
        block = gpufft.bluestein(100, band=(0, 1), points=37, device=self.device)
        frames = support.noise(np.random.default_rng(0), (10, 100))
        with LiveGraph(block) as graph:
            for band in ((0.1, 0.2), (-0.4, 0.3)):
                block.set_band(band)
                support.assert_close(graph.feed(frames, 370),
                                     model.zoom(frames, band, 37),
                                     support.error_bound(self.device, "f32", 100))

    def test_a_band_in_hertz_follows_its_setters(self):
        block = gpufft.bluestein(100, band=(1e3, 2e3), sample_rate=1e4, points=37,
                                 device=self.device)
        frames = support.noise(np.random.default_rng(0), (10, 100))
        with LiveGraph(block) as graph:
            def check(band):
                support.assert_close(graph.feed(frames, 370),
                                     model.zoom(frames, band, 37),
                                     support.error_bound(self.device, "f32", 100))

            check((0.1, 0.2))
            block.set_band((-4e3, 3e3))
            check((-0.4, 0.3))
            block.set_sample_rate(2e4)
            check((-0.2, 0.15))

    def test_random_bands_and_options(self):
        for rng in support.random_cases(self.device, 100):
            size = support.log_uniform(rng, 1, 2000)
            options = checks.random_options(rng, "bluestein")
            options["window"] = checks.random_window(rng, size)
            if rng.random() < 0.25:
                options["shift"] = support.coin(rng)
            else:
                first = rng.uniform(-1, 1)
                options["band"] = (first, first + 10 ** rng.uniform(-4, 0))
                options["points"] = support.log_uniform(rng, 1, 500)
            self.check("bluestein", size, **options)


if __name__ == "__main__":
    support.main()

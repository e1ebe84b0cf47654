# SPDX-License-Identifier: GPL-3.0-or-later
"""NaN, infinity, denormals, and the loudest and faintest input that the bounds cover."""

from functools import partial

import numpy as np
from gnuradio import gpufft

import checks
import model
import support

FLOOR_DB = 10 * np.log10(float(np.finfo(np.float32).tiny))


@support.on_each_device
class qa_extreme_data:
    def transforms(self):
        make = partial(checks.Transform, self.device)
        return [make("fft", 64), make("rfft", 64), make("irfft", 64),
                make("rfft", 139), make("irfft", 15), make("fft", 61, algorithm="rader"),
                make("bluestein", 100, band=(0.1, 0.2), points=37),
                make("rfft", 1000, window="hamming", output="magnitude", norm="ortho")]

    def spectrum(self, samples, **options):
        block = gpufft.spectrum(64, average=4, detector=("mean", "max", "min"),
                                device=self.device, **options)
        return np.reshape(support.run(block, samples, target="rf32", outputs=3),
                          (3, -1, 64))

    def test_a_nan_or_infinity_spoils_only_its_own_frame(self):
        for transform in self.transforms():
            frames = transform.noise()
            clean = transform.run(frames)
            for poison in (np.nan, np.inf):
                with self.subTest(transform.name, size=transform.size, poison=poison):
                    frames[1, 5] = poison
                    result = transform.run(frames)
                    self.assertFalse(np.isfinite(result[1]).all())
                    np.testing.assert_array_equal(np.delete(result, 1, 0),
                                                  np.delete(clean, 1, 0))

    def test_the_bounds_hold_at_both_ends_of_the_range(self):
        for transform in self.transforms():
            for rms in (1e-30, 1e30 / transform.points):
                with self.subTest(transform.name, size=transform.size, rms=rms):
                    transform.check(transform.noise(rms))

    def test_denormal_input_gives_finite_output(self):
        for transform in self.transforms():
            with self.subTest(transform.name, size=transform.size):
                self.assertLess(np.max(np.abs(transform.run(transform.noise(1e-41)))),
                                1e-37)

    def test_db_is_floored_never_overflows_and_keeps_nan(self):
        fft = checks.Transform(self.device, "fft", 64, output="db")
        fft.check(fft.noise(1e28))
        levels = fft.run(np.outer([0, 1e-30, np.nan], np.ones(64, complex)))
        np.testing.assert_allclose(levels[:2], FLOOR_DB, atol=1e-3)
        self.assertTrue(np.isnan(levels[2]).all())

    def test_a_nan_spoils_only_its_own_average_for_every_detector(self):
        samples = support.noise(np.random.default_rng(0), (3, 4, 64))
        clean = self.spectrum(samples)
        for frame in (0, 3):
            with self.subTest(frame=frame):
                spoilt = samples.copy()
                spoilt[1, frame, 9] = np.nan
                result = self.spectrum(spoilt)
                self.assertTrue(np.isnan(result[:, 1]).all())
                np.testing.assert_array_equal(result[:, ::2], clean[:, ::2])

    def test_smoothing_starts_afresh_after_a_non_finite_output(self):
        for poison in (np.nan, np.inf):
            samples = support.noise(np.random.default_rng(0), 5 * 256)
            samples[300] = poison
            mean = self.spectrum(samples, alpha=0.25)[0]
            self.assertFalse(np.isfinite(mean[1]).any())
            checks.assert_levels(mean[2:], model.spectrum(samples[512:], 64, average=4,
                                                          alpha=0.25))

    def test_spectrum_levels_at_both_ends_of_the_range(self):
        rng = np.random.default_rng(0)
        # A GPU sums in f32, which must hold the power itself.
        for rms in (1e-15, 1e30 / 64 if self.device == "cpu" else 1e18):
            with self.subTest(rms=rms):
                samples = support.noise(rng, 256, rms=rms)
                checks.assert_levels(self.spectrum(samples)[0],
                                     model.spectrum(samples, 64, average=4))
        for rms in (0, 1e-41, 1e-30):
            with self.subTest(rms=rms):
                levels = self.spectrum(support.noise(rng, 256, rms=rms))
                np.testing.assert_allclose(levels, FLOOR_DB, atol=1e-3)


if __name__ == "__main__":
    support.main()

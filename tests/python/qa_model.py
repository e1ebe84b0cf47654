# SPDX-License-Identifier: GPL-3.0-or-later
"""The NumPy model is SciPy's mathematics, so that machines without SciPy can test too."""

import numpy as np
from gnuradio import gr_unittest

import model
import support

try:
    from scipy import signal
except ImportError:
    signal = None


class qa_model(gr_unittest.TestCase):
    def setUp(self):
        if signal is None:
            support.skip("SciPy is not installed")

    def test_windows(self):
        for name in model.COSINE_WINDOWS:
            for length in (1, 2, 7, 64):
                support.assert_close(model.window_of(name, length),
                                     signal.get_window(name, length), 1e-15)

    def test_spectrum_is_welch(self):
        for rng in support.random_cases("cpu", 200):
            size, average = support.log_uniform(rng, 2, 300), int(rng.integers(1, 9))
            hop = support.pick(rng, size, int(rng.integers(1, size)), size + 7)
            window = support.pick(rng, *model.COSINE_WINDOWS)
            scale, scaling = support.pick(rng, ("power", "spectrum"),
                                          ("density", "density"))
            samples = support.noise(rng, (average - 1) * hop + size,
                                    support.pick(rng, "cf64", "rf64"))
            _, expected = signal.welch(
                samples, 48e3, window, size, noverlap=size - hop, detrend=False,
                return_onesided=np.isrealobj(samples), scaling=scaling)
            actual = model.spectrum(samples, size, window, hop, average, scale=scale,
                                    sample_rate=48e3, shift=False)
            support.assert_close(actual, expected, 1e-13)

    def test_stft_and_its_inverse(self):
        samples = support.noise(np.random.default_rng(0), 500, "rf64")
        options = {"window": "hann", "nperseg": 60, "noverlap": 35}
        _, _, spectra = signal.stft(samples, boundary=None, padded=False, **options)
        support.assert_close(model.stft(samples, 60, 25), 30 * spectra.T, 1e-14)
        spectra[7] = 0
        ours = model.istft(30 * spectra.T, 60, 25, real=True)
        _, expected = signal.istft(spectra, **options)
        support.assert_close(ours[35:], expected[5:len(ours) - 30], 1e-14)

    def test_zoom(self):
        frames = support.noise(np.random.default_rng(0), (2, 100), "cf64")
        expected = signal.zoom_fft(frames, (-0.1, 0.3), 37, fs=1)
        support.assert_close(model.zoom(frames, (-0.1, 0.3), 37), expected, 1e-13)

    def test_filter(self):
        samples, taps = support.noise(np.random.default_rng(0), (2, 100), "cf64")
        expected = signal.lfilter(taps[:17], 1, samples)[:99:3]
        support.assert_close(model.fir_filter(samples, taps[:17], 3), expected, 1e-14)


if __name__ == "__main__":
    support.main()

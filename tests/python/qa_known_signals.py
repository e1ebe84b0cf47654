# SPDX-License-Identifier: GPL-3.0-or-later
"""A real ADS-B recording gives the values that SciPy computes for it."""

import numpy as np
from gnuradio import gpufft

import support

RATE = 2e6
WINDOW = np.hanning(1024)


@support.on_each_device
class qa_known_signals:
    def setUp(self):
        self.samples = support.decode(
            np.fromfile(support.recording("modes1.bin"), np.uint8), "cu8")

    def assert_peak(self, density_db):
        self.assertEqual((np.argmax(density_db) - 512) * RATE / 1024, -66406.25)
        self.assertAlmostEqual(np.max(density_db), -57.33, delta=0.005)

    def spectrum(self, samples, **options):
        block = gpufft.spectrum(1024, input="cu8", device=self.device, **options)
        return support.run(block, samples, source="cu8", target="rf32")

    def test_peak_through_fft(self):
        frames = np.lib.stride_tricks.sliding_window_view(self.samples, 1024)[::512]
        block = gpufft.fft(1024, window=WINDOW, shift=True, output="power",
                           device=self.device)
        power = support.run(block, frames, target="rf32").reshape(-1, 1024).mean(axis=0)
        self.assert_peak(10 * np.log10(power / (RATE * np.sum(WINDOW ** 2))))

    def test_peak_through_spectrum(self):
        frames = (len(self.samples) - 1024) // 512 + 1
        self.assert_peak(
            self.spectrum(self.samples, window=WINDOW, hop=512, average=frames,
                          scale="density", sample_rate=RATE))

    def test_mean_power_through_spectrum(self):
        padded = np.pad(self.samples, (0, -len(self.samples) % 1024))
        levels = self.spectrum(padded, window="rect", average=len(padded) // 1024)
        power = np.sum(10 ** (levels / 10)) * len(padded) / len(self.samples)
        self.assertAlmostEqual(10 * np.log10(power), -14.193, delta=0.0005)


if __name__ == "__main__":
    support.main()

# SPDX-License-Identifier: GPL-3.0-or-later
"""Every precision and every algorithm, as a user selects them."""

import numpy as np

import checks
import support


@support.on_each_device
class qa_precisions(checks.TransformCases):
    def test_f64(self):
        self.check("fft", 1000, precision="f64", window="blackman")
        self.check("rfft", 278, precision="f64")

    def test_f16_and_bf16(self):
        self.check("fft", 64, precision="f16", norm="forward")
        self.check("irfft", 64, precision="bf16")

    def test_an_f16_result_that_fits_does_not_overflow_on_the_way(self):
        fft = checks.Transform(self.device, "fft", 64, precision="f16", norm="forward")
        bins = fft.run(np.full((1, 64), 60000 - 60000j))
        np.testing.assert_array_equal(bins, [[60000 - 60000j] + [0] * 63])

    def test_each_algorithm_is_right_and_shown_by_plan(self):
        for algorithm, size in (("direct", 30), ("radix2", 32), ("radix4", 64),
                                ("mixed", 90), ("rader", 61), ("bluestein", 50)):
            self.check("fft", size, algorithm=algorithm)
            plan = checks.Transform(self.device, "fft", size,
                                    algorithm=algorithm).make().plan()
            self.assertIn("FFTW" if self.device == "cpu" else algorithm, plan)

    def test_random_algorithms_and_options(self):
        sizes = {
            "direct": (1, 6, 97),
            "radix2": (2, 128),
            "radix4": (4, 256),
            "mixed": (1, 62, 1023),
            "rader": (2, 3, 47, 257),
            "bluestein": (1, 2, 8, 94)
        }
        for rng in support.random_cases(self.device, 60):
            name = support.pick(rng, "fft", "rfft", "irfft")
            algorithm = support.pick(rng, *sizes)
            self.check(name, support.pick(rng, *sizes[algorithm]), algorithm=algorithm,
                       **checks.random_options(rng, name))


if __name__ == "__main__":
    support.main()

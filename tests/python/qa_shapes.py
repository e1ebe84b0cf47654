# SPDX-License-Identifier: GPL-3.0-or-later
"""Shapes, axes, strides and the split layout, against NumPy."""

import numpy as np

import checks
import support


@support.on_each_device
class qa_shapes(checks.TransformCases):
    def test_prime_axes_with_a_window_and_a_shift_each(self):
        self.check("fft", (11, 13), window=("hann", np.arange(1.0, 14)),
                   shift=(True, False))

    def test_down_the_columns(self):
        self.check("fft", (4096, 2), axes=(0,))

    def test_three_axes_with_one_of_length_one(self):
        self.check("fft", (5, 1, 37), inverse=True, shift=True, norm="ortho")

    def test_the_last_listed_axis_is_halved(self):
        self.check("rfft", (6, 3, 5), axes=(2, 0))

    def test_real_there_and_back(self):
        there = checks.Transform(self.device, "rfft", (512, 510), ports="stream")
        back = checks.Transform(self.device, "irfft", (512, 510), ports="stream")
        image = there.noise()[:1]
        bound = support.error_bound(self.device, "f32", image.size)
        bins = there.run(image)
        support.assert_close(bins, there.bins(image), bound)
        support.assert_close(back.run(bins), image, bound)

    def test_split_ports_with_a_stride(self):
        self.check("fft", 64, layout="split", stride=67)

    def test_random_shapes_and_options(self):
        for rng in support.random_cases(self.device, 200):
            name = support.pick(rng, "fft", "fft", "rfft", "irfft")
            rank = support.pick(rng, 2, 3)
            shape = tuple(support.log_uniform(rng, 1, 80 if rank == 2 else 20)
                          for _ in range(rank))
            axes = rng.permutation(rank)[:rng.integers(1, rank + 1)]
            options = checks.random_options(rng, name)
            options["axes"] = tuple(
                int(axis) - support.pick(rng, 0, rank) for axis in axes)
            if name != "irfft":
                options["window"] = tuple(
                    checks.random_window(rng, shape[a]) for a in axes)
            if name == "fft":
                options["shift"] = tuple(support.coin(rng) for _ in axes)
            self.check(name, shape, **options)


if __name__ == "__main__":
    support.main()

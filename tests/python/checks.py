# SPDX-License-Identifier: GPL-3.0-or-later
"""Streams noise through a block, and compares what comes out with the model."""

import numpy as np
from gnuradio import gpufft

import model
import support

PORTS = ("vector", "stream", ("stream", "vector"), ("vector", "stream"))
_HALF_ULP = {"f32": 2.0**-24, "f64": 2.0**-53, "f16": 2.0**-11, "bf16": 2.0**-8}
_MODEL_OPTIONS = ("axes", "inverse", "window", "shift", "norm", "band", "points", "bins")


def assert_output(actual, bins, output, precision, bound):
    """Compares a block's output, in any form, with the complex bins behind it."""
    if output == "complex":
        support.assert_close(actual, bins, bound)
    elif output == "magnitude":
        support.assert_close(actual, np.abs(bins), bound)
    elif output == "power":
        support.assert_close(actual, np.abs(bins) ** 2, 2 * bound)
    else:
        # The last bit of a level in dB is a ratio that grows with the level.
        loudest = abs(20 * np.log10(np.max(np.abs(bins))))
        rounding = 2 * _HALF_ULP[precision] * max(loudest, 10) * np.log(10) / 20
        support.assert_close(10 ** (actual / 20), np.abs(bins), bound + rounding)


class Transform:
    """One of fft, rfft, irfft and bluestein with its options, on one device."""

    def __init__(self, device, name, size, **options):
        self.device, self.name, self.size, self.options = device, name, size, options
        self.shape = size if isinstance(size, tuple) else (size,)
        self.precision = options.get("precision", "f32")
        self.output = options.get("output", "complex")
        self.source = ("r" if name == "rfft" else "c") + self.precision
        real_result = name == "irfft" or self.output != "complex"
        self.target = ("r" if real_result else "c") + self.precision
        axes = options.get("axes") or range(len(self.shape))
        self.points = int(np.prod([self.shape[axis] for axis in axes]))
        self.input_shape = list(self.shape)
        if name == "irfft":
            self.input_shape[axes[-1]] = self.shape[axes[-1]] // 2 + 1

    def make(self):
        return getattr(gpufft, self.name)(self.size, device=self.device, **self.options)

    def noise(self, rms=None):
        """Enough frames to average the error; for f16, scaled to stay in range."""
        if rms is None:
            inverse = self.options.get("inverse") or self.name == "irfft"
            scale = model.scale_of(self.options.get("norm", "backward"), inverse,
                                   self.points)
            rms = 1 / (scale * self.points ** 0.5) if self.precision == "f16" else 1
        outputs = min(int(np.prod(self.shape)), self.options.get("points") or 1 << 30)
        outputs = len(range(outputs)[slice(*self.options.get("bins") or [None])]) or 1
        count = max(3, min(1000 // outputs, 100_000 // self.points))
        rng = np.random.default_rng(self.points)
        return support.noise(rng, (count, *self.input_shape), self.source, rms)

    def run(self, frames, **streaming):
        """The outputs, a row for each frame. A stride's padding is filled with NaN."""
        count = len(frames)
        if self.options.get("stride"):
            padding = self.options["stride"] - frames.shape[1]
            nan = complex(np.nan, np.nan) if np.iscomplexobj(frames) else np.nan
            frames = np.pad(frames, [(0, 0), (0, padding)], constant_values=nan)
        inputs, source, target, ports = [frames], self.source, self.target, 1
        if self.options.get("layout") == "split":
            inputs = [frames.real, frames.imag] if source[0] == "c" else inputs
            ports = 2 if target[0] == "c" else 1
            source = target = "r" + self.precision
        result = support.run(self.make(), *inputs, source=source, target=target,
                             outputs=ports, **streaming)
        return (result if ports == 1 else result[0] + 1j * result[1]).reshape(count, -1)

    def bins(self, frames):
        options = {
            key: self.options[key]
            for key in _MODEL_OPTIONS if key in self.options
        }
        return model.transform(self.name, frames, self.shape, **options)

    def check(self, frames=None):
        frames = self.noise() if frames is None else frames
        points = max(self.points, self.options.get("points") or 0)
        bound = support.error_bound(self.device, self.precision, points)
        assert_output(self.run(frames), self.bins(frames), self.output, self.precision,
                      bound)


class TransformCases:
    """What the tests of transforms share."""

    def check(self, name, size, **options):
        shown = {key: "given" if isinstance(value, np.ndarray) else value
                 for key, value in options.items()}
        with self.subTest(name, size=size, **shown):
            Transform(self.device, name, size, **options).check()


def random_window(rng, length):
    names = ("hann", "Hamming", "blackman", "BLACKMANHARRIS", "flattop", "rect")
    return support.pick(rng, None, support.pick(rng, *names), rng.uniform(0.2, 2, length))


def random_bins(rng, count):
    """All of them, or at least a quarter: a few alone have no typical error."""
    kept = int(rng.integers((count + 3) // 4, count + 1))
    start = int(rng.integers(count - kept + 1))
    return support.pick(rng, None, (start, start + kept), (start - count, start + kept))


def random_options(rng, name):
    """Those that do not depend on the size."""
    options = {
        "precision": support.pick(rng, "f32", "f32", "f64", "f16", "bf16"),
        "norm": support.pick(rng, "backward", "ortho", "forward", "none"),
        "ports": support.pick(rng, *PORTS),
        "layout": support.pick(rng, "interleaved", "interleaved", "split"),
    }
    if name != "irfft":
        options["output"] = support.pick(rng, "complex", "complex", "magnitude", "power",
                                         "db")
    if name in ("fft", "bluestein"):
        options["inverse"] = support.coin(rng)
    return options


def assert_levels(actual_db, expected_power):
    """Every bin must be within 0.001 dB."""
    expected_db = 10 * np.log10(np.ravel(expected_power))
    np.testing.assert_allclose(np.ravel(actual_db), expected_db, rtol=0, atol=1e-3)

# SPDX-License-Identifier: GPL-3.0-or-later
"""The math block's operations, against NumPy."""

import math

import numpy as np
from gnuradio import gpufft

import support


def length(x):
    return np.linalg.norm(x, axis=1, keepdims=True)


OF_ONE_INPUT = {
    "exp": np.exp,
    "log": np.log,
    "log1p": np.log1p,
    "cos": np.cos,
    "sin": np.sin,
    "tanh": np.tanh,
    "pow": lambda x: x**1.5,
    "sqrt": np.sqrt,
    "round": np.rint,
    "floor": np.floor,
    "ceil": np.ceil,
    "erf": np.vectorize(math.erf),
    "recip": np.reciprocal,
    "length": length,
    "normalize": lambda x: x / length(x),
    "abs": np.abs,
    "log10": np.log10,
    "scale": lambda x: -2.5 * x + 0.25,
    "sum": lambda x: x.sum(axis=1),
    "mean": lambda x: x.mean(axis=1),
    "max": lambda x: x.max(axis=1),
    "min": lambda x: x.min(axis=1),
    "peak": lambda x: np.stack([x.argmax(axis=1), x.max(axis=1)], axis=1),
}
OF_TWO_INPUTS = {
    "add": np.add, "subtract": np.subtract, "multiply": np.multiply, "divide": np.divide,
    "dot": lambda a, b: np.sum(a * b, axis=1),
}
OPERANDS = {"pow": {"exponent": 1.5}, "scale": {"gain": -2.5, "offset": 0.25}}
OPERATIONS = {**OF_ONE_INPUT, **OF_TWO_INPUTS}


@support.on_each_device
class qa_math:
    def apply(self, op, *inputs, precision="f32", size=35):
        block = gpufft.math(size, op, precision=precision, device=self.device,
                            **OPERANDS.get(op, {}))
        return support.run(block, *inputs, source="r" + precision, target="r" + precision)

    def check(self, op, precision):
        shape = (2 if op in OF_TWO_INPUTS else 1, 50, 35)
        inputs = support.noise(np.random.default_rng(0), shape, "r" + precision, rms=2)
        if op in ("log", "log10", "log1p", "pow", "sqrt"):
            inputs = np.abs(inputs)
        with self.subTest(op, precision=precision):
            support.assert_close(self.apply(op, *inputs, precision=precision),
                                 OPERATIONS[op](*inputs),
                                 support.error_bound(self.device, precision, 1))

    def test_every_operation(self):
        # The emulator takes seconds to compile each; these reach every kind of kernel.
        few = ("pow", "divide", "normalize", "scale", "log10", "abs", "mean", "min")
        for op in few if "emulator" in self.device else OPERATIONS:
            self.check(op, "f32")

    def test_other_precisions(self):
        cases = [("erf", "f64"), ("dot", "f16")]
        if self.device == "cpu":
            cases = [(op, numbers) for op in OPERATIONS
                     for numbers in ("f64", "f16", "bf16")]
        for op, precision in cases:
            self.check(op, precision)

    def test_reductions_of_short_and_long_vectors(self):
        """Of small integers, which tie often and add up exactly."""
        for size in (1, 300, 200_001):
            frames = np.random.default_rng(size).integers(-99, 100, (5, size))
            for op in ("sum", "max", "peak"):
                with self.subTest(op, size=size):
                    np.testing.assert_array_equal(self.apply(op, frames, size=size),
                                                  OPERATIONS[op](frames).ravel())

    def test_reductions_treat_nan_and_infinity_as_numpy_does(self):
        frames = np.full((3, 35), -np.inf)
        frames[0, [7, 20]] = np.nan
        frames[1, [9, 30]] = np.inf
        for op in ("max", "min", "peak"):
            np.testing.assert_array_equal(self.apply(op, frames),
                                          OPERATIONS[op](frames).ravel())

    def test_gain_and_offset_can_be_set(self):
        block = gpufft.math(35, "scale", device=self.device)
        block.set_gain(3)
        block.set_offset(-1)
        np.testing.assert_array_equal(
            support.run(block, np.arange(35), source="rf32", target="rf32"),
            3 * np.arange(35) - 1)

    def test_round_goes_half_to_even(self):
        np.testing.assert_array_equal(
            self.apply("round", [-2.5, -1.5, 0.5, 1.5, 2.5] * 7), [-2, -2, 0, 2, 2] * 7)

    def test_normalize_keeps_zeros_and_takes_any_level(self):
        frames = np.outer([0, 1e-30, 1e30, np.nan, 1], np.ones(35))
        expected = np.outer([0, 1, 1, np.nan, 1], np.full(35, 35 ** -0.5))
        np.testing.assert_allclose(self.apply("normalize", frames), expected.ravel(),
                                   rtol=4e-7)


if __name__ == "__main__":
    support.main()

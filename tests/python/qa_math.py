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
}
OF_TWO_INPUTS = {
    "add": np.add, "subtract": np.subtract, "multiply": np.multiply, "divide": np.divide,
    "dot": lambda a, b: np.sum(a * b, axis=1),
}
OPERATIONS = {**OF_ONE_INPUT, **OF_TWO_INPUTS}


@support.on_each_device
class qa_math:
    def apply(self, op, *inputs, precision="f32"):
        block = gpufft.math(35, op, exponent=1.5, precision=precision, device=self.device)
        return support.run(block, *inputs, source="r" + precision, target="r" + precision)

    def check(self, op, precision):
        shape = (2 if op in OF_TWO_INPUTS else 1, 50, 35)
        inputs = support.noise(np.random.default_rng(0), shape, "r" + precision, rms=2)
        if op in ("log", "log1p", "pow", "sqrt"):
            inputs = np.abs(inputs)
        with self.subTest(op, precision=precision):
            support.assert_close(self.apply(op, *inputs, precision=precision),
                                 OPERATIONS[op](*inputs),
                                 support.error_bound(self.device, precision, 1))

    def test_every_operation(self):
        # The emulator takes seconds to compile each; these reach every kind of kernel.
        for op in ("pow", "divide",
                   "normalize") if "emulator" in self.device else OPERATIONS:
            self.check(op, "f32")

    def test_other_precisions(self):
        cases = [("erf", "f64"), ("dot", "f16")]
        if self.device == "cpu":
            cases = [(op, numbers) for op in OPERATIONS
                     for numbers in ("f64", "f16", "bf16")]
        for op, precision in cases:
            self.check(op, precision)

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

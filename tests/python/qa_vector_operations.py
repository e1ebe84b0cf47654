# SPDX-License-Identifier: GPL-3.0-or-later
"""multiply, convolve, reorder, convert and identity, against NumPy."""

import numpy as np
from gnuradio import blocks, gpufft, gr

import checks
import support
from support import FORMATS, PRECISIONS


@support.on_each_device
class qa_vector_operations:
    def check_multiply(self, size, by, conjugate, precision):
        """'by' is "port", "vector" or "scalar"."""
        numbers = "c" + precision
        a, b = support.noise(np.random.default_rng(size), (2, 30, size), numbers)
        factor = {"port": b, "vector": b[0], "scalar": complex(b[0, 0])}[by]
        with self.subTest(size=size, by=by, conjugate=conjugate, precision=precision):
            block = gpufft.multiply(size, by=None if by == "port" else factor,
                                    conjugate=conjugate, precision=precision,
                                    device=self.device)
            inputs = (a, b) if by == "port" else (a,)
            support.assert_close(
                support.run(block, *inputs, source=numbers, target=numbers),
                a * (np.conj(factor) if conjugate else factor),
                support.error_bound(self.device, precision, 1))

    def check_convolve(self, size, fixed, correlate, output, precision):
        numbers = "c" + precision
        rng = np.random.default_rng(size)
        a, b = support.noise(rng, (2, 3 + 1000 // size, size), numbers, rms=size ** -0.25)
        response = np.fft.fft(b[0] if fixed else b)
        expected = np.fft.ifft(
            np.fft.fft(a) * (response.conj() if correlate else response))
        with self.subTest(size=size, fixed=fixed, correlate=correlate, output=output,
                          precision=precision):
            block = gpufft.convolve(size, reference=b[0] if fixed else None,
                                    output=output, correlate=correlate,
                                    precision=precision, device=self.device)
            actual = support.run(
                block, *((a,) if fixed else (a, b)), source=numbers,
                target=numbers if output == "complex" else "r" + precision)
            # The errors of up to three transforms add in power.
            transforms = 3 if precision in ("f32", "f64") else 1
            bound = transforms ** 0.5 * support.error_bound(self.device, precision, size)
            checks.assert_output(actual, expected, output, precision, bound)

    def check_references(self, size, rows, correlate, output, precision):
        numbers, rng = "c" + precision, np.random.default_rng(size)
        frames = support.noise(rng, (3 + 1000 // size, 1, size), numbers, size ** -0.25)
        unused, references = support.noise(rng, (2, rows, size), numbers, size ** -0.25)
        response = np.fft.fft(references)
        expected = np.fft.ifft(
            np.fft.fft(frames) * (response.conj() if correlate else response))
        with self.subTest(size=size, rows=rows, output=output, precision=precision):
            block = gpufft.convolve(size, unused, correlate, output, precision=precision,
                                    batch_bytes=50_000, device=self.device)
            block.set_reference(references.tolist())
            actual = support.run(
                block, frames, source=numbers,
                target=numbers if output == "complex" else "r" + precision)
            transforms = 3 if precision in ("f32", "f64") else 1
            bound = transforms ** 0.5 * support.error_bound(self.device, precision, size)
            checks.assert_output(actual, expected, output, precision, bound)

    def check_reorder(self, size, op, precision):
        numbers = "c" + precision
        index = np.arange(np.prod(size)).reshape(size)
        if op == "bit_reverse":
            index = index.reshape([2] * (size.bit_length() - 1))
        order = np.ravel(index[::-1] if op == "reverse" else index.T)
        frames = support.noise(np.random.default_rng(0), (3, len(order)), numbers)
        with self.subTest(op, size=size, precision=precision):
            block = gpufft.reorder(size, op, precision=precision, device=self.device)
            np.testing.assert_array_equal(
                support.run(block, frames, source=numbers, target=numbers),
                frames[:, order].ravel())

    def check_convert(self, source, target):
        ties = np.arange(-7, 8, 2)[:, None] / 2 / [128, 32768]
        edges = [0, 1, -1, 1.5, -1.5, 65519, 65520, 1e-7, 3e-8, 1e-39, np.inf, -np.inf]
        ordinary = np.random.default_rng(0).normal(0, 0.5, 76)
        real = np.concatenate([ties.ravel(), edges, [np.nan], ordinary])
        pairs = np.stack([real, real[::-1]], -1)
        values = support.rounded(pairs.view(complex).ravel(), source)
        with self.subTest(source=source, target=target):
            block = gpufft.convert(35, source, target, device=self.device)
            actual = support.run(block, values, source=source, target=target)
            np.testing.assert_array_equal(actual.view(float),
                                          support.rounded(values, target).view(float))

    def test_multiply(self):
        self.check_multiply(35, "port", True, "f32")
        self.check_multiply(35, "vector", False, "f16")
        for rng in support.random_cases(self.device, 40):
            self.check_multiply(support.log_uniform(rng, 1, 500),
                                support.pick(rng, "port", "vector", "scalar"),
                                support.coin(rng), support.pick(rng, *PRECISIONS))

    def test_convolve(self):
        self.check_convolve(100, True, True, "power", "f32")
        self.check_convolve(37, False, False, "complex", "f32")
        for rng in support.random_cases(self.device, 60):
            self.check_convolve(support.log_uniform(rng, 1, 2000), support.coin(rng),
                                support.coin(rng),
                                support.pick(rng, "complex", "magnitude", "power", "db"),
                                support.pick(rng, *PRECISIONS))

    def test_convolve_with_many_references(self):
        self.check_references(100, 21, True, "power", "f32")
        self.check_references(139, 2, False, "complex", "f64")
        self.check_references(40_000, 3, True, "complex", "f32")
        for rng in support.random_cases(self.device, 60):
            self.check_references(
                support.log_uniform(rng, 1, 2000), support.log_uniform(rng, 1, 30),
                support.coin(rng),
                support.pick(rng, "complex", "magnitude", "power", "db"),
                support.pick(rng, *PRECISIONS))

    def test_convert_gives_each_part(self):
        parts = {"real": np.real, "imag": np.imag, "magnitude": np.abs,
                 "power": lambda x: np.abs(x) ** 2, "phase": np.angle,
                 "db": lambda x: 20 * np.log10(np.abs(x))}
        pairs = [("cf32", "f32"), ("ci16", "f16"), ("cf64", "f64")]
        for number, (part, function) in enumerate(parts.items()):
            chosen = [pairs[number % 3]] if "emulator" in self.device else pairs
            for source, precision in chosen:
                values = support.noise(np.random.default_rng(0), 3500, source, rms=0.2)
                block = gpufft.convert(35, source, "r" + precision, part,
                                       device=self.device)
                with self.subTest(part, source=source):
                    support.assert_close(
                        support.run(block, values, source=source, target="r" + precision),
                        function(values), support.error_bound(self.device, precision, 1))

    def test_a_pair_of_ports_is_for_the_inputs_and_the_outputs(self):
        for ports, sizes in zip(checks.PORTS, [(32, 32), (8, 8), (8, 32), (32, 8)]):
            block = gpufft.multiply(4, 2, ports=ports, device=self.device)
            self.assertEqual((block.input_signature().sizeof_stream_item(0),
                              block.output_signature().sizeof_stream_item(0)), sizes)
            np.testing.assert_array_equal(support.run(block, np.arange(400), max_items=7),
                                          2 * np.arange(400))

    def test_reorder(self):
        self.check_reorder((37, 70), "transpose", "f32")
        self.check_reorder(35, "reverse", "bf16")
        self.check_reorder(256, "bit_reverse", "f64")
        for rng in support.random_cases(self.device, 40):
            rows, columns = (support.log_uniform(rng, 1, 80) for _ in range(2))
            size, op = support.pick(rng, ((rows, columns), "transpose"),
                                    (rows, "reverse"),
                                    (1 << int(rng.integers(13)), "bit_reverse"))
            self.check_reorder(size, op, support.pick(rng, *PRECISIONS))

    def test_convert_rounds_half_to_even_and_saturates(self):
        pairs = [("cf32", "ci16"), ("cf32", "rf16"), ("rf32", "cbf16"), ("cu8", "cf32")]
        if self.device == "cpu":
            pairs = [(source, target) for source in FORMATS for target in FORMATS]
        for source, target in pairs:
            self.check_convert(source, target)

    def identity_rows(self, count, size, sample_format, *downstream):
        chain = [
            gpufft.identity(size, format=sample_format, device=self.device), *downstream
        ]
        item_bytes = chain[-1].output_signature().sizeof_stream_item(0)
        sink = blocks.vector_sink_b(item_bytes, 1)
        graph = gr.top_block()
        graph.connect(*chain, blocks.head(item_bytes, count), sink)
        support.run_to_end(graph)
        return support.decode(support.sink_bytes(sink),
                              sample_format).reshape(count, size)

    def test_identity_repeats_its_rows(self):
        for sample_format in FORMATS if self.device == "cpu" else ("cf32",):
            expected = support.rounded(np.tile(np.eye(7), (3, 1)), sample_format)
            np.testing.assert_array_equal(self.identity_rows(21, 7, sample_format),
                                          expected)

    def test_identity_through_fft_is_the_dft_matrix(self):
        matrix = self.identity_rows(64, 64, "cf32", gpufft.fft(64, device=self.device))
        support.assert_close(matrix, np.fft.fft(np.eye(64)), 4e-7)


if __name__ == "__main__":
    support.main()

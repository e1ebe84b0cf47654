# SPDX-License-Identifier: GPL-3.0-or-later
"""integrate, against NumPy, however the stream is cut."""

import numpy as np
from gnuradio import blocks, gpufft, gr

import checks
import model
import support
from flows import Chain


@support.on_each_device
class qa_integrate:
    def check(self, size, count, input="rf32", op="sum", ports="vector"):
        """Streams three results' worth, and all but one vector of a fourth."""
        vectors = support.noise(np.random.default_rng(size), (4 * count - 1, size), input,
                                rms=0.2)
        target = input[0] + ("f64" if "64" in input else "f32")
        with self.subTest(size=size, count=count, input=input, op=op, ports=ports):
            def run(seed, batch_bytes):
                block = gpufft.integrate(size, count, input, op, ports=ports,
                                         batch_bytes=batch_bytes, device=self.device)
                return Chain(block, seed=seed, source=input).run(vectors)

            whole = run(None, 0)
            # One rounding of an f32; an f64's sum has one for each vector.
            bound = 2.0 ** -53 * 4 * count ** 0.5 if "64" in input else 2.0 ** -24
            support.assert_close(whole.values(target),
                                 model.integrate(vectors, count, op), bound)
            self.assertEqual(run(size, 3000).bits(), whole.bits())

    def test_every_op_over_few_vectors_and_many(self):
        for count in (1, 7, 1000):
            self.check(35, count, "cf32", "mean")
            self.check(35, count, "ri16", "max")
        self.check(1, 300, "rf64", "sum")
        self.check(5000, 3, "rf16", "min")

    def test_random_options(self):
        for rng in support.random_cases(self.device, 150):
            input = support.pick(rng, *support.FORMATS)
            ops = ("sum", "mean") if input[0] == "c" else ("sum", "mean", "max", "min")
            size = support.log_uniform(rng, 1, 2000)
            self.check(size, support.log_uniform(rng, 1, 30_000 // size), input,
                       support.pick(rng, *ops), support.pick(rng, *checks.PORTS))

    def test_a_nan_spoils_only_its_own_element_of_its_own_result(self):
        vectors = np.ones((12, 3))
        vectors[5, 1] = np.nan
        for op in ("sum", "max", "min"):
            block = gpufft.integrate(3, 4, op=op, device=self.device)
            np.testing.assert_array_equal(
                support.run(block, vectors, source="rf32", target="rf32"),
                model.integrate(vectors, 4, op).ravel())

    def test_ten_million_vectors_sum_to_the_nearest_f32(self):
        count, step = 10**7, np.float32(0.1)
        sink, graph = blocks.vector_sink_f(), gr.top_block()
        graph.connect(blocks.vector_source_f(1000 * [step], True),
                      blocks.head(gr.sizeof_float, count),
                      gpufft.integrate(1, count, device=self.device), sink)
        support.run_to_end(graph)
        self.assertEqual(list(sink.data()), [np.float32(count * float(step))])

    def test_a_new_count_drops_the_unfinished_result(self):
        vectors = support.noise(np.random.default_rng(0), (1000, 5), "rf32")
        block = gpufft.integrate(5, 4, device=self.device)
        with Chain(block, source="rf32") as chain:
            chain.feed_and_wait(vectors[:10])
            block.set_count(4)
            chain.feed_and_wait(vectors[10:14])
            block.set_count(300)
            chain.feed(vectors[14:])
        expected = [model.integrate(vectors[:14], 4), model.integrate(vectors[14:], 300)]
        support.assert_close(chain.sink.values("rf32"), np.concatenate(expected), 6e-8)

    def test_tags_go_to_the_result_that_holds_their_vector(self):
        block = gpufft.integrate(5, 4, device=self.device)
        tags = [(0, "a"), (3, "b"), (4, "c"), (11, "d")]
        sink = Chain(block, seed=0, source="rf32").run(np.ones((12, 5)), tags)
        self.assertEqual(sink.tags, [(0, "a"), (0, "b"), (1, "c"), (2, "d")])


if __name__ == "__main__":
    support.main()

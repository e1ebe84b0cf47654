# SPDX-License-Identifier: GPL-3.0-or-later
"""The logpwrfft blocks give the stock blocks' results, without their faults."""

import numpy as np
from gnuradio import fft, gpufft
from gnuradio.fft import logpwrfft

import checks
import model
import support
from live import LiveGraph


@support.on_each_device
class qa_drop_in_logpwrfft:
    def test_it_matches_stock_on_random_parameters(self):
        for rng in support.random_cases(self.device, 40):
            name, source = support.pick(rng, ("logpwrfft_c", "cf32"),
                                        ("logpwrfft_f", "rf32"))
            size = support.log_uniform(rng, 4, 300)
            options = dict(sample_rate=48e3, fft_size=size, ref_scale=rng.uniform(0.5, 4),
                           frame_rate=48e3 / size / rng.uniform(0.3, 6),
                           avg_alpha=rng.uniform(0.05, 1), average=support.coin(rng),
                           shift=support.coin(rng),
                           win=support.pick(rng, None, fft.window.hamming))
            with self.subTest(name, **options):
                samples = support.noise(rng, 40 * size + 3, source)
                pair = (getattr(gpufft, name)(device=self.device, **options),
                        getattr(logpwrfft, name)(**options))
                ours, stock = (support.run(block, samples, source=source, target="rf32")
                               for block in pair)
                # The stock block's logarithm is an approximation.
                support.assert_close(10 ** (ours / 20), 10 ** (stock / 20), 2e-5)

    def test_it_takes_whatever_stock_takes(self):
        samples = support.noise(np.random.default_rng(0), 640)
        for arguments in [
            (0, 64, 2, 30, None, None, None, None),
            (np.array(-1e3), np.array(64), 2, -3, 0.5, "yes"),
        ]:
            pair = (gpufft.logpwrfft_c(*arguments, device=self.device),
                    logpwrfft.logpwrfft_c(*arguments))
            ours, stock = (support.run(block, samples, target="rf32") for block in pair)
            support.assert_close(10 ** (ours / 20), 10 ** (stock / 20), 2e-5)

    def test_setters_and_getters_match_stock(self):
        arguments = (48e3, 64, 2, 300, 0.2, False)
        ours = gpufft.logpwrfft_c(*arguments, device=self.device)
        stock = logpwrfft.logpwrfft_c(*arguments)
        changes = [("set_average", True), ("set_avg_alpha", 0.7), ("set_decimation", 3.5),
                   ("set_decimation", 0), ("set_vec_rate", 30), ("set_sample_rate", 1e6),
                   ("set_vec_rate", -1), ("set_sample_rate", -1e4),
                   ("set_vec_rate", np.inf), ("set_sample_rate", 0)]
        for setter, value in changes:
            getattr(ours, setter)(value)
            getattr(stock, setter)(value)
            for getter in ("decimation", "frame_rate", "sample_rate", "average",
                           "avg_alpha"):
                self.assertEqual(getattr(ours, getter)(), getattr(stock, getter)(),
                                 f"{getter} after {setter}({value})")

    def test_it_is_clean_after_a_nan_and_follows_its_setters(self):
        block = gpufft.logpwrfft_c(64, 64, 2, 1, 0.25, False, device=self.device)
        frames = support.noise(np.random.default_rng(0), (6, 64))
        window = np.array(fft.window.blackmanharris(64))
        powers = np.abs(np.fft.fft(frames * window)) ** 2 / (64 * np.sum(window ** 2))
        with LiveGraph(block, target="rf32") as graph:
            self.assertTrue(np.isnan(graph.feed(np.full(64, np.nan), 64)).all())
            checks.assert_levels(graph.feed(frames, frames.size), powers)
            block.set_average(True)
            checks.assert_levels(
                graph.feed(frames, frames.size),
                model.smoothed(np.vstack([powers[-1], powers]), 0.25)[1:])


if __name__ == "__main__":
    support.main()

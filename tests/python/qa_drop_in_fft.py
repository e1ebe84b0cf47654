# SPDX-License-Identifier: GPL-3.0-or-later
"""fft_vcc and fft_vfc give the stock blocks' results, without their faults."""

import os
import pathlib
import subprocess
import sys
import tempfile
from fractions import Fraction
from functools import partial
from types import SimpleNamespace
from unittest import mock

import numpy as np
from gnuradio import blocks, digital, fft, gpufft, gr

import support


@support.on_each_device
class qa_drop_in_fft:
    def compare_fft(self, name, *arguments):
        source = "cf32" if name == "fft_vcc" else "rf32"
        frames = support.noise(np.random.default_rng(0), (20, arguments[0]), source)
        ours = getattr(gpufft, name)(*arguments, device=self.device)
        support.assert_close(
            support.run(ours, frames, source=source),
            support.run(getattr(fft, name)(*arguments), frames, source=source), 1e-6)

    def test_fft_matches_stock_on_random_parameters(self):
        self.compare_fft("fft_vcc", 64, True, fft.window.hann(64), True, 1)
        for rng in support.random_cases(self.device, 60):
            name = support.pick(rng, "fft_vcc", "fft_vfc")
            size = support.log_uniform(rng, 1, 300)
            forward, shift = support.coin(rng), support.coin(rng)
            if name == "fft_vfc" and not forward and size % 2 == 1:
                shift = False  # The stock block is wrong there: see the next test.
            window = support.pick(rng, [], list(rng.uniform(0.2, 2, size)))
            with self.subTest(name, size=size, forward=forward, shift=shift):
                self.compare_fft(name, size, forward, window, shift)

    def test_it_takes_whatever_stock_takes(self):
        for arguments in [
            (64, True, [], None, 0),
            (64, None, [], 1.0, -1),
            (np.array(64), "yes", np.ones((64, 1)), False, True),
            (64, 1.0, 64 * [Fraction(1, 2)]),
        ]:
            self.compare_fft("fft_vcc", *arguments)

    def test_reverse_real_fft_with_shift_keeps_every_sample(self):
        block = gpufft.fft_vfc(3, False, [], True, device=self.device)
        np.testing.assert_allclose(support.run(block, [1, 2, 3], source="rf32"),
                                   [6, 3 ** 0.5 * 1j, -3 ** 0.5 * 1j], atol=1e-6)

    def test_a_wrong_window_is_refused_as_by_stock(self):
        with self.assertRaisesRegex(RuntimeError, "window"):
            gpufft.fft_vcc(64, True, [1.0] * 63, device=self.device)
        block = gpufft.fft_vcc(64, True, [2.0] * 64, True, device=self.device)
        self.assertIs(block.set_window([1.0] * 63), False)
        self.assertEqual(support.run(block, np.ones(64))[32], 128)

    def test_no_frame_mixes_two_windows(self):
        block = gpufft.fft_vcc(64, True, [1.0] * 64, True, device=self.device)
        sink = blocks.vector_sink_c(64)
        graph = gr.top_block()
        source = blocks.vector_source_c([1] * 64, True, 64)
        source.set_max_noutput_items(8)
        graph.connect(source, blocks.throttle(8 * 64, 2000), block, sink)
        graph.start()
        gains = set()
        while (len(gains) < 2 or sink.nitems_read(0) < 500) and not block.error():
            for gain in (2.0, 1.0) * 10:
                self.assertIs(block.set_window([gain] * 64), True)
            gains = set(sink.data()[32::64])
        graph.stop()
        graph.wait()
        frames = np.reshape(sink.data(), (-1, 64))
        self.assertEqual(set(frames[:, 32]), {64, 128})
        self.assertLess(np.max(np.abs(np.delete(frames, 32, 1))), 1e-4)

    def test_ofdm_receiver_decodes_every_packet(self):
        payload = np.random.default_rng(0).integers(0, 256, 20 * 50, np.uint8)
        ours = SimpleNamespace(fft_vcc=partial(gpufft.fft_vcc, device=self.device))
        with mock.patch.object(digital.ofdm_txrx, "fft", ours):
            receiver = digital.ofdm_rx(fft_len=64, cp_len=16,
                                       packet_length_tag_key="length")
        transmitter = digital.ofdm_tx(fft_len=64, cp_len=16,
                                      packet_length_tag_key="length")
        air, received = blocks.vector_sink_c(), blocks.vector_sink_b()
        graph = gr.top_block()
        graph.connect(blocks.vector_source_b(payload.tolist()),
                      blocks.stream_to_tagged_stream(1, 1, 50, "length"), transmitter,
                      air)
        support.run_to_end(graph)

        graph = gr.top_block()
        # Without gaps between the bursts, the stock receiver too loses a packet.
        signal = np.pad(np.reshape(air.data(), (20, -1)), [(0, 0), (400, 400)]).ravel()
        signal += support.noise(np.random.default_rng(1), len(signal), rms=0.01)
        graph.connect(blocks.vector_source_c(signal), receiver, received)
        support.run_to_end(graph)
        self.assertEqual(list(received.data()), payload.tolist())

    def test_it_runs_without_a_writable_home(self):
        program = ("from gnuradio import gpufft; import support\n"
                   f"block = gpufft.fft_vfc(3, False, [], True, device='{self.device}')\n"
                   "print(round(support.run(block, [1, 2, 3], source='rf32')[0].real))")
        with tempfile.TemporaryDirectory() as home:
            # Permissions do not stop root, so each place for a cache is taken instead.
            # GNU Radio's scheduler cannot start without its own folder.
            pathlib.Path(home, ".cache").touch()
            pathlib.Path(home, ".gr_fftw_wisdom.lock").mkdir()
            environment = {name: value for name, value in os.environ.items()
                           if "CACHE" not in name}
            environment["HOME"] = home
            printed = subprocess.check_output(
                [sys.executable, "-B", "-c", program], env=environment, text=True,
                cwd=sys.path[0], timeout=support.TIMEOUT_SECONDS)
        self.assertEqual(printed.split()[-1], "6")


if __name__ == "__main__":
    support.main()

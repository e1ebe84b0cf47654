# SPDX-License-Identifier: GPL-3.0-or-later
"""A flowgraph that is changed and started again gets no warning about its rings."""

import subprocess
import sys

from gnuradio import gr_unittest

import support

PROGRAM = """
import sys
from gnuradio import blocks, gpufft, gr

def fft(size):
    return gpufft.fft(size, ports="stream", device="cpu", batch_bytes=32768)

graph, source, sink = gr.top_block(), blocks.null_source(8), blocks.null_sink(8)
first, added = fft(int(sys.argv[1])), fft(16)
if sys.argv[2] != "0":
    first.set_max_output_buffer(int(sys.argv[2]))
copy = blocks.copy(8)
graph.connect(source, first, copy, sink)
graph.start()
graph.lock()
graph.connect(first, added, blocks.null_sink(8))
graph.connect(copy, gpufft.spectrum(64, device="cpu"), blocks.null_sink(256))
graph.unlock()
for _ in range(2):
    graph.stop()
    graph.wait()
    graph.start()
graph.stop()
graph.wait()
"""


def log_of(size, requested=0):
    done = subprocess.run([sys.executable, "-c", PROGRAM, str(size), str(requested)],
                          capture_output=True, text=True, check=True,
                          timeout=support.TIMEOUT_SECONDS)
    return done.stdout + done.stderr


class qa_ring_sizes(gr_unittest.TestCase):
    def test_nothing_was_requested(self):
        for size in (16, 48, 513):
            self.assertEqual(log_of(size), "")

    def test_a_real_request_is_remembered(self):
        self.assertEqual(log_of(16, 4096).count("8208 instead of requested 4096"), 2)


if __name__ == "__main__":
    support.main()

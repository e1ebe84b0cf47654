# SPDX-License-Identifier: GPL-3.0-or-later
"""A program that ends with work in flight does so promptly and cleanly."""

import signal
import subprocess
import sys

import support

PROGRAM = """
import sys, time
from gnuradio import blocks, gpufft, gr

device, ending = sys.argv[1:]
options = {"device": device, "batch_bytes": 0 if device.startswith("gpu") else 1 << 19}
chain = [gpufft.fft(64, **options), gpufft.multiply(64, 2, **options)]
graph = gr.top_block()
graph.connect(blocks.null_source(512), *chain, blocks.null_sink(512))
graph.start()
while chain[-1].nitems_written(0) == 0:
    time.sleep(0.01)
print("running", flush=True)
if ending == "wait":
    graph.wait()
    print("stopped" + chain[0].error() + chain[1].error())
elif ending == "sleep":
    time.sleep(1000)
elif ending == "leak":
    import ctypes
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(graph))
"""

DAEMONS = """
import sys, threading
import numpy as np
from gnuradio import gpufft

device = sys.argv[1]
taps = np.ones(20)
block = gpufft.fft_filter_ccf(1, taps, device=device)
calls = [lambda: block.set_taps(taps), lambda: gpufft.fft(64, device=device),
         gpufft.devices]
all_are_busy = threading.Barrier(len(calls) + 1)

def repeat(call):
    call()
    all_are_busy.wait()
    while True:
        call()

for call in calls:
    threading.Thread(target=repeat, args=[call], daemon=True).start()
all_are_busy.wait()
"""


@support.on_each_device
class leaving:
    def leave(self, ending, interrupt=False):
        """Gives the exit status, and what the program printed once it was running."""
        with subprocess.Popen(
            [sys.executable, "-c", PROGRAM, self.device, ending],
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as program:
            try:
                self.assertEqual(program.stdout.readline(), "running\n")
                if interrupt:
                    # Lets it reach its wait.
                    self.assertRaises(subprocess.TimeoutExpired, program.wait, 0.5)
                    program.send_signal(signal.SIGINT)
                return program.wait(support.TIMEOUT_SECONDS), program.stdout.read()
            finally:
                program.kill()

    def test_ctrl_c_stops_the_flowgraph(self):
        self.assertEqual(self.leave("wait", interrupt=True), (0, "stopped\n"))

    def test_ctrl_c_unwinds_the_program(self):
        status, printed = self.leave("sleep", interrupt=True)
        self.assertEqual(status, -signal.SIGINT)
        self.assertTrue(printed.endswith("KeyboardInterrupt\n"), printed)

    def test_the_interpreter_exits_without_a_stop(self):
        self.assertEqual(self.leave("exit"), (0, ""))

    def test_the_process_exits_while_the_blocks_still_run(self):
        self.assertEqual(self.leave("leak"), (0, ""))

    def test_the_process_exits_while_daemon_threads_are_inside_calls(self):
        for _ in range(5):
            ended = subprocess.run([sys.executable, "-c", DAEMONS, self.device],
                                   capture_output=True, timeout=support.TIMEOUT_SECONDS)
            self.assertEqual((ended.returncode, ended.stderr), (0, b""))


if __name__ == "__main__":
    support.main()

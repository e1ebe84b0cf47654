# SPDX-License-Identifier: GPL-3.0-or-later
"""Every example compiles with grcc, runs, and gives the right result."""

import os
import pathlib
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import unittest

import numpy as np
from gnuradio import blocks, gr

import companion
import support

EXAMPLES = sorted((companion.SOURCE / "examples").glob("*.grc"))


def setUpModule():
    global folder
    if not EXAMPLES or not shutil.which("grcc"):
        raise unittest.SkipTest("this needs the source tree and grcc")
    scratch = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(scratch.cleanup)
    folder = pathlib.Path(scratch.name)
    subprocess.run(["grcc", "-o", folder, *EXAMPLES], check=True, timeout=300)


def command(name, *arguments):
    return [sys.executable, folder / f"{name}.py", *arguments]


def output_of(name, *arguments):
    return subprocess.run(
        command(name, *arguments),
        cwd=folder,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        timeout=support.TIMEOUT_SECONDS,
    ).stdout


def free_addresses(count):
    probes = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    addresses = [f"tcp://127.0.0.1:{probe.getsockname()[1]}" for probe in probes]
    for probe in probes:
        probe.close()
    return addresses


def blue_columns(window):
    """How wide the first trace is, in pixels. Its mark in the legend counts for a few."""
    image = window.grab().toImage()
    pixels = np.frombuffer(image.bits().asstring(image.byteCount()), np.uint32)
    return (pixels.reshape(image.height(), -1) == 0xFF0000FF).any(axis=0).sum()


class qa_without_windows(unittest.TestCase):
    def test_real_round_trip(self):
        count, error = re.search(
            r"(\d+) samples.* of (\S+)", output_of("real_round_trip")
        ).groups()
        self.assertEqual(count, "100000")
        self.assertTrue(0 < float(error) < 1e-6, error)

    def test_range_doppler(self):
        found = re.findall(r"gate (\d+), Doppler bin (-?\d+)", output_of("range_doppler"))
        self.assertEqual(found, [("75", "-17"), ("120", "0"), ("30", "10")])
        self.assertTrue((folder / "range_doppler.png").exists())

    def acquire(self, *arguments):
        text = output_of("gps_acquisition", *arguments)
        return map(int, re.search(r"delay (\d+) samples, Doppler (-?\d+)", text).groups())

    def test_gps_made_up(self):
        delay, doppler = self.acquire()
        self.assertEqual(delay, 1234)
        self.assertAlmostEqual(doppler, -2300, delta=100)
        self.assertIn("PRN 7: not found", output_of("gps_acquisition", "--prn=7"))

    def test_gps_recording(self):
        path = support.recording("GPS_L1_CA_ID_1_Fs_4Msps_2ms.dat")
        delay, doppler = self.acquire("--recording", path)
        self.assertAlmostEqual(delay, 524, delta=1.95)  # half a chip
        self.assertAlmostEqual(doppler, 1680, delta=100)

    def test_zmq_hub_and_workers(self):
        addresses, flags = free_addresses(4), []
        for channel, (feed, results) in enumerate((addresses[:2], addresses[2:])):
            worker = subprocess.Popen(
                command("zmq_worker", "--feed", feed, "--results", results)
            )
            self.addCleanup(worker.wait)
            self.addCleanup(worker.kill)
            flags += [f"--feed-{channel}", feed, f"--results-{channel}", results]
        found = re.findall(r"channel .* MHz", output_of("zmq_hub", *flags))
        self.assertEqual(
            found,
            [
                f"channel {channel}, spectrum {number}: peak at {peak} MHz"
                for channel, peak in enumerate(("99.625", "100.750"))
                for number in range(5)
            ],
        )


class qa_with_windows(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        if not shutil.which("Xvfb"):
            raise unittest.SkipTest("Xvfb is not installed")
        # The server outlives Qt's connection, and ends when that closes.
        cls.server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-terminate"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        os.environ.update(
            DISPLAY=f":{int(cls.server.stdout.readline())}",
            QT_QPA_PLATFORM="xcb",
            XDG_CONFIG_HOME=str(folder),
            XDG_RUNTIME_DIR=str(folder),
        )
        from PyQt5 import Qt

        cls.application = Qt.QApplication([])

    def wait_for(self, condition, seconds):
        deadline = time.monotonic() + seconds
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            self.application.processEvents()
            time.sleep(0.05)

    def watch(self, top, *ports):
        """Shows the window and runs it; gives the third vector that each port emits."""
        sinks = []
        for block, port in ports:
            length = block.output_signature().sizeof_stream_item(port) // gr.sizeof_float
            sinks.append((blocks.vector_sink_f(length), length))
            top.connect((block, port), sinks[-1][0])
        top.start()
        top.resize(800, 600)
        top.show()
        try:
            self.wait_for(lambda: all(sink.nitems_read(0) >= 3 for sink, _ in sinks), 120)
            # Not for long: a display that shows stale vectors fills up in the end.
            self.wait_for(lambda: blue_columns(top) >= 50, 15)
        finally:
            top.close()
        return [np.reshape(sink.data(), (-1, length))[2] for sink, length in sinks]

    def test_wideband_monitor(self):
        top = companion.instantiate(folder / "wideband_monitor.py")
        top.set_carrier_freq(top.samp_rate / 4)
        mean, hold = self.watch(top, (top.spectrum, 0), (top.spectrum, 1))
        self.assertAlmostEqual(mean[768], -20, delta=0.1)
        self.assertGreater(np.median(hold - mean), 6)

    def test_polyphase_spectrometer(self):
        top = companion.instantiate(folder / "polyphase_spectrometer.py")
        plain, polyphase = self.watch(top, (top.plain, 0), (top.polyphase, 0))
        weak = 128 + 24
        self.assertAlmostEqual(polyphase[weak], -60, delta=0.5)
        self.assertLess(polyphase[weak - 1], -80)
        self.assertGreater(plain[weak - 1], plain[weak])

    def test_zoom(self):
        top = companion.instantiate(folder / "zoom.py")
        top.set_centre(5020)
        (levels,) = self.watch(top, (top.zoomed, 0))
        self.assertAlmostEqual(4920 + 0.2 * levels.argmax(), 4990.6, delta=0.21)


if __name__ == "__main__":
    support.main()

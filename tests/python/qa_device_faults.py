# SPDX-License-Identifier: GPL-3.0-or-later
"""Each call to the emulated device fails in turn.

Every such run must end in an exception at set-up or a reported error, emit only right
samples, and leave nothing behind.
"""

import gc
import os
import unittest.mock

import numpy as np
import pmt
from gnuradio import blocks, gpufft, gr, gr_unittest

import emulator
import support
from flows import Chain

SIZE = 64
LONG = 1 << 15
SAMPLES = support.noise(np.random.default_rng(0), 12 * SIZE)
LIVE = [
    f"live_{kind}" for kind in ("allocations", "pins", "streams", "events", "kernels")
]
CALLS = [
    "allocate",
    "make_stream",
    "make_event",
    "load",
    "copy",
    "zero",
    "launch",
    "record",
    "wait",
    "execute",
]
HARMLESS = ["pin", "map"]


def live_objects():
    gc.collect()
    return {counter: emulator.count(counter) for counter in LIVE}


def carrying_chain():
    """A resident edge, and both kinds of carried state."""
    options = {"device": "emulator", "batch_bytes": 16 * 8 * SIZE}
    return [
        gpufft.fft_filter_ccc(1, np.hanning(33), **options),
        gpufft.spectrum(SIZE, hop=SIZE // 4, average=3, db=False, **options),
    ]


def long_copies():
    """Uses the upload and download streams."""
    return [
        gpufft.multiply(
            LONG, 2, ports="stream", device="emulator", batch_bytes=32 * LONG
        )
    ]


def received(inbox):
    """With those that came after it had finished, as it does with its first sender."""
    messages = [inbox.get_message(index) for index in range(inbox.num_messages())]
    queues, port = inbox.to_basic_block(), pmt.intern("store")
    messages += [queues.delete_head_nowait(port) for _ in range(queues.nmsgs(port))]
    return [str(message) for message in messages]


class Outcome:
    def __init__(self, make, samples):
        self.errors, self.messages, self.values = [], [], np.zeros(0)
        try:
            made = make()
        except RuntimeError as refusal:
            self.errors = self.messages = [str(refusal)]
            return
        chain, inbox = Chain(*made), blocks.message_debug()
        for block in made:
            chain.graph.msg_connect(block, "error", inbox, "store")
        self.values = chain.run(samples).values("rf32")
        self.errors = [block.error() for block in made if block.error()]
        self.messages = received(inbox)


class device_faults(gr_unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        if "emulator" not in support.DEVICES:
            support.skip("the emulated device is not under test")
        gr.logging().set_default_level(gr.log_levels.critical)
        # Makes each collection quick.
        gc.freeze()

    def setUp(self):
        emulator.reset()
        self.addCleanup(emulator.reset)

    def assert_right_so_far(self, outcome, expected):
        if not outcome.errors:
            self.assertEqual(len(outcome.values), len(expected))
        if len(outcome.values):
            support.assert_close(outcome.values, expected[: len(outcome.values)], 1e-6)

    def sweep(self, make, samples, kinds, times):
        expected = Outcome(make, samples).values
        baseline = live_objects()
        for kind in kinds:
            for nth in range(1, 1000):
                emulator.reset()
                emulator.fail(kind, nth, times)
                outcome = Outcome(make, samples)
                with self.subTest(kind=kind, nth=nth):
                    self.assert_right_so_far(outcome, expected)
                    self.assertCountEqual(outcome.messages, outcome.errors)
                    self.assertEqual(live_objects(), baseline)
                    if kind in HARMLESS:
                        self.assertEqual(outcome.errors, [])
                    elif emulator.count("faults") and (kind, times) != ("load", 1):
                        self.assertTrue(outcome.errors)
                        self.assertIn("emulator", outcome.errors[0])
                if not emulator.count("faults"):
                    self.assertGreater(nth, 1, f"nothing calls {kind}")
                    break

    def test_each_call_fails_once(self):
        self.sweep(carrying_chain, SAMPLES, CALLS + HARMLESS, 1)

    def test_the_device_is_lost_for_good(self):
        kinds = ["load", "launch", *HARMLESS]
        self.sweep(carrying_chain, SAMPLES, kinds, emulator.ALWAYS)

    def test_faults_between_streams(self):
        kinds = "make_stream upload download record wait_for wait execute pin".split()
        self.sweep(long_copies, np.resize(SAMPLES, 5 * LONG), kinds, 1)

    def test_a_failed_compilation_is_an_exception(self):
        gc.collect()
        emulator.fail("compile", 1, emulator.ALWAYS)
        with self.assertRaisesRegex(RuntimeError, "compil"):
            gpufft.fft(SIZE, device="emulator")

    def test_a_failed_setter_leaves_the_block_running(self):
        block = gpufft.multiply(SIZE, np.full(SIZE, 2), device="emulator")
        emulator.fail("allocate")
        self.assertRaises(RuntimeError, block.set_by, np.full(SIZE, 3))
        np.testing.assert_array_equal(support.run(block, SAMPLES), 2 * SAMPLES)

    def test_a_job_too_big_says_what_it_needs_and_what_there_is(self):
        emulator.set("memory_bytes", 64 << 20)
        with self.assertRaisesRegex(RuntimeError, r"\d+(\.\d+)? [MG]iB.*64(\.0+)? MiB"):
            gpufft.multiply(SIZE, 2, device="emulator", batch_bytes=1 << 28)

    def test_a_failed_block_stays_failed_and_ends_a_second_run(self):
        block = gpufft.multiply(SIZE, 2, device="emulator")
        emulator.fail("launch")
        for _ in range(2):
            self.assertEqual(Chain(block).run(SAMPLES).items, 0)
            self.assertIn("launch", block.error())

    @unittest.mock.patch.dict(os.environ, GPUFFT_TIMEOUT="0.3")
    def test_a_wait_that_never_ends(self):
        samples = np.resize(SAMPLES, 5 * LONG)
        expected = support.encode(2 * samples, "cf32")
        for nth in (1, 2, 3, 8):
            made = long_copies()
            emulator.fail("hang", nth)
            outcome = Outcome(lambda: [made.pop()], samples)
            self.assertIn("timed out", outcome.errors[0])
            self.assertEqual(outcome.messages, outcome.errors)
            self.assert_right_so_far(outcome, expected)
            self.assertGreater(live_objects()["live_pins"], 0)
            # The device now writes to what the block has left it.
            emulator.reset()
        self.assertEqual(Outcome(long_copies, samples).errors, [])


if __name__ == "__main__":
    support.main()

# SPDX-License-Identifier: GPL-3.0-or-later
"""Clusters and chains: the switch for them, and a device that has no room for one."""

import os
from unittest import mock

from gnuradio import gpufft, gr_unittest

import checks
import emulator
import support

CLUSTERED, CHAINED = "within a cluster", "chained in one launch"


def transform(size):
    return checks.Transform("emulator", "fft", size, ports="stream")


class qa_long_transforms(gr_unittest.TestCase):
    def setUp(self):
        if "emulator" not in support.DEVICES:
            support.skip("these tests need the emulator")
        self.addCleanup(emulator.reset)

    def test_the_switch_turns_each_off(self):
        for disabled, expected in (("", [CLUSTERED]), ("clusters", [CHAINED]),
                                   ("chains", [CLUSTERED]), ("clusters,chains", [])):
            with mock.patch.dict(os.environ, GPUFFT_DISABLE=disabled):
                plan = transform(32768).make().plan()
                self.assertEqual([way for way in (CLUSTERED, CHAINED) if way in plan],
                                 expected, plan)
                transform(32768).check()

    def test_an_unknown_word_in_the_switch_is_refused(self):
        with mock.patch.dict(os.environ, GPUFFT_DISABLE="cluster"):
            with self.assertRaisesRegex(ValueError, "GPUFFT_DISABLE holds 'cluster'"):
                gpufft.fft(64, device="emulator")

    def test_a_cluster_that_does_not_fit_gives_way_to_another_plan(self):
        emulator.set("cluster_blocks", 1)
        self.assertNotIn(CLUSTERED, transform(32768).make().plan())
        transform(32768).check()


if __name__ == "__main__":
    support.main()

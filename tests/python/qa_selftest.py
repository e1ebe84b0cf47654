# SPDX-License-Identifier: GPL-3.0-or-later
"""gr-gpufft selftest passes where results are right, and fails where they are not."""

import contextlib
import io
from unittest import mock

import support
from gnuradio import gpufft, gr_unittest
from gnuradio.gpufft import cli
from gnuradio.gpufft.commands.selftest import checks


def selftest(*arguments):
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        status = cli.main(["selftest", *arguments])
    return status, printed.getvalue()


@support.on_each_device
class Passing:
    def test_reports_a_pass(self):
        # Other tests run the emulator's kernels, and each takes seconds to compile.
        only = "stream" if self.device.startswith("emulator") else ""
        status, text = selftest("--device", self.device, "--only", only)
        self.assertEqual(status, 0, text)
        count = 1 if only else len(checks.all_checks())
        self.assertEqual(text.count("\nok "), count)
        self.assertIn(f"Passed {count} of {count} checks on {self.device}", text)
        self.assertIn("GNU Radio", text)


class Failing(gr_unittest.TestCase):
    def assert_fails(self, only, words, **replaced):
        with mock.patch.multiple(checks.gpufft, **replaced):
            status, text = selftest("--device", "cpu", "--only", only)
        self.assertEqual(status, 1, text)
        self.assertRegex(text, f"\nFAIL +{words}")
        self.assertIn("bug report", text)
        return text

    def test_a_small_error(self):
        def slightly_off(size, **options):
            return gpufft.fft(size, window=[1 + 2e-6] * size, **options)

        text = self.assert_fails("4096", "fft 4096 f32 +2.0e-06", fft=slightly_off)
        self.assertIn("FAILED 2 of 3 checks", text)
        self.assert_fails("radix4", "DFT matrix: radix4", fft=slightly_off)
        self.assert_fails("stream", "stream", fft=slightly_off)

    def test_nan(self):
        def overflowing(size, **options):
            return gpufft.fft(size, window=[3e38] * size, **options)

        self.assert_fails("fft 16 ", "fft 16 f32 +nan", fft=overflowing)

    def test_missing_samples(self):
        def hopping(size, **options):
            return gpufft.spectrum(size, hop=2 * size, **options)

        self.assert_fails("spectrum 100 ", "spectrum.*samples came out", spectrum=hopping)

    def test_a_block_that_cannot_be_made(self):
        broken = mock.Mock(side_effect=RuntimeError("the compiler broke"))
        self.assert_fails(
            "convolve", "convolve 1024 +the compiler broke", convolve=broken
        )

    def test_bad_arguments(self):
        for arguments, words in (
            (["--only", "nothing"], "'nothing'"),
            (["--device", "tpu"], "tpu"),
        ):
            status, text = selftest(*arguments)
            self.assertEqual(status, 1)
            self.assertRegex(text, f"gr-gpufft: error: .*{words}")


if __name__ == "__main__":
    support.main()

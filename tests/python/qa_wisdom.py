# SPDX-License-Identifier: GPL-3.0-or-later
"""What FFTW has timed is kept between processes: ours, and the stock blocks'."""

import os
import subprocess
import sys

import support
from recording_files import FolderTest


class qa_wisdom(FolderTest):
    def file_after(self, code, pattern):
        """Runs the code in a new process with the test's home, and finds one file."""
        homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "GPUFFT_CACHE_DIR"], self.folder)
        subprocess.run(
            [sys.executable, "-c", f"from gnuradio import fft, gpufft; {code}"],
            env={**os.environ, **homes, "GPUFFT_DEVICE": "cpu"},
            check=True,
            timeout=60,
        )
        (path,) = self.folder.rglob(pattern)
        return path

    def test_a_length_is_timed_once(self):
        def entry_after(code):
            # A rewritten entry is a new file.
            return self.file_after(code, "kernels/*").stat().st_ino

        first = entry_after("gpufft.fft(12)")
        second = entry_after("gpufft.rfft(20)")
        self.assertNotEqual(second, first)
        self.assertEqual(entry_after("gpufft.fft(12)"), second)
        self.assertEqual(entry_after("gpufft.rfft(20)"), second)

    def test_the_stock_file_survives(self):
        def lines_after(code):
            return set(self.file_after(code, "*fftw_wisdom").read_text().splitlines())

        before = lines_after("fft.fft_vcc(16, True, [])")
        self.assertLess(before, lines_after("gpufft.fft(4); fft.fft_vcc(8, True, [])"))


if __name__ == "__main__":
    support.main()

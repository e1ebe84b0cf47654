# SPDX-License-Identifier: GPL-3.0-or-later
"""Our blocks share FFTW with the stock ones, and must leave them as they were."""

import os
import pathlib
import subprocess
import sys
import tempfile
import unittest

import support


class qa_beside_stock(unittest.TestCase):
    def test_the_stock_wisdom_file_survives(self):
        with tempfile.TemporaryDirectory() as home:

            def wisdom_after(code):
                subprocess.run(
                    [sys.executable, "-c", f"from gnuradio import fft, gpufft; {code}"],
                    env={**os.environ, "HOME": home, "XDG_CACHE_HOME": home},
                    check=True,
                    timeout=60,
                )
                (path,) = pathlib.Path(home).rglob("*fftw_wisdom")
                return set(path.read_text().splitlines())

            before = wisdom_after("fft.fft_vcc(16, True, [])")
            after = wisdom_after("gpufft.fft(4, device='cpu'); fft.fft_vcc(8, True, [])")
        self.assertLess(before, after)


if __name__ == "__main__":
    support.main()

# SPDX-License-Identifier: GPL-3.0-or-later
"""Stands in for the module gnuradio.fft.logpwrfft."""

from .gpufft_python import logpwrfft_c, logpwrfft_f

__all__ = ["logpwrfft_c", "logpwrfft_f"]

# SPDX-License-Identifier: GPL-3.0-or-later
"""The spectrum of a whole recording: measuring it, and showing it."""

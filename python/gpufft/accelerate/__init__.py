# SPDX-License-Identifier: GPL-3.0-or-later
"""Rewrites a Companion flowgraph to use this module's blocks. Not part of the API."""

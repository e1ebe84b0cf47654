# SPDX-License-Identifier: GPL-3.0-or-later
"""The descriptions. A new module here is found by itself."""

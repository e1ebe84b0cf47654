# SPDX-License-Identifier: GPL-3.0-or-later
"""`python3 -m gnuradio.gpufft` is the gr-gpufft command."""

import sys

from .cli import main

sys.exit(main())

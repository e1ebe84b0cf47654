# SPDX-License-Identifier: GPL-3.0-or-later
"""`python3 -m gnuradio.gpufft` is the gr-gpufft command."""

import signal
import sys

# As in the launcher: Ctrl-C within an import would print a traceback.
if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, signal.SIG_DFL)

from .cli import main  # noqa: E402

sys.exit(main())

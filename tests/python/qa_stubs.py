# SPDX-License-Identifier: GPL-3.0-or-later
"""The type stubs and the docstrings say what the compiled module does."""

import inspect
import pathlib
import runpy
import unittest

from gnuradio import gpufft
from gnuradio.gpufft import gpufft_python

import support

PACKAGE = pathlib.Path(gpufft.__file__).parent
STUBS = runpy.run_path(str(PACKAGE / "gpufft_python.pyi"), run_name="stubs")
CLASSES = {name: it for name, it in vars(gpufft_python).items() if isinstance(it, type)}


def public(names):
    return {name for name in names if not name.startswith("_")}


def untyped(method):
    parameters = inspect.signature(method).parameters.values()
    return [parameter.replace(annotation=parameter.empty) for parameter in parameters]


class qa_stubs(unittest.TestCase):
    def test_same_names(self):
        declared = [
            name for name, it in STUBS.items() if getattr(it, "__module__", "") == "stubs"
        ]
        self.assertEqual(public(declared), public(dir(gpufft_python)))
        self.assertTrue((PACKAGE / "py.typed").exists())

    def test_same_methods_and_help(self):
        for name, bound in CLASSES.items():
            self.assertEqual(public(vars(STUBS[name])), public(vars(bound)), name)
            self.assertEqual(inspect.getdoc(STUBS[name]).split(), bound.__doc__.split())

    def test_same_constructors(self):
        for bound in gpufft.block.__subclasses__():
            stub = STUBS[bound.__name__]
            self.assertEqual(untyped(stub.__init__), untyped(bound.__init__))

    def test_help_speaks_of_keywords_and_not_of_companion(self):
        words = " ".join(gpufft.spectrum.__doc__.split())
        self.assertIn('"density" needs the sample_rate.', words)
        self.assertNotIn(".grc", gpufft.fft_vcc.__doc__)


if __name__ == "__main__":
    support.main()

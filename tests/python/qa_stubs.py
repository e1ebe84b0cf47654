# SPDX-License-Identifier: GPL-3.0-or-later
"""The type stubs say what the compiled module does."""

import inspect
import pathlib
import re
import runpy
import typing
import unittest

from gnuradio import gpufft
from gnuradio.gpufft import gpufft_python

import support

PACKAGE = pathlib.Path(gpufft.__file__).parent
STUBS = runpy.run_path(str(PACKAGE / "gpufft_python.pyi"), run_name="stubs")
CLASSES = {name: it for name, it in vars(gpufft_python).items() if isinstance(it, type)}
REQUIRED = {
    "reorder": {"op": "reverse"},
    "math": {"op": "exp"},
    "convert": {"source": "cf32", "target": "cf32"},
}


def methods(cls):
    """The names that a class adds to GNU Radio's."""
    modules = ("stubs", gpufft_python.__name__)
    own = [base for base in cls.__mro__ if base.__module__ in modules]
    return {name for base in own for name in vars(base) if not name.startswith("_")}


def bound_parameters(method):
    """Reads the signature that pybind11 puts first in a docstring, without its types."""
    if inspect.isfunction(method):
        return str(inspect.signature(method))
    listed = re.search(r"\((.*)\) ->", method.__doc__)[1]
    return "(" + re.sub(r": [\w.:]+", "", listed).replace(" = ", "=") + ")"


def stub_parameters(method):
    parameters = inspect.signature(method).parameters.values()
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))


class qa_stubs(unittest.TestCase):
    def test_same_names(self):
        declared = {
            name for name, it in STUBS.items() if getattr(it, "__module__", "") == "stubs"
        }
        self.assertEqual(
            {name for name in declared if not name.startswith("_")},
            {name for name in dir(gpufft_python) if not name.startswith("_")},
        )
        self.assertTrue((PACKAGE / "py.typed").exists())

    def test_same_methods_parameters_and_defaults(self):
        for name, bound in CLASSES.items():
            self.assertEqual(methods(STUBS[name]), methods(bound), name)
            self.assertTrue(bound.__doc__, name)
            for method in methods(bound) | ({"__init__"} if name != "block" else set()):
                self.assertEqual(
                    stub_parameters(getattr(STUBS[name], method)),
                    bound_parameters(getattr(bound, method)),
                    f"{name}.{method}",
                )

    def test_same_choices(self):
        """A block lists what it allows when it refuses a value."""
        other_spellings = {"fc32", "sc16", "cs16", "sc8", "cs8"}
        checked = 0
        for name in CLASSES.keys() - {"block"}:
            for parameter, hint in STUBS[name].__init__.__annotations__.items():
                if typing.get_origin(hint) is typing.Literal:
                    with self.assertRaises(ValueError) as refusal:
                        CLASSES[name](4, **{**REQUIRED.get(name, {}), parameter: "?"})
                    allowed = set(re.findall(r"'(\w+)'", str(refusal.exception)))
                    self.assertEqual(set(hint.__args__) - other_spellings, allowed)
                    checked += 1
        self.assertGreater(checked, 0)


if __name__ == "__main__":
    support.main()

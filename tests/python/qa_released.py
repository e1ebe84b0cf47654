# SPDX-License-Identifier: GPL-3.0-or-later
"""All that programs and .grc files may use of version 0.1.0 is still there."""

import inspect
import pathlib
import runpy
import unittest

import yaml
from gnuradio import gpufft

import companion
import support

RELEASED = yaml.safe_load(pathlib.Path(__file__).with_name("released.yml").read_text())
STUBS = runpy.run_path(str(pathlib.Path(gpufft.__file__).with_name("gpufft_python.pyi")))


def parameters(function):
    return list(inspect.signature(function).parameters.values())


def positional(listed):
    return [each for each in listed if each.kind == each.POSITIONAL_OR_KEYWORD]


class qa_released(unittest.TestCase):
    def test_constructors(self):
        for name, released in RELEASED["python"].items():
            then = parameters(eval(f"lambda {released['arguments']}: None"))
            now = parameters(getattr(gpufft, name))
            self.assertEqual(positional(now)[: len(positional(then))], positional(then))
            defaults = {each.name: each.default for each in now}
            for each in then:
                self.assertEqual(defaults.pop(each.name), each.default, (name, each))
            self.assertNotIn(inspect.Parameter.empty, defaults.values(), name)

    def test_methods(self):
        for name, released in RELEASED["python"].items():
            for method, keywords in released["methods"].items():
                self.assertTrue(hasattr(getattr(gpufft, name), method), (name, method))
                listed = parameters(getattr(STUBS[name], method))[1:]
                self.assertEqual([each.name for each in listed], keywords, (name, method))

    def test_companion_blocks(self):
        for key, released in RELEASED["companion"].items():
            graph = companion.load(companion.document([companion.entry("a", key)]))
            block = graph.get_block("a")
            for id_, (default, *options) in released["parameters"].items():
                self.assertEqual(block.params[id_].default, default, (key, id_))
                self.assertLessEqual(set(options), set(block.params[id_].options))
            for side in ("sinks", "sources"):
                keys = {port.key for port in getattr(block, side)}
                self.assertLessEqual(set(released[side]), keys, key)


if __name__ == "__main__":
    support.main()

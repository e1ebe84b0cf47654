# SPDX-License-Identifier: GPL-3.0-or-later
"""Turns the parameters of the Companion blocks into C++.

A parameter is Companion's template argument: its text is Python code, and calling it
gives its value. Code that is also C++ is kept, so that variables stay live; anything
else is replaced by its value.
"""

import ast
import json
import re
from typing import Any, Optional

import numpy as np

from . import is_per_axis

# Division is left out, as C++ would round it for integers.
_ARITHMETIC = (ast.BinOp, ast.UnaryOp, ast.Add, ast.Sub, ast.Mult, ast.USub)
_STOCK_WINDOW = re.compile(r"(?:fft\.)?window\.(\w+)\((.*)\)")


def value(parameter: Any) -> str:
    """A number, a flag, a string, nothing, or a list of those."""
    is_scalar = isinstance(parameter(), (int, float, str))
    if is_scalar and _is_also_cpp(str(parameter)):
        return str(parameter)
    return _literal(parameter())


def vector(parameter: Any, element: str) -> str:
    """A std::vector of `element`, from a list, a single number or nothing."""
    code, values = str(parameter), parameter()
    if code.isidentifier() and isinstance(values, (list, tuple)):
        return f"std::vector<{element}>(std::begin({code}), std::end({code}))"
    if code.isidentifier() and isinstance(values, (int, float, complex)):
        return f"std::vector<{element}>(1, {code})"
    numbers = np.ravel([] if values is None else values)
    kind = (
        complex if "complex" in element else int if element in ("int", "bool") else float
    )
    return f"std::vector<{element}>{_literal([kind(number) for number in numbers])}"


def window(parameter: Any) -> str:
    """A gpufft::window."""
    if isinstance(parameter(), str):
        return f"gpufft::window({value(parameter)})"
    return (
        f"gpufft::window({stock_window(str(parameter)) or vector(parameter, 'double')})"
    )


def window_option(parameter: Any) -> str:
    """Assigns the window, or the windows of each axis, after "options."."""
    if is_per_axis(parameter()):
        return f"axis_windows = {_axis_windows(parameter())}"
    return f"window = {window(parameter)}"


def window_setter(parameter: Any) -> str:
    """Calls set_window, or set_axis_windows."""
    if is_per_axis(parameter()):
        return f"set_axis_windows({_axis_windows(parameter())})"
    return f"set_window({window(parameter)})"


def stock_window(code: str) -> Optional[str]:
    """Translates a call such as window.hann(size), if that is what `code` is."""
    match = _STOCK_WINDOW.fullmatch(code)
    if match and all(_is_also_cpp(argument) for argument in match[2].split(",")):
        return f"gr::fft::window::{match[1]}({match[2]})"
    return None


def _is_also_cpp(code: str) -> bool:
    """Whether the code is only sums and products of variables and real numbers."""
    try:
        tree = ast.parse(code.strip(), mode="eval").body
    except SyntaxError:
        return False
    return all(
        isinstance(node, (*_ARITHMETIC, ast.Name, ast.Load))
        or (isinstance(node, ast.Constant) and type(node.value) in (int, float))
        for node in ast.walk(tree)
    )


def _axis_windows(windows: Any) -> str:
    def construct(each: Any) -> str:
        if each is None or isinstance(each, str):
            return f"gpufft::window({_literal(each or '')})"
        return f"gpufft::window(std::vector<double>{_literal(each)})"

    return "{" + ", ".join(map(construct, windows)) + "}"


def _literal(item: Any) -> str:
    if isinstance(item, (np.ndarray, np.generic)):
        item = item.tolist()
    if item is None:
        return "{}"
    if isinstance(item, complex):
        item = (item.real, item.imag)
    if isinstance(item, (list, tuple)):
        return "{" + ", ".join(map(_literal, item)) + "}"
    return json.dumps(item)

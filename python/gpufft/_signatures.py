# SPDX-License-Identifier: GPL-3.0-or-later
"""Real signatures for the constructors, whose compiled part takes every argument by name.

pybind11's own would answer a misspelt keyword with a dump of every parameter and value,
and leave help() and inspect.signature() nothing useful to show.
"""

import inspect
from typing import Any

from . import _constructors


def add_signatures(base: type) -> None:
    """Makes each compiled subclass take its arguments as a Python function does."""
    for block_class in base.__subclasses__():
        _add_signature(block_class)


def _add_signature(block_class: Any) -> None:
    construct, name = block_class.__init__, block_class.__name__
    signature = inspect.signature(getattr(_constructors, name))

    def __init__(self: object, *values: object, **keywords: object) -> None:
        try:
            signature.bind_partial(*values, **keywords)  # a misspelling is told first
            call = signature.bind(*values, **keywords)
        except TypeError as error:
            raise TypeError(f"{error}; the call is {name}{signature}") from None
        call.apply_defaults()
        construct(self, **call.arguments)

    instance = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    with_instance = inspect.Signature([instance, *signature.parameters.values()])
    setattr(__init__, "__signature__", with_instance)
    block_class.__init__ = __init__

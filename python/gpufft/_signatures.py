# SPDX-License-Identifier: GPL-3.0-or-later
"""Real signatures for the constructors, which pybind11 keeps only as text.

Without them, a misspelt keyword gets a dump of every parameter and value, and not its
own name; and help() and inspect.signature() show nothing useful.
"""

import ast
from inspect import Parameter, Signature
from typing import Any, Callable


def add_signatures(base: type) -> None:
    """Makes each compiled subclass check its arguments' names as Python does."""
    for block_class in base.__subclasses__():
        _add_signature(block_class)


def _add_signature(block_class: Any) -> None:
    construct, name = block_class.__init__, block_class.__name__
    signature = _read_signature(construct)

    def __init__(self: object, *values: object, **keywords: object) -> None:
        try:
            signature.bind_partial(*values, **keywords)  # a misspelling is told first
            signature.bind(*values, **keywords)
        except TypeError as error:
            raise TypeError(f"{error}; the call is {name}{signature}") from None
        construct(self, *values, **keywords)

    instance = Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)
    setattr(
        __init__, "__signature__", Signature([instance, *signature.parameters.values()])
    )
    block_class.__init__ = __init__


def _read_signature(construct: Callable[..., None]) -> Signature:
    """Parses the first line of the docstring, leaving out self and the types."""
    heading = str(construct.__doc__).partition("\n")[0]
    function = ast.parse(f"def {heading}: ...").body[0]
    assert isinstance(function, ast.FunctionDef)
    listed = function.args
    positional = listed.args[1:]
    required = [None] * (len(positional) - len(listed.defaults))
    return Signature([
        Parameter(
            argument.arg,
            Parameter.POSITIONAL_OR_KEYWORD
            if argument in positional
            else Parameter.KEYWORD_ONLY,
            default=ast.literal_eval(default) if default else Parameter.empty,
        )
        for argument, default in zip(
            [*positional, *listed.kwonlyargs],
            [*required, *listed.defaults, *listed.kw_defaults],
        )
    ])

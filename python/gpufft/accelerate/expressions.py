# SPDX-License-Identifier: GPL-3.0-or-later
"""What the form of a parameter's text shows. It is parsed, and never evaluated."""

import ast
import re
import sys
import warnings
from typing import Optional

from .graph import Block, Graph, reach

_LONGEST_PARSED = 2000
_MOST_DEPTH = 8
_PLAIN_VARIABLES = ("variable", "parameter")


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def parse(text: str) -> Optional[ast.expr]:
    if len(text) > _LONGEST_PARSED:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def literal(text: str) -> Optional[float]:
    """Its value, if it is an unsigned number and nothing else."""
    return _number(parse(text))


def operand(text: str) -> str:
    """The text, fit to stand beside an operator."""
    return text if isinstance(parse(text), (ast.Name, ast.Constant)) else f"({text})"


def repeated_element(text: str) -> Optional[str]:
    """The k of `[k] * n`, `n * (k,)` and the like."""
    node = parse(text)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        for side in (node.left, node.right):
            if isinstance(side, (ast.List, ast.Tuple)) and len(side.elts) == 1:
                if not isinstance(side.elts[0], ast.Starred):
                    return ast.get_source_segment(text.strip(), side.elts[0])
    return None


def starting_number(graph: Graph, text: str) -> Optional[float]:
    """A number that is written out, here or in the Variable that is named."""
    return _number(_resolved(graph, parse(text)))


def starting_length(graph: Graph, text: str) -> Optional[int]:
    """That of a list that is written out, here or in the Variable that is named."""
    node = _resolved(graph, parse(text))
    if not isinstance(node, (ast.List, ast.Tuple)):
        return None
    return None if any(isinstance(e, ast.Starred) for e in node.elts) else len(node.elts)


def is_never_negative(graph: Graph, text: str) -> bool:
    """Whether it is made of unsigned numbers, with no subtraction and no control."""
    nodes = [parse(text)]
    seen = set()
    for node in nodes:
        if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Sub):
            nodes += [node.left, node.right]
        elif isinstance(node, ast.Name):
            variable = graph.named(node.id)
            if not variable or variable.id not in _PLAIN_VARIABLES:
                return False
            if variable not in seen:
                seen.add(variable)
                nodes.append(parse(variable.text("value")))
        elif _number(node) is None:
            return False
    return True


def variables_in(graph: Graph, text: str) -> list[Block]:
    named = (graph.named(word) for word in dict.fromkeys(words(text)))
    return [
        block for block in named if block and block.id.startswith(_PLAIN_VARIABLES)
    ]


def keyword_clash(graph: Graph, text: str) -> Optional[str]:
    """Companion would write `self.beta=` into a setter for `kaiser(n, beta=beta)`."""
    clashes = variables_in(graph, " ".join(re.findall(r"(\w+)\s*=(?!=)", text)))
    return clashes[0].name if clashes else None


def control_of(graph: Graph, text: str) -> Optional[str]:
    """The name of a widget or probe that changes its value while running, if any."""

    def used_by(variable: Block) -> list[Block]:
        keys = (key for key in variable.parameters if key not in ("comment", "label"))
        return variables_in(graph, " ".join(map(variable.text, keys)))

    direct = variables_in(graph, text)
    for variable in direct + reach(direct, used_by):
        if variable.id.startswith(("variable_qtgui", "variable_function_probe")):
            return variable.name
    return None


def _number(node: Optional[ast.expr]) -> Optional[float]:
    if isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
        return node.value if node.value <= sys.float_info.max else None
    return None


def _resolved(graph: Graph, node: Optional[ast.expr]) -> Optional[ast.expr]:
    for _ in range(_MOST_DEPTH):
        variable = graph.named(node.id) if isinstance(node, ast.Name) else None
        if not variable or variable.id != "variable":
            break
        node = parse(variable.text("value"))
    return node

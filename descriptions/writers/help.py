# SPDX-License-Identifier: GPL-3.0-or-later
"""A block's help, as Companion shows it and as a docstring."""

import re
import textwrap
from typing import Mapping, Sequence

from ..model import Block, Parameter

_WIDTH = 84


def for_companion(block: Block, fields: Sequence[Parameter]) -> str:
    labels = {each.name: each.label for each in block.all_parameters}
    paragraphs = _paragraphs(block.help, labels, alternative=0)
    for field in fields:
        if text := " ".join(_paragraphs(field.help, labels, alternative=0)):
            paragraphs.append(f"{field.label}: {text}")
    return "\n\n".join(paragraphs)


def docstring(block: Block) -> str:
    names = {each.name: each.name for each in block.all_parameters}
    arguments = ["Args:"]
    for parameter in block.python_parameters:
        sentences = _paragraphs(parameter.help, names, alternative=1)
        if enum := parameter.kind.enum:
            *most, last = quoted = [f'"{value}"' for value in enum.values]
            if not all(value in parameter.help for value in quoted):
                listed = f"{', '.join(most)} or {last}."
                sentences.append(f"Choose {listed}" if sentences else listed)
        if sentences:
            entry = f"    {parameter.name}: {' '.join(sentences)}"
            arguments.append(textwrap.fill(entry, _WIDTH, subsequent_indent=8 * " "))
    paragraphs = _paragraphs(block.help, names, alternative=1)
    filled = [textwrap.fill(paragraph, _WIDTH) for paragraph in paragraphs]
    return "\n\n".join([*filled, "\n".join(arguments)])


def _paragraphs(text: str, names: Mapping[str, str], alternative: int) -> list[str]:
    def word(braces: re.Match[str]) -> str:
        inside = braces[1]
        return inside.split("|")[alternative] if "|" in inside else names[inside]

    paragraphs = re.sub(r"\{(.*?)\}", word, text, flags=re.DOTALL).split("\n\n")
    return [" ".join(paragraph.split()) for paragraph in paragraphs if paragraph]

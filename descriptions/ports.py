# SPDX-License-Identifier: GPL-3.0-or-later
"""The stream ports that blocks share. A length is an expression: samples in a frame."""

from .model import Stream


def item(length: str, stride: str = "") -> str:
    """The samples in one item, for a block with the parameter `ports`."""
    return f"item_length({length}, ports.@{stride and ', ' + stride})"


def kept(bins: str) -> str:
    """How many of these come out, for a block with the parameter `bins`."""
    return f"kept_bins({bins}, bins)"


def real(vlen: str) -> Stream:
    return Stream("precision.real", vlen)


def complex_(vlen: str) -> Stream:
    return Stream("precision.complex", f"{vlen} * precision.complex_width")


def complex_if(condition: str, vlen: str) -> Stream:
    """And real otherwise."""
    return Stream(
        f"precision.complex if {condition} else precision.real",
        f"{vlen} * (precision.complex_width if {condition} else 1)",
    )


def laid_out(vlen: str, complex_when: str = "") -> Stream:
    """Complex data, on one port or two by the parameter `layout`."""
    also = complex_when and f" and {complex_when}"
    ports = complex_if(f"layout == 'interleaved'{also}", vlen)
    return ports.but(count=f"2 if layout == 'split'{also} else 1")


def formatted(parameter: str, vlen: str = "") -> Stream:
    """In the sample format that a parameter gives."""
    return Stream(f"{parameter}.port", f"{vlen and vlen + ' * '}{parameter}.width")

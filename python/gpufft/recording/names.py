# SPDX-License-Identifier: GPL-3.0-or-later
"""Sample formats, rates and frequencies that recording programs put in file names."""

import re
from pathlib import Path
from typing import NamedTuple, Optional

from ..quantities import parse_hertz
from .datatype import Datatype

# Any other extension that is a format's own name, such as .cs16, needs no entry.
_EXTENSIONS = {
    "cfile": "cf32",
    "complex": "cf32",
    "complex16s": "ci8",
    "complex16u": "cu8",
    "complex32s": "ci16",
    "complex32u": "cu16",
    "c8": "ci8",
    "c16": "ci16",
    "f32": "rf32",
    "f64": "rf64",
}
_NUMBER = r"[0-9]+(?:[.,][0-9]+)?"
_GQRX = re.compile(r"gqrx_[0-9]{8}_[0-9]{6}_([0-9]+)_([0-9]+)_fc", re.IGNORECASE)
_RTL_433 = re.compile(
    rf"(?:^|[-_ ])({_NUMBER}M)[-_ ]({_NUMBER}k)(?![a-z])", re.IGNORECASE
)


class NameFacts(NamedTuple):
    """What a file's name tells. None is unknown."""

    datatype: Optional[Datatype]
    rate: Optional[float]
    center: Optional[float]


def read_name(path: Path) -> NameFacts:
    """Reads gqrx and rtl_433 names, numbers with units, and the extension."""
    datatype = _datatype_of(path.suffix[1:].lower())
    if match := _GQRX.search(path.name):
        return NameFacts(
            datatype or Datatype.parse("cf32"), _positive(match[2]), _positive(match[1])
        )
    if match := _RTL_433.search(path.name):
        return NameFacts(datatype, _positive(match[2]), _positive(match[1]))
    return NameFacts(datatype, _with_unit(path.name, "sps"), _with_unit(path.name, "hz"))


def _datatype_of(extension: str) -> Optional[Datatype]:
    try:
        return Datatype.parse(_EXTENSIONS.get(extension, extension))
    except ValueError:
        return None


def _with_unit(name: str, unit: str) -> Optional[float]:
    """The name's one number in this unit; of two, either could be meant."""
    pattern = rf"(?<![a-z0-9.,])({_NUMBER} ?[kmg]?){unit}(?![a-z])"
    found = re.findall(pattern, name.lower())
    return _positive(found[0]) if len(found) == 1 else None


def _positive(text: str) -> Optional[float]:
    try:
        return parse_hertz(text) or None
    except ValueError:
        return None

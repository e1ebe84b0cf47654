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
# These are I and Q from SatDump, and real from most other programs.
REAL_OR_COMPLEX = {"f32": "f32", "s16": "i16", "s8": "i8", "u8": "u8"}
_RTL_433_EXTENSIONS = ("cu8", "cs8", "cs16", "cf32")
# A lone number with M that is below this is as likely to be a rate.
_LEAST_CERTAIN_CENTER = 62e6

_NUMBER = r"[0-9]+(?:[.,][0-9]+)?(?:e[+-]?[0-9]+)?"
# Not within a word or another number, as in 2p4GHz; "take.433MHz" will do.
_START = r"(?:(?<![a-z0-9.,])|(?<=[a-z][.,]))"
_URH_NUMBER = r"[1-9][0-9]{0,3}(?:[_.][0-9]{1,3})?[kmg]?"
_SATDUMP = re.compile(r"(?<![0-9.,])[0-9]+sps_[0-9]+hz")
_GQRX = re.compile(r"gqrx_[0-9]{8}_[0-9]{6}_(?P<center>[0-9]+)_(?P<rate>[0-9]+)_fc")
# Names that can be read in one way only, in small letters.
_PATTERNS = (
    _GQRX,
    # Universal Radio Hacker writes _ for the point, and may add a bandwidth.
    re.compile(
        r"(?:^|[a-z][- ]|(?<![0-9])[a-z][0-9]{1,3}-"  # after a name such as AirSpy R2,
        r"|[0-9]{8}_[0-9]{6}-"  # or the time,
        r"|[a-z]_(?=[^-]*-[0-9]+_))"  # or any word, if the rate has such a point too
        rf"(?P<center>{_URH_NUMBER})hz-(?P<rate>{_URH_NUMBER})sps"
    ),
    # kiwirecorder; in modes other than iq the frequency is no centre.
    re.compile(r"[0-9]{8}t[0-9]{6}z_(?P<center>[0-9]+)_(?:.*_)?iq[-. (]"),
)
_KIWI_PAGE = re.compile(r"t[0-9]{2}_[0-9]{2}_[0-9]{2}z_([0-9]+\.[0-9]+)_iq[-. (]")
_RTL_433 = re.compile(
    rf"(?:^|[-_ ])(?P<center>{_NUMBER}m)[-_ ](?P<rate>{_NUMBER}k)(?![a-z])"
)
_OSMOCOM = re.compile(r"(?<![a-z0-9])([fs])([0-9]\.[0-9]+e\+[0-9]{2})")
_DATE_OR_TIME = re.compile(r"[0-9]{2,4}-[0-9]{2}-[0-9]{2,4}_")
_RTL_433_GRAB = re.compile(r"g[0-9]{3,}_")
_FIRST_IS_USED, _NEITHER_IS_USED = ", and the first is used", ", so neither is used"

Doubts = dict[str, str]


class NameFacts(NamedTuple):
    """What a file's name tells. None is unknown."""

    datatype: Optional[Datatype]
    rate: Optional[float]
    center: Optional[float]


def read_name(path: Path, doubts: Optional[Doubts] = None) -> NameFacts:
    """Where the name could mean two things, `doubts` gets a warning under the field."""
    doubts = {} if doubts is None else doubts
    name, extension = path.name.lower(), path.suffix[1:].lower()
    found = _by_pattern(name) or _by_units(name, extension, doubts)
    rate, center = (_positive(found.get(field, "")) for field in ("rate", "center"))
    datatype = datatype_of(extension)
    if extension in REAL_OR_COMPLEX and _SATDUMP.search(name):
        datatype = Datatype.parse("c" + REAL_OR_COMPLEX[extension])
    elif extension == "f32" and center:
        doubts["datatype"] = (
            ".f32 is read as real, but some programs mean I and Q; give --format rf32 "
            "or cf32"
        )
    elif not datatype and _GQRX.search(name):
        datatype = Datatype.parse("cf32")
    return NameFacts(datatype, rate, center)


def datatype_of(extension: str) -> Optional[Datatype]:
    """The format that an extension in small letters stands for."""
    try:
        return Datatype.parse(_EXTENSIONS.get(extension, extension))
    except ValueError:
        return None


def _by_pattern(name: str) -> dict[str, str]:
    for pattern in _PATTERNS:
        if match := pattern.search(name):
            return {key: match[key].replace("_", ".") for key in pattern.groupindex}
    if match := _KIWI_PAGE.search(name):
        return {"center": f"{match[1]}k"}
    return {}


def _by_marks(name: str) -> dict[str, str]:
    """The numbers of rtl_433 and osmocom_fft, to which users add words of their own."""
    if match := _RTL_433.search(name):
        return match.groupdict()
    fields = {"f": "center", "s": "rate"}
    return {fields[letter]: text for letter, text in _OSMOCOM.findall(name)}


def _by_units(name: str, extension: str, doubts: Doubts) -> dict[str, str]:
    found = _by_marks(name)
    for field, unit in (("center", "hz"), ("rate", "sps")):
        numbers = _numbers(name, rf" ?[kmg]?{unit}")
        if len(numbers) == 1 and re.match(r"[1-9][0-9]{0,2},[0-9]{3}[^0-9]", numbers[0]):
            numbers = [numbers[0].replace(",", point) for point in (".", "")]
        if marked := found.get(field):
            if others := [n for n in numbers if _positive(n) != _positive(marked)]:
                doubts[field] = _either(field, marked, others[0]) + _FIRST_IS_USED
        elif len(numbers) > 1:
            doubts[field] = _either(field, *numbers[:2]) + _NEITHER_IS_USED
        elif numbers:
            found[field] = number = numbers[0]
            if longer := _with_underscore_as_point(name, number):
                doubts[field] = _either(field, number, longer) + _FIRST_IS_USED
    if extension in _RTL_433_EXTENSIONS:
        _add_bare_numbers(name, found, doubts)
    for field in doubts:
        doubts[field] += f"; give --{field}"
    return found


def _with_underscore_as_point(name: str, number: str) -> Optional[str]:
    """What 92MHz is if it is the end of 433_92MHz."""
    name = _DATE_OR_TIME.sub("_", name)
    before = re.search(rf"{_START}(0|[1-9][0-9]{{0,3}})_{re.escape(number)}", name)
    could_be_decimals = re.match(r"[0-9]{1,3} ?k|[0-9]{1,6} ?[mg]", number)
    return f"{before[1]}.{number}" if before and could_be_decimals else None


def _add_bare_numbers(name: str, found: dict[str, str], doubts: Doubts) -> None:
    """To rtl_433 a number with M is the centre, and one with k the rate."""
    bare = {"center": _numbers(name, "m"), "rate": _numbers(name, "k")}
    for field, other in (("center", "rate"), ("rate", "center")):
        numbers = bare[field]
        if field in found or field in doubts or not numbers:
            continue
        if len(numbers) > 1:
            doubts[field] = _either(field, *numbers[:2]) + _NEITHER_IS_USED
            continue
        is_certain = (
            _RTL_433_GRAB.match(name)
            or other in found
            or bare[other]
            or (_positive(numbers[0]) or 0) >= _LEAST_CERTAIN_CENTER
        )
        if is_certain or field == "rate":
            found[field] = numbers[0]
        if not is_certain:
            doubts[field] = (
                f"{_spelt(numbers[0])} in the name could be the centre or the rate, and "
                f"is {'taken as the rate' if field in found else 'not used'}"
            )


def _numbers(name: str, unit: str) -> list[str]:
    """The numbers with this unit, which they keep: one for each value."""
    numbers = re.findall(rf"{_START}{_NUMBER}{unit}(?![a-z])", name)
    return list({_positive(number) or number: number for number in numbers}.values())


def _either(field: str, first: str, second: str) -> str:
    what = "centre" if field == "center" else field
    return f"by the name, the {what} could be {_spelt(first)} or {_spelt(second)}"


def _spelt(number: str) -> str:
    return number.replace("m", "M").replace("g", "G").replace("hz", "Hz")


def _positive(text: str) -> Optional[float]:
    try:
        return parse_hertz(text) or None
    except ValueError:
        return None

# SPDX-License-Identifier: GPL-3.0-or-later
"""Frequencies and sample rates, as people type and read them."""

import math
import re

_EXPONENTS = {"": 0, "k": 3, "m": 6, "g": 9}
_QUANTITY = re.compile(
    r"(?P<sign>[+-]?)(?P<digits>[.,]?[0-9][0-9.,]*)(?:e(?P<exponent>[+-]?[0-9]{1,3}))?"
    r"(?P<prefix>[kmg]?)(?:hz|sps|s|s/s|sa/s|samples?/s)?"
)


def parse_hertz(text: str) -> float:
    """Reads 2.4M, 2.4e6, 2400k, "2.4 MHz", 2,4M or 2,400,000; m is mega, never milli."""
    match = _QUANTITY.fullmatch(re.sub(r"[\s_']", "", text.lower()))
    if match:
        exponent = int(match["exponent"] or 0) + _EXPONENTS[match["prefix"]]
        value = float(f"{match['sign']}{_plain_digits(match['digits'], text)}e{exponent}")
        if math.isfinite(value):
            return value
    raise _not_a_number(text)


def _plain_digits(digits: str, text: str) -> str:
    """Drops thousands separators and turns a decimal comma into a point."""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        point, joined = text.replace(",", "."), text.replace(",", "")
        raise ValueError(f"{text!r} could mean {point} or {joined}; write one of those")
    if re.fullmatch(r"\d*[.,]?\d*", digits):
        return digits.replace(",", ".")
    if re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d*)?", digits):
        return digits.replace(",", "")
    if re.fullmatch(r"\d{1,3}(\.\d{3})+(,\d*)?", digits):
        return digits.replace(".", "").replace(",", ".")
    raise _not_a_number(text)


def _not_a_number(text: str) -> ValueError:
    return ValueError(f"{text!r} is not a number such as 2.4M, 2400k or 2.4e6")


def si_prefix(value: float) -> tuple[float, str]:
    """The multiplier and prefix in which `value` reads best: 1090 M, but 24 G."""
    for least, multiplier, prefix in ((1e10, 1e9, "G"), (1e6, 1e6, "M"), (1e3, 1e3, "k")):
        if abs(value) >= least:
            return multiplier, prefix
    return 1.0, ""


def format_quantity(value: float, unit: str, digits: int = 10) -> str:
    """Writes 2400000 and "Hz" as "2.4 MHz"."""
    multiplier, prefix = si_prefix(value)
    return f"{value / multiplier:.{digits}g} {prefix}{unit}"

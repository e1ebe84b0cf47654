# SPDX-License-Identifier: GPL-3.0-or-later
"""What a file's name, header or metadata says about its samples."""

from dataclasses import dataclass, field
from typing import Collection, Iterable, NamedTuple, Optional

from .datatype import Datatype

MAX_METADATA_BYTES = 64 << 20
MAX_CHANNELS = 4096


class Span(NamedTuple):
    """A run of sample bytes in a file."""

    offset: int
    length: int


@dataclass
class Layout:
    """Where the samples lie and what they mean. None is unknown."""

    datatype: Datatype
    # A list, unless a pipe's headers lie between its samples and are found on the way.
    spans: Iterable[Span]
    channels: int = 1
    rate: Optional[float] = None
    center: Optional[float] = None
    description: str = ""
    warnings: list[str] = field(default_factory=list)
    # The member of a compressed archive in which the spans count; else it is the file.
    packed_member: Optional[str] = None
    # Warnings about a "rate" or "center" from the name, which a given value settles.
    doubts: dict[str, str] = field(default_factory=dict)

    def warn_of_changes(
        self, parts: str, centers: Collection[float], rates: Collection[float]
    ) -> None:
        """One spectrum cannot show a recording that was retuned on the way."""
        for values, what in ((centers, "frequencies"), (rates, "sample rates")):
            if (count := len(set(values))) > 1:
                self.warnings.append(
                    f"the {parts} have {count} different {what}; "
                    "all are drawn as if they had the first"
                )

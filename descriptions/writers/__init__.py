# SPDX-License-Identifier: GPL-3.0-or-later
"""Each writer's files(blocks) gives the names and texts of the files that it makes."""

NOTICE = (
    "SPDX-License-Identifier: GPL-3.0-or-later",
    "The build writes this from gr-gpufft's descriptions of its blocks.",
)


def heading(comment: str) -> str:
    return "".join(f"{comment} {line}\n" for line in NOTICE)

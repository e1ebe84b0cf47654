# SPDX-License-Identifier: GPL-3.0-or-later
"""Forward reading that is the same for files and pipes."""

import os
import select
import stat
import sys
import threading
from pathlib import Path
from typing import Optional

ENDLESS = sys.maxsize
_POLL_SECONDS = 0.1
_SKIP_BYTES = 1 << 16


class Source:
    """A file, or standard input for the path "-". Setting `stop` ends it early."""

    def __init__(self, path: Path) -> None:
        is_stdin = str(path) == "-"
        self._file = open(
            0 if is_stdin else path, "rb", buffering=0, closefd=not is_stdin
        )
        self._peeked = b""
        self.stop = threading.Event()
        self.position = 0
        self.size: Optional[int] = None  # a pipe has none
        status = os.fstat(self._file.fileno())
        if stat.S_ISREG(status.st_mode):
            self.position, self.size = self._file.tell(), status.st_size

    def close(self) -> None:
        self._file.close()

    def rest(self) -> int:
        """The bytes still to come."""
        return ENDLESS if self.size is None else max(0, self.size - self.position)

    def peek(self, count: int) -> bytes:
        """Reads without moving on."""
        data = self.read(count)
        self._peeked = data + self._peeked
        self.position -= len(data)
        return data

    def read(self, count: int) -> bytes:
        """Reads `count` bytes, or fewer at the end."""
        data = bytearray()
        while len(data) < count and (piece := self.read_some(count - len(data))):
            data += piece
        return bytes(data)

    def read_some(self, most: int) -> bytes:
        """Reads what is there, waiting for one byte at least. Empty is the end."""
        data, self._peeked = self._peeked[:most], self._peeked[most:]
        while not data and not self.stop.is_set():
            if select.select([self._file], [], [], _POLL_SECONDS)[0]:
                data = os.read(self._file.fileno(), most)
                break
        self.position += len(data)
        return data

    def move_to(self, offset: int) -> None:
        """Seeks; a pipe can only go forward."""
        if self.size is not None:
            self._peeked = b""
            self.position = self._file.seek(min(offset, self.size))
            return
        while self.position < offset:
            if not self.read_some(min(offset - self.position, _SKIP_BYTES)):
                return

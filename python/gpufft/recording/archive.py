# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds the recording in a SigMF archive: a tar, plain or compressed, or a zip."""

import contextlib
import gzip
import io
import itertools
import lzma
import re
import tarfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any, Iterator, NamedTuple, Optional, TypeVar

from .layout import Span
from .sigmf import DATA, META, check_metadata_length
from .source import Source, open_source

MAX_MEMBERS = 1000
# A compressed tar has no index, so other members are unpacked just to get past them.
MAX_SKIPPED_BYTES = 1 << 30
MAX_TAR_HEADER_BYTES = 1 << 16
DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    lzma.LZMAError,
    zlib.error,
    EOFError,
)
_NAME = re.compile(r"\.(sigmf|tar)(\.gz|\.xz)?$|\.(tgz|zip)$", re.IGNORECASE)
_TAR_HEADER_TYPES = (
    tarfile.XHDTYPE,
    tarfile.XGLTYPE,
    tarfile.SOLARIS_XHDTYPE,
    tarfile.GNUTYPE_LONGNAME,
    tarfile.GNUTYPE_LONGLINK,
)
_MOST_PADDING_BYTES = 1 << 20
TAR_MAGIC_END = 262

Member = TypeVar("Member")


class Contents(NamedTuple):
    """An archive's one recording."""

    metadata: bytes
    source: Source
    data: Span
    packed_member: Optional[str]


def has_archive_name(path: Path) -> bool:
    return _NAME.search(path.name) is not None


def is_tar(head: bytes) -> bool:
    return head[257:TAR_MAGIC_END] == b"ustar"


def open_archive(path: Path, stack: contextlib.ExitStack) -> Contents:
    """The samples are unpacked as they are read, for as long as `stack` is open."""
    try:
        return (_open_zip if path.suffix.lower() == ".zip" else _open_tar)(path, stack)
    except (*DAMAGE, OverflowError, RecursionError, NotImplementedError) as error:
        raise ValueError(describe_damage(error)) from error


def describe_damage(error: Exception) -> str:
    cause = str(error).partition(":\n")[0] or "it ends early"
    return f"the archive is damaged, or is neither a tar nor a zip ({cause})"


class _BoundedTarInfo(tarfile.TarInfo):
    """tarfile reads an extended header into memory, whatever length that claims."""

    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        if self.type in _TAR_HEADER_TYPES and self.size > MAX_TAR_HEADER_BYTES:
            raise ValueError(
                f"a member's header is longer than {MAX_TAR_HEADER_BYTES >> 10} KiB"
            )
        return super()._proc_member(archive)  # type: ignore[misc]


def _open_tar(path: Path, stack: contextlib.ExitStack) -> Contents:
    archive = stack.enter_context(tarfile.open(path, tarinfo=_BoundedTarInfo))
    stream: Any = archive.fileobj
    is_packed = not isinstance(stream, io.BufferedReader)
    metas: list[bytes] = []
    datas: list[tarfile.TarInfo] = []
    skipped = 0
    for member in _limited(iter(archive)):
        if member.isreg() and _is_part(member.name, DATA):
            datas.append(member)
        elif member.isreg() and _is_part(member.name, META):
            check_metadata_length(member.size)
            # Read now, since going back in a compressed stream starts it over.
            metas.append(stream.read(member.size))
        elif is_packed and (skipped := skipped + member.size) > MAX_SKIPPED_BYTES:
            raise ValueError(
                f"the archive holds more than {MAX_SKIPPED_BYTES >> 30} GiB beside the "
                "recording; unpack it first"
            )
        if len(metas) > 1 or len(datas) > 1:
            break
    metadata, data = _only(metas, META), _only(datas, DATA)
    if data.issparse():
        raise ValueError("the archive's samples are a sparse file; unpack it first")
    if not is_packed:
        source = stack.enter_context(open_source(path))
        return Contents(metadata, source, Span(data.offset_data, data.size), None)
    stream.read(_MOST_PADDING_BYTES)  # the checksum is tested only at the end
    samples: Any = archive.extractfile(data)
    return Contents(metadata, Source(samples, data.size), Span(0, data.size), data.name)


def _open_zip(path: Path, stack: contextlib.ExitStack) -> Contents:
    archive = stack.enter_context(zipfile.ZipFile(path))
    members = list(_limited(iter(archive.infolist())))
    meta, data = (
        _only([member for member in members if _is_part(member.filename, end)], end)
        for end in (META, DATA)
    )
    for member in (meta, data):
        if member.flag_bits & 1:
            raise ValueError("the archive is encrypted; unpack it first")
        # With any other method zipfile does not bound what one read unpacks.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("the zip's method is not deflate; unpack it first")
        if member.header_offset < 0:
            raise zipfile.BadZipFile("a member starts before the file")
    check_metadata_length(meta.file_size)
    with archive.open(meta) as file:
        metadata = file.read(meta.file_size)
    source = Source(stack.enter_context(archive.open(data)), data.file_size)
    return Contents(metadata, source, Span(0, data.file_size), data.filename)


def _limited(members: Iterator[Member]) -> Iterator[Member]:
    yield from itertools.islice(members, MAX_MEMBERS)
    if next(members, None) is not None:
        raise ValueError(
            f"the archive has more than {MAX_MEMBERS} members; unpack it first"
        )


def _is_part(name: str, ending: str) -> bool:
    # macOS adds a hidden "._" twin of each file.
    return name.lower().endswith(ending) and not PurePosixPath(name).name.startswith("._")


def _only(found: list[Member], ending: str) -> Member:
    if len(found) != 1:
        raise ValueError(
            f"the archive holds {'several' if found else 'no'} {ending} files, so not "
            "exactly one SigMF recording; unpack it first"
        )
    return found[0]

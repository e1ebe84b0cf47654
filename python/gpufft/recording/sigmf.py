# SPDX-License-Identifier: GPL-3.0-or-later
"""SigMF recordings: a pair of files, or an archive that holds them."""

import itertools
import json
import tarfile
from pathlib import Path
from typing import Any, Optional

from .datatype import Datatype
from .layout import MAX_CHANNELS, MAX_METADATA_BYTES, Layout, Span

MAX_ARCHIVE_MEMBERS = 1000
_META, _DATA, _ARCHIVE = ".sigmf-meta", ".sigmf-data", ".sigmf"
_LARGEST = 2**63

Fields = dict[str, Any]


def read_sigmf(path: Path, datatype: Optional[Datatype]) -> Optional[tuple[Path, Layout]]:
    """The file with the samples, and its layout; None if `path` is not SigMF."""
    suffix = path.suffix.lower()
    if suffix == _ARCHIVE and path.is_file():
        return path, _read_archive(path, datatype)
    if suffix == _META:
        return _read_pair(path, datatype)
    if path.exists() or suffix in (_DATA, _ARCHIVE):
        meta = _beside(path, path.stem + _META)
    else:
        # Tab completion stops at "name.sigmf-".
        meta = _beside(path, path.name.removesuffix(".sigmf-") + _META)
    if not meta.is_file():
        if suffix == _DATA and path.exists() and not datatype:
            raise ValueError(f"{meta.name} is missing; give --format and --rate")
        return None
    if path.is_file() and suffix != _DATA:
        if _load(meta)[0].get("core:dataset") != path.name:
            return None
    return _read_pair(meta, datatype)


def _beside(path: Path, name: str) -> Path:
    """A file in the same folder, whose extension may be in capitals."""
    plain = path.parent / name
    capitals = path.parent / (plain.stem + plain.suffix.upper())
    return capitals if capitals.is_file() and not plain.exists() else plain


def _read_pair(meta: Path, datatype: Optional[Datatype]) -> tuple[Path, Layout]:
    fields, captures = _load(meta)
    name = fields.get("core:dataset") or meta.stem + _DATA
    if not isinstance(name, str) or Path(name).name != name:
        raise ValueError("core:dataset must name a file in the metadata's own folder")
    data = _beside(meta, name)
    if not data.is_file():
        raise ValueError(f"its samples should be in {data.name}, which is missing")
    return data, _layout(fields, captures, Span(0, data.stat().st_size), datatype)


def _read_archive(path: Path, datatype: Optional[Datatype]) -> Layout:
    try:
        with tarfile.open(path, "r:") as archive:
            members = list(itertools.islice(archive, MAX_ARCHIVE_MEMBERS))
    except (tarfile.TarError, OverflowError, RecursionError) as error:
        raise ValueError(f"not a plain SigMF archive ({error})") from error
    # macOS adds a hidden "._" twin of each file.
    files = [m for m in members if m.isreg() and not Path(m.name).name.startswith("._")]
    metas, datas = ([m for m in files if m.name.endswith(end)] for end in (_META, _DATA))
    if len(metas) != 1 or len(datas) != 1 or datas[0].issparse():
        raise ValueError(
            "the archive does not hold exactly one recording; unpack it with tar"
        )
    fields, captures = _load(path, Span(metas[0].offset_data, metas[0].size))
    return _layout(fields, captures, Span(datas[0].offset_data, datas[0].size), datatype)


def _load(path: Path, span: Optional[Span] = None) -> tuple[Fields, list[Fields]]:
    """Returns the global fields and the captures."""
    span = span or Span(0, path.stat().st_size)
    if span.length > MAX_METADATA_BYTES:
        raise ValueError(f"the metadata is longer than {MAX_METADATA_BYTES >> 20} MiB")
    with path.open("rb") as file:
        file.seek(span.offset)
        try:
            document = json.loads(file.read(span.length))
        except (ValueError, RecursionError) as error:
            raise ValueError(f"the metadata is not valid JSON: {error}") from error
    if not isinstance(document, dict) or not isinstance(document.get("global"), dict):
        raise ValueError('the metadata has no "global" object')
    captures = document.get("captures") or []
    if not isinstance(captures, list) or not all(isinstance(c, dict) for c in captures):
        raise ValueError('"captures" must be a list of objects')
    return document["global"], captures


def _layout(
    fields: Fields, captures: list[Fields], data: Span, datatype: Optional[Datatype]
) -> Layout:
    try:
        datatype = datatype or Datatype.parse(str(fields.get("core:datatype", "")))
    except ValueError as error:
        raise ValueError(f"core:datatype: {error}; give --format") from error
    channels = _count(fields, "core:num_channels", default=1)
    if not 1 <= channels <= MAX_CHANNELS:
        raise ValueError(f"core:num_channels is {channels}, not 1 to {MAX_CHANNELS}")
    tunings = [f for c in captures if (f := _number(c, "core:frequency")) is not None]
    layout = Layout(
        datatype,
        _spans(fields, captures, data, channels * datatype.sample_bytes),
        channels=channels,
        rate=_number(fields, "core:sample_rate") or None,
        center=tunings[0] if tunings else None,
        description=str(fields.get("core:description") or ""),
    )
    if len(set(tunings)) > 1:
        layout.warnings.append(
            f"the captures have {len(set(tunings))} different frequencies; "
            "all are drawn as if tuned to the first"
        )
    return layout


def _spans(fields: Fields, captures: list[Fields], data: Span, stride: int) -> list[Span]:
    """Cuts out each capture's header bytes, and the trailing bytes."""
    end = data.offset + data.length - _count(fields, "core:trailing_bytes")
    position, sample, spans = data.offset, 0, []
    if captures:
        # Indices count from core:offset, though some writers count from zero regardless.
        sample = min(
            _count(fields, "core:offset"), _count(captures[0], "core:sample_start")
        )
    for capture in captures:
        if header := _count(capture, "core:header_bytes"):
            start = _count(capture, "core:sample_start")
            if start < sample:
                raise ValueError("the captures are not in order of core:sample_start")
            length = (start - sample) * stride
            spans.append(Span(position, min(length, end - position)))
            position, sample = position + length + header, start
    spans.append(Span(position, end - position))
    return [span for span in spans if span.length > 0]


def _number(fields: Fields, key: str) -> Optional[float]:
    """A number, which some writers put in quotes."""
    value = fields.get(key)
    if value is None:
        return None
    try:
        if not isinstance(value, bool) and abs(float(value)) < _LARGEST:
            return float(value)
    except (ValueError, TypeError, OverflowError):
        pass
    raise ValueError(f"{key} is {value!r:.40}, which is not a plain number")


def _count(fields: Fields, key: str, default: int = 0) -> int:
    value = _number(fields, key)
    if value is None:
        return default
    if value < 0 or not value.is_integer():
        raise ValueError(f"{key} is {value:g}, which is not a count")
    return int(value)

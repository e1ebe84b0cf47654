# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads and writes .grc files as plain data."""

import io
import json
import re
from pathlib import Path
from typing import Any

import yaml

MOST_BYTES = 4 << 20
MOST_BLOCKS = 2000
_MOST_VALUES = 200_000
_MOST_DEPTH = 32
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
#: A connection is a list of these, or in later releases a dict of them.
ENDS = ("src_blk_id", "src_port_id", "snk_blk_id", "snk_port_id")

Document = dict[str, Any]


def read(path: Path) -> Document:
    """Takes YAML, or the XML of GNU Radio 3.7."""
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    try:
        if len(content) > MOST_BYTES:
            raise ValueError(f"it is larger than {MOST_BYTES >> 20} MiB")
        text = content.decode("utf-8-sig")
        if "\0" in text:
            raise ValueError("it is not UTF-8 text")
        is_xml = text.lstrip().startswith("<")
        return _checked(_from_xml(text) if is_xml else _from_yaml(text))
    except UnicodeDecodeError:
        cause = "it is not UTF-8 text"
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        cause = f"{line}{error.problem}"
    except (ValueError, yaml.YAMLError) as error:
        cause = str(error)
    raise ValueError(f"cannot read {path} as a flowgraph: {cause}")


def to_text(document: Document) -> str:
    """YAML in ASCII, laid out as Companion does it."""
    return "\n".join(
        yaml.dump({key: value}, Dumper=_Dumper, sort_keys=False)
        for key, value in document.items()
    )


def ends_of(connection: Any) -> list[Any]:
    if isinstance(connection, dict):
        return [connection.get(end) for end in ENDS]
    return connection if isinstance(connection, list) else []


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_sequence(self, tag: str, sequence: Any, flow_style: Any = None) -> Any:
        is_flat = not any(isinstance(item, (list, dict)) for item in sequence)
        return super().represent_sequence(tag, sequence, is_flat)


def _from_yaml(text: str) -> Any:
    _check_expansion(text)
    try:
        return yaml.load(text, _LOADER)
    except (LookupError, AttributeError, TypeError) as error:
        raise ValueError("a value does not fit its YAML tag") from error


def _check_expansion(text: str) -> None:
    """Companion writes an alias now and then, so they are weighed and not refused."""
    values = characters = 0
    weights: dict[str, tuple[int, int, int]] = {}
    opened: list[tuple[str, int, int]] = []
    deepest = 0
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in weights:
                raise ValueError(f"the alias *{event.anchor} has no finished anchor")
            more_values, more_characters, depth = weights[event.anchor]
            values, characters = values + more_values, characters + more_characters
            deepest = max(deepest, len(opened) + depth)
        elif isinstance(event, yaml.ScalarEvent):
            values, characters = values + 1, characters + len(event.value)
            weights[event.anchor] = (1, len(event.value), 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values, characters))
            values, deepest = values + 1, max(deepest, len(opened))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, first_value, first_character = opened.pop()
            weights[anchor] = (
                values - first_value, characters - first_character, deepest - len(opened)
            )
        if values > _MOST_VALUES or characters > MOST_BYTES:
            raise ValueError(
                f"with any aliases written out, it has over {_MOST_VALUES:,} values or "
                f"{MOST_BYTES >> 20} MiB"
            )
        if deepest > _MOST_DEPTH:
            raise ValueError(f"it is nested more than {_MOST_DEPTH} deep")


def _from_xml(text: str) -> Any:
    # These load much of Companion, which the other subcommands do not need. In GNU Radio
    # 3.10.12 the converter's own imports are circular unless the blocks come first.
    import gnuradio.grc.core.blocks  # noqa: F401
    from gnuradio.grc.converter.flow_graph import from_xml

    if "<!DOCTYPE" in text:
        raise ValueError("it has a DOCTYPE, which Companion never writes")
    # With no declaration, the parser reads the same characters as were checked here.
    body = re.sub(r"^\s*<\?xml\s[^>]*>", "", text)
    try:
        return json.loads(json.dumps(from_xml(io.BytesIO(body.encode()))))
    except StopIteration:
        raise ValueError("its XML has no options block") from None
    except Exception as error:  # The converter checks nothing, and so raises anything.
        raise ValueError(f"its XML is damaged: {error.__context__ or error}") from error


def _checked(document: Any) -> Document:
    if not isinstance(document, dict) or not isinstance(document.get("options"), dict):
        raise ValueError("it has no options section")
    if not isinstance(document.get("metadata"), dict):
        raise ValueError("it has no metadata section; it may be cut short")
    for section in ("blocks", "connections"):
        document[section] = document.get(section) or []
        if not isinstance(document[section], list):
            raise ValueError(f"its {section} are not a list")
    if len(document["blocks"]) > MOST_BLOCKS:
        raise ValueError(f"it has more than {MOST_BLOCKS} blocks")
    kinds = {"name": str, "id": str, "parameters": dict, "states": dict}
    for number, block in enumerate(document["blocks"], 1):
        for key, kind in kinds.items():
            if not isinstance(block, dict) or not isinstance(block.get(key), kind):
                raise ValueError(f"block {number} has no {key}")
    names = {block["name"] for block in document["blocks"]}
    for number, connection in enumerate(document["connections"], 1):
        ends = ends_of(connection)
        if len(ends) != 4 or not all(isinstance(end, (str, int)) for end in ends):
            raise ValueError(f"connection {number} is not two blocks and their ports")
        for name in ends[::2]:
            if name not in names:
                raise ValueError(f"connection {number} names {name}, which is no block")
    return document

# SPDX-License-Identifier: GPL-3.0-or-later
"""A flowgraph's blocks and connections, and the edits that conversion makes."""

import itertools
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Callable, Iterable, Optional

from .document import ENDS, Document, ends_of

_BLOCK_WIDTH, _BLOCK_HEIGHT = 160, 104


@dataclass(eq=False)
class Block:
    name: str
    id: str
    parameters: dict[str, Any]
    states: dict[str, Any] = field(default_factory=dict)
    #: The file's entry, for any keys that are not known here.
    entry: dict[str, Any] = field(default_factory=dict)
    #: The names of the stock blocks whose work it does.
    origins: list[str] = field(default_factory=list)
    inputs: list["Link"] = field(default_factory=list, repr=False)
    outputs: list["Link"] = field(default_factory=list, repr=False)

    def text(self, key: str, default: str = "") -> str:
        return str(self.parameters.get(key, default)).strip()

    def choice(self, key: str, *options: str) -> str:
        """Companion takes a menu's first entry for any value that is not on it."""
        return self.text(key) if self.text(key) in options else options[0]

    def has_set(self, key: str) -> bool:
        return self.text(key) not in ("", "0")

    @property
    def state(self) -> str:
        state = self.states.get("state", "enabled")
        return state if state in ("disabled", "bypassed") else "enabled"

    def writers(self) -> list["Block"]:
        return [link.source for link in self.inputs if link.source.state != "disabled"]

    def readers(self) -> list["Block"]:
        return [link.sink for link in self.outputs if link.sink.state != "disabled"]

    def private_writer(self) -> Optional["Block"]:
        """The one block before it, if nothing else, even disabled, is on that edge."""
        is_private = len(self.inputs) == 1 and len(self.inputs[0].source.outputs) == 1
        return self.inputs[0].source if is_private else None


@dataclass(eq=False)
class Link:
    source: Block
    source_port: str
    sink: Block
    sink_port: str
    entry: Any = None


class Graph:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.blocks = [
            Block(each["name"], each["id"], {**each["parameters"]}, each["states"], each)
            for each in document["blocks"]
        ]
        self._links: list[Link] = []
        # Variables may share a name where all but one are disabled.
        self._named: dict[str, Block] = {}
        self._virtual: dict[tuple[str, str], list[Block]] = defaultdict(list)
        for block in self.blocks:
            if block.name not in self._named or block.state != "disabled":
                self._named[block.name] = block
            if block.state != "disabled":
                self._virtual[block.id, block.text("stream_id")].append(block)
        for entry in document["connections"]:
            source, output, sink, input_ = map(str, ends_of(entry))
            self._connect(
                Link(self._named[source], output, self._named[sink], input_, entry)
            )

    def to_document(self) -> Document:
        blocks = [
            {
                **block.entry, "name": block.name, "id": block.id,
                "parameters": block.parameters, "states": block.states,
            }
            for block in self.blocks
        ]
        connections = [_entry_of(link) for link in self._links]
        return {**self._document, "blocks": blocks, "connections": connections}

    def named(self, name: str) -> Optional[Block]:
        return self._named.get(name)

    def before(self, block: Block) -> list[Block]:
        """Its writers, or for a Virtual Source its Virtual Sink."""
        if block.id == "virtual_source":
            return self._virtual["virtual_sink", block.text("stream_id")]
        return block.writers()

    def after(self, block: Block) -> list[Block]:
        if block.id == "virtual_sink":
            return self._virtual["virtual_source", block.text("stream_id")]
        return block.readers()

    def add(self, block: Block, near: Block) -> None:
        """Puts it at a free place below `near`, under a name that is not taken."""
        names = (f"{block.name}_{n}" if n else block.name for n in itertools.count())
        block.name = next(name for name in names if name not in self._named)
        x, y = _place_of(near)
        for left, top in sorted(map(_place_of, self.blocks), key=lambda place: place[1]):
            if abs(left - x) < _BLOCK_WIDTH and abs(top - y) < _BLOCK_HEIGHT:
                y = top + _BLOCK_HEIGHT
        block.states = {
            "coordinate": [x, y],
            "rotation": near.states.get("rotation", 0),
            "state": "enabled",
        }
        self._named[block.name] = block
        self.blocks.insert(self.blocks.index(near), block)

    def insert_before(self, block: Block, new: Block) -> None:
        """`new` takes over the inputs of `block`, and feeds it."""
        self.add(new, block)
        new.inputs, block.inputs = block.inputs, []
        for link in new.inputs:
            link.sink = new
        self._connect(Link(new, "0", block, "0"))

    def merge(self, kept: Block, gone: Block) -> None:
        """Makes one block of two that have a private edge between them."""
        if gone.private_writer() is kept:
            self._links.remove(gone.inputs[0])
            kept.outputs = gone.outputs
            for link in kept.outputs:
                link.source = kept
            kept.origins = list(dict.fromkeys(kept.origins + gone.origins))
        else:
            self._links.remove(gone.outputs[0])
            kept.inputs = gone.inputs
            for link in kept.inputs:
                link.sink = kept
            kept.origins = list(dict.fromkeys(gone.origins + kept.origins))
        if comment := gone.text("comment"):
            kept.parameters["comment"] = f"{kept.text('comment')}\n{comment}".strip()
        self.blocks.remove(gone)

    def _connect(self, link: Link) -> None:
        self._links.append(link)
        link.source.outputs.append(link)
        link.sink.inputs.append(link)


def reach(
    starts: Iterable[Block], step: Callable[[Block], Iterable[Block]]
) -> list[Block]:
    """The blocks that one or more steps lead to, the nearest first."""
    queue, found = list(starts), dict[Block, None]()
    for block in queue:
        for neighbour in step(block):
            if neighbour not in found:
                found[neighbour] = None
                queue.append(neighbour)
    return list(found)


def _place_of(block: Block) -> tuple[float, float]:
    place = block.states.get("coordinate")
    is_pair = isinstance(place, list) and len(place) == 2
    if place and is_pair and all(isinstance(each, (int, float)) for each in place):
        return place[0], place[1]
    return 8, 8


def _entry_of(link: Link) -> Any:
    ends = [link.source.name, link.source_port, link.sink.name, link.sink_port]
    if isinstance(link.entry, dict):
        return {**link.entry, **dict(zip(ENDS, ends))}
    return ends

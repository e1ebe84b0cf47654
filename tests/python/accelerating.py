# SPDX-License-Identifier: GPL-3.0-or-later
"""Sketches stock flowgraphs, and puts them through `gr-gpufft accelerate`."""

import json

import yaml

import companion
from command import CommandTest, gr_gpufft

_SAMPLES = {
    "complex": "({} * {noise}.normal(0, 1, (4000, 2)) @ [1, 1j]).tolist()",
    "float": "({} * {noise}.normal(0, 1, 4000)).tolist()",
    "short": "({} * {noise}.integers(-30000, 30000, 8000)).tolist()",
    "byte": "({} * {noise}.integers(0, 256, 8000)).tolist()",
}


class Sketch:
    """A flowgraph with the variables size, count and gain."""

    def __init__(self, size=16):
        self.blocks = [companion.entry("imports", "import", imports="import numpy")]
        self.connections, self.sinks = [], []
        for name, value in dict(size=size, count=3, gain=2.5).items():
            self.blocks.append(companion.entry(name, "variable", value=value))

    def add(self, key, *writers, **parameters):
        name = f"{key}_{len(self.blocks)}"
        self.blocks.append(companion.entry(name, key, **parameters))
        self.set_state(name, "enabled")
        self.connections += [[w, "0", name, str(port)] for port, w in enumerate(writers)]
        return name

    def set_state(self, name, state):
        (block,) = (block for block in self.blocks if block["name"] == name)
        place = [200 * self.blocks.index(block), 100]
        block["states"] = {"coordinate": place, "rotation": 0, "state": state}

    def name_of(self, key):
        return next(block["name"] for block in self.blocks if block["id"] == key)

    def source(self, kind, vlen=1, amplitude=1):
        vector = _SAMPLES[kind].format(amplitude, noise="numpy.random.default_rng(1)")
        return self.add(
            "blocks_vector_source_x", type=kind, vector=vector, vlen=vlen, repeat=False
        )

    def sink(self, writer, kind, vlen="size"):
        self.sinks.append(self.add("blocks_vector_sink_x", writer, type=kind, vlen=vlen))

    def power(self, writer):
        """Stream to Vector, FFT and Mag²."""
        last = self.add("blocks_stream_to_vector", writer, num_items="size", comment="in")
        last = self.add(
            "fft_vxx", last, fft_size="size", window="window.hann(size)", comment="été"
        )
        return self.add("blocks_complex_to_mag_squared", last, vlen="size")

    def integrate(self, writer, count):
        floats = dict(type="float", vlen="size")
        return self.add("blocks_integrate_xx", writer, decim=count, **floats)

    def document(self):
        return json.loads(json.dumps(companion.document(self.blocks, self.connections)))

    def text(self):
        return yaml.safe_dump(self.document(), sort_keys=False, allow_unicode=True)


def spectrometer():
    sketch = Sketch()
    last = sketch.power(sketch.source("complex"))
    sketch.sink(sketch.integrate(last, "count"), "float")
    return sketch


class AccelerateTest(CommandTest):
    def accelerate(self, old, *flags):
        """Takes a sketch or a file's bytes; gives the new document and the report."""
        content = old if isinstance(old, bytes) else old.text().encode()
        (self.folder / "old.grc").write_bytes(content)
        result = gr_gpufft("accelerate", "old.grc", "-o", "new.grc", *flags)
        self.assertEqual(result.status, 0, result.err)
        return yaml.safe_load((self.folder / "new.grc").read_text()), result.out

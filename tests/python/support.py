# SPDX-License-Identifier: GPL-3.0-or-later
"""What the Python tests share: devices, sample formats, flowgraphs and error bounds."""

import os
import pathlib
import sys
import threading
import unittest

import numpy as np
from gnuradio import blocks, gpufft, gr, gr_unittest

# For child processes whose log is read. Without its own settings, GNU Radio writes none.
# Not "debug", at which 3.10.12 has lines of its own for every flowgraph.
os.environ.update(GR_CONF_LOG_LOG_FILE="stdout", GR_CONF_LOG_LOG_LEVEL="info")

DEVICES = os.environ.get("GPUFFT_TEST_DEVICES", "cpu,emulator,gpu").split(",")
TIMEOUT_SECONDS = 300
PRECISIONS = ("f32", "f64", "f16", "bf16")
FORMATS = ("cf32", "cf64", "cf16", "cbf16", "ci16", "ci8", "cu8",
           "rf32", "rf64", "rf16", "rbf16", "ri16", "ri8")

_NUMBER_TYPES = {
    "f32": np.float32, "f64": np.float64, "f16": np.float16, "bf16": np.uint16,
    "i16": np.int16, "i8": np.int8, "u8": np.uint8,
}
_OFFSET_AND_FULL_SCALE = {"i16": (0, 32768), "i8": (0, 128), "u8": (127.5, 127.5)}


def skip(reason):
    """Skips the calling test, with the line that scripts/test looks for."""
    print(f"SKIPPED: {reason}", flush=True)
    raise unittest.SkipTest(reason)


def require_device(device):
    """Skips the calling test, visibly, if the device is a GPU that is not there."""
    if device.startswith("gpu"):
        if not any(str(name).startswith("gpu") for name in gpufft.devices()):
            skip("there is no GPU")


def on_each_device(cases):
    """Class decorator: makes one TestCase of a plain class for each device under test.

    Its tests find the device's name in self.device.
    """
    def set_up_class(cls):
        require_device(cls.device)

    for device in DEVICES:
        name = f"{cases.__name__}_{device.replace(':', '')}"
        members = {"device": device, "setUpClass": classmethod(set_up_class),
                   "__module__": cases.__module__}
        setattr(sys.modules[cases.__module__], name,
                type(name, (cases, gr_unittest.TestCase), members))
    return cases


def random_cases(device, on_cpu):
    """A seeded generator for each case of a random sweep.

    Any device but the CPU compiles kernels for each case, so the emulator gets just a
    few, and a GPU some more, unless GPUFFT_TEST_SWEEP asks for another number.
    """
    usual = 12 if device.startswith("gpu") else 4
    wanted = int(os.environ.get("GPUFFT_TEST_SWEEP", usual))
    count = max(on_cpu, wanted) if device == "cpu" else wanted
    return [np.random.default_rng(seed) for seed in range(count)]


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def coin(rng):
    return pick(rng, False, True)


def log_uniform(rng, low, high):
    """An integer from low to high, with each octave as likely as the next."""
    return int(np.exp(rng.uniform(np.log(low), np.log(high + 1))))


def main():
    """Runs the calling file's tests, naming each, so that skips are seen."""
    unittest.main(verbosity=2)


def recording(name):
    """The path of a public recording. Skips the calling test where there are none."""
    folder = os.environ.get("GPUFFT_RECORDINGS")
    if not folder:
        skip("GPUFFT_RECORDINGS is not set")
    return pathlib.Path(folder) / name


def encode(values, sample_format):
    """The stored numbers of values in a format such as "cf16", real part first."""
    kind, number = sample_format[0], sample_format[1:]
    values = np.asarray(values)
    parts = np.stack([values.real, values.imag], -1) if kind == "c" else values.real
    if number == "bf16":
        bits = parts.astype(np.float32).view(np.uint32).astype(np.uint64)
        parts = np.where(np.isnan(parts), 0x7FC0,
                         (bits + 0x7FFF + (bits >> 16 & 1)) >> 16)
    elif number in _OFFSET_AND_FULL_SCALE:
        offset, full_scale = _OFFSET_AND_FULL_SCALE[number]
        limits = np.iinfo(_NUMBER_TYPES[number])
        parts = np.rint(parts.astype(np.float64) * full_scale + offset)
        parts = np.nan_to_num(np.clip(parts, limits.min, limits.max))
    with np.errstate(over="ignore"):
        return parts.astype(_NUMBER_TYPES[number]).ravel()


def decode(stored, sample_format):
    """The values, flat and in double precision, of stored numbers or their bytes."""
    kind, number = sample_format[0], sample_format[1:]
    parts = np.ascontiguousarray(stored).ravel().view(_NUMBER_TYPES[number])
    if number == "bf16":
        parts = (parts.astype(np.uint32) << 16).view(np.float32)
    parts = parts.astype(np.float64)
    if number in _OFFSET_AND_FULL_SCALE:
        offset, full_scale = _OFFSET_AND_FULL_SCALE[number]
        parts = (parts - offset) / full_scale
    return parts.view(np.complex128) if kind == "c" else parts


def rounded(values, sample_format):
    """The nearest values that a format holds, in the same shape."""
    return decode(encode(values, sample_format), sample_format).reshape(np.shape(values))


def noise(rng, shape, sample_format="cf32", rms=1.0):
    """Gaussian noise, in double precision, that the format holds exactly."""
    values = rng.standard_normal(shape)
    if sample_format[0] == "c":
        values = (values + 1j * rng.standard_normal(shape)) * np.sqrt(0.5)
    return rounded(values * rms, sample_format)


def byte_source(stored, item_bytes, tags=()):
    """A source of an array's bytes, in items of any size."""
    data = np.ascontiguousarray(stored).tobytes()
    return blocks.vector_source_b(list(data), False, item_bytes, list(tags))


def sink_bytes(sink):
    """What a vector_sink_b has collected, as an array."""
    return np.frombuffer(bytes(sink.data()), np.uint8)


def run_to_end(graph):
    """Runs a flowgraph until it finishes, and fails instead of hanging."""
    graph.start()
    waiter = threading.Thread(target=graph.wait, daemon=True)
    waiter.start()
    waiter.join(TIMEOUT_SECONDS)
    if waiter.is_alive():
        graph.stop()
        raise AssertionError(f"the flowgraph ran for more than {TIMEOUT_SECONDS} s")


def run_raw(block, *inputs, outputs=1, tags=(), max_items=None):
    """Streams one array into each input port; gives a vector_sink_b per output port.

    The tags go on the first input. max_items caps what any call is offered.
    """
    graph = gr.top_block()
    for port, stored in enumerate(inputs):
        item_bytes = block.input_signature().sizeof_stream_item(port)
        source = byte_source(stored, item_bytes, tags if port == 0 else ())
        if max_items:
            source.set_max_noutput_items(max_items)
        graph.connect(source, (block, port))
    sinks = [blocks.vector_sink_b(block.output_signature().sizeof_stream_item(port), 1)
             for port in range(outputs)]
    for port, sink in enumerate(sinks):
        graph.connect((block, port), sink)
    if max_items and hasattr(block, "set_max_noutput_items"):
        block.set_max_noutput_items(max_items)
    run_to_end(graph)
    if hasattr(block, "error") and block.error():
        raise AssertionError(f"the block failed: {block.error()}")
    return sinks


def run(block, *inputs, source="cf32", target="cf32", outputs=1, **options):
    """Streams values through a block whose ports have the formats source and target.

    Gives the output's values, flat, or a list of them for several outputs.
    """
    stored = [encode(values, source) for values in inputs]
    sinks = run_raw(block, *stored, outputs=outputs, **options)
    results = [decode(sink_bytes(sink), target) for sink in sinks]
    return results[0] if outputs == 1 else results


def relative_error(actual, expected):
    """The L2 error over the L2 norm of what was expected; NaN if either holds a NaN."""
    actual, expected = np.ravel(actual), np.ravel(expected)
    if actual.size != expected.size or expected.size == 0:
        raise AssertionError(f"got {actual.size} values, expected {expected.size}")
    peak = np.max(np.abs(expected)) or 1.0
    error = np.linalg.norm((actual - expected) / peak)
    return float(error / (np.linalg.norm(expected / peak) or 1.0))


def error_bound(device, precision, points):
    """The relative L2 error that a transform of random data may have."""
    if precision != "f32":
        return {"f64": 2e-15, "f16": 5e-4, "bf16": 4e-3}[precision]
    if points > 16384:
        return 7e-7
    return 5e-7 if device == "cpu" else 4e-7


def assert_close(actual, expected, bound):
    error = relative_error(actual, expected)
    if not error <= bound:
        raise AssertionError(f"the relative error {error:.3g} is above {bound:.3g}")

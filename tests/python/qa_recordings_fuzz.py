# SPDX-License-Identifier: GPL-3.0-or-later
"""A damaged recording is read or refused with a ValueError, in bounded memory."""

import pathlib
import random
import tracemalloc

from gnuradio.gpufft.quantities import parse_hertz
from gnuradio.gpufft.recording.names import read_name

import support
from recording_files import VALUES, FolderTest, archive, chunk, metadata, read, wav

ROUNDS = 400
SAMPLES = bytes(range(240))
FIELDS = {
    "core:sample_rate": 1e6,
    "core:num_channels": 2,
    "core:trailing_bytes": 4,
    "core:offset": 0,
    "core:datatype": "ci16_be",
    "core:description": "text",
    "core:dataset": "a.sigmf-data",
}
CAPTURE = {"core:sample_start": 3, "core:header_bytes": 4, "core:frequency": 1e9}
ODD_VALUES = (
    None,
    True,
    -1,
    0,
    0.5,
    7,
    2**62,
    10**400,
    float("nan"),
    float("inf"),
    "",
    "x",
    "\0",
    "\ud800",
    "..",
    [],
    [1],
    {},
    {"a": 1},
)


class qa_recordings_fuzz(FolderTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(1)

    def damaged(self, data):
        data = bytearray(data)
        for _ in range(self.random.randint(1, 3)):
            at = self.random.randrange(len(data))
            patch = self.random.choice(
                [b"\xff" * 4, bytes(4), self.random.randbytes(1), b""]
            )
            data[at:at + (len(patch) or 3)] = patch
        return data[: self.random.choice([None, None, self.random.randrange(len(data))])]

    def survive(self, make_file):
        refused = 0
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        for _ in range(ROUNDS):
            path = make_file()
            try:
                values, layout = read(path)
            except ValueError as error:
                self.assertIn(path.name, str(error))
                refused += 1
            else:
                most = max(len(SAMPLES), path.stat().st_size)
                self.assertLessEqual(len(values) * layout.datatype.sample_bytes, most)
        self.assertLess(tracemalloc.get_traced_memory()[1], 8 << 20)
        self.assertTrue(0 < refused < ROUNDS, "both outcomes should be reached")

    def test_wav(self):
        extra = chunk(b"ds64", bytes(28)) + chunk(b"auxi", bytes(40))
        data = wav(SAMPLES[:24], before=extra, after=chunk(b"LIST", b"INFO"))
        self.survive(lambda: self.write("a.wav", self.damaged(data)))

    def test_sigmf_text(self):
        self.write("a.sigmf-data", SAMPLES)
        text = metadata(FIELDS, [CAPTURE]).replace(b" ", b" " * 12)
        self.survive(lambda: self.write("a.sigmf-meta", self.damaged(text)))

    def test_sigmf_values(self):
        def changed(fields):
            return {
                **fields,
                self.random.choice(list(fields)): self.random.choice(ODD_VALUES),
            }

        def make_file():
            fields = self.random.choice([FIELDS, changed(FIELDS)])
            captures = self.random.sample(
                [CAPTURE, changed(CAPTURE), changed(CAPTURE)], 2
            )
            return self.write("a.sigmf-meta", metadata(fields, captures))

        self.write("a.sigmf-data", SAMPLES)
        self.survive(make_file)

    def test_sigmf_archive(self):
        data = archive({"a.sigmf-meta": metadata(FIELDS), "a.sigmf-data": SAMPLES})[:3072]
        self.survive(lambda: self.write("a.sigmf", self.damaged(data)))

    def test_compressed_archives(self):
        files = {"a.sigmf-data": SAMPLES[:24], "a.sigmf-meta": metadata({})}
        for kind in ("gz", "zip"):
            data = archive(files, kind)
            self.survive(lambda: self.write(f"a.sigmf.{kind}", self.damaged(data)))

    def test_file_meta(self):
        path = self.write_file_meta("a.dat", VALUES, tags=[(0, "rx_freq", 1e9)])
        data = path.read_bytes()
        self.survive(lambda: self.write("a.dat", self.damaged(data)))

    def test_deeply_nested_metadata(self):
        with self.assertRaisesRegex(ValueError, "not valid JSON"):
            read(self.write("a.sigmf-meta", b"[" * 100000))

    def test_names_and_numbers(self):
        pieces = [*"0123456789,._- eMkGs\u0663", "Hz", "sps", "999", "e+", "g001_"]
        for _ in range(10 * ROUNDS):
            text = "".join(self.random.choices(pieces, k=self.random.randint(1, 8)))
            for value in read_name(pathlib.Path(text + ".cu8"))[1:]:
                self.assertTrue(value is None or 0 < value < float("inf"), text)
            try:
                self.assertLess(abs(parse_hertz(text)), float("inf"))
            except ValueError as error:
                self.assertIn(repr(text), str(error))


if __name__ == "__main__":
    support.main()

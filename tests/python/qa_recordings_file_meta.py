# SPDX-License-Identifier: GPL-3.0-or-later
"""What GNU Radio's File Meta Sink writes is read without its headers."""

import itertools
from unittest import mock

import numpy as np
import pmt
from numpy.testing import assert_array_equal

import support
from recording_files import VALUES, FolderTest, read

SAMPLES = np.tile(VALUES, 5)
TUNED = [(0, "rx_freq", 433.92e6)]


class qa_file_meta(FolderTest):
    def check(self, path, expected=SAMPLES, center=433.92e6, **options):
        values, layout = read(path, **options)
        assert_array_equal(values, expected)
        self.assertEqual((layout.rate, layout.center), (250e3, center))
        return " ".join(layout.warnings)

    def test_every_form(self):
        for stored, detached, closed, count in itertools.product(
            ("cf32", "ci16", "cf64", "ri8"), (False, True), (False, True), (18, 20)
        ):
            with self.subTest(stored, detached=detached, closed=closed, count=count):
                samples = support.rounded(SAMPLES[:count], stored)
                path = self.write_file_meta(
                    f"{stored}{detached}.cfile", samples, stored, TUNED, detached, closed
                )
                self.assertEqual(self.check(path, samples), "")
                other = path.with_suffix(".cfile.hdr") if detached else None
                self.check(other or self.pipe(path.read_bytes()), samples)

    def test_headers_of_gnu_radio_3_7(self):
        """Their dictionaries are plain lists of pairs."""
        data = self.write_file_meta("a.dat", SAMPLES, tags=TUNED).read_bytes()
        self.check(self.write("b.dat", data.replace(b"\x09\x07\x02", b"\x07\x07\x02")))

    def test_other_tags_and_a_late_whole_number_centre(self):
        tags = [(1, "burst", {"bits": [1, 2]}), (4, "rx_freq", 7100000), (7, "a", "b")]
        for detached in (False, True):
            path = self.write_file_meta("a.dat", SAMPLES, tags=tags, detached=detached)
            self.assertEqual(self.check(path, center=7.1e6), "")

    def test_retuning_is_a_warning(self):
        tags = [*TUNED, (5, "rx_freq", 868e6), (9, "rx_rate", 1e6)]
        for detached in (False, True):
            path = self.write_file_meta("a.dat", SAMPLES, tags=tags, detached=detached)
            self.assertRegex(self.check(path), "2 different freq.*2 different sample")

    def test_vectors_could_be_something_else(self):
        path = self.write_file_meta("a.dat", SAMPLES.view(float), "ri16", TUNED, vlen=2)
        self.assertIn("give --format", self.check(path, SAMPLES.view(float)))
        self.assertEqual(self.check(path, sample_format="ci16"), "")

    def test_headers_of_something_else_are_not_used(self):
        self.write_file_meta("a.dat", VALUES, "ci8", detached=True)
        self.check(self.write_file_meta("a.dat", SAMPLES, tags=TUNED))
        self.write("b.cf32.hdr", b"ENVI\n")
        assert_array_equal(read(self.write("b.cf32", VALUES.astype("c8")))[0], VALUES)

    def test_cut_anywhere_gives_the_samples_before_the_cut(self):
        data = self.write_file_meta("a.dat", SAMPLES[:5], tags=TUNED).read_bytes()
        header = (len(data) - 5 * 8) // 2
        for length in range(header, len(data)):
            whole, part = divmod(length, header + 3 * 8)
            count = 3 * whole + max(0, part - header) // 8
            warnings = self.check(self.write("b.dat", data[:length]), SAMPLES[:count])
            self.assertEqual(bool(warnings), part > 0, length)

    def test_detached_headers_that_do_not_fit(self):
        path = self.write_file_meta("a.dat", SAMPLES, tags=TUNED, detached=True)
        self.write("a.dat", path.read_bytes()[:32])
        self.write("a.dat.hdr", (self.folder / "a.dat.hdr").read_bytes()[:-1])
        self.assertRegex(self.check(path, VALUES), "damaged at byte.*promises 144 bytes")

    def test_parser_never_sees_a_claimed_length(self):
        data = self.write_file_meta("a.dat", SAMPLES, tags=TUNED).read_bytes()
        huge = b"\x08\xff\xff\xff\xff"

        def guarded(text, parse=pmt.deserialize_str):
            self.assertNotIn(huge, text)
            return parse(text)

        for key, count in ((b"rx_freq", 20), (b"rx_time", 18)):
            at = data.rindex(key) + len(key)
            path = self.write("b.dat", data[:at] + huge + data[at + len(huge):])
            with mock.patch.object(pmt, "deserialize_str", guarded):
                self.check(path, SAMPLES[:count])


if __name__ == "__main__":
    support.main()

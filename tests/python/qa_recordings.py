# SPDX-License-Identifier: GPL-3.0-or-later
"""Raw and WAV recordings, their names and typed numbers are read rightly."""

import pathlib
import struct

from gnuradio import gr_unittest
from gnuradio.gpufft.quantities import parse_hertz
from gnuradio.gpufft.recording.names import read_name
from numpy.testing import assert_array_equal

import support
from recording_files import CI8, CI16, VALUES, FolderTest, chunk, read, wav


class qa_typed_numbers(gr_unittest.TestCase):
    def test_spellings_of_one_rate(self):
        for text in (
            "2.4M",
            "2.4e6",
            "2400k",
            "2.4 MHz",
            "2.4m",
            "2,4M",
            "2400000",
            "2,400,000",
            "2.400.000",
            "2 400 000",
            "2\u00a0400 kHz",
            "2_400_000",
            "2.4 MS/s",
            "2.4Msps",
            " +.0024G ",
            "2.4E+06",
            "2,400.0k",
            "2400,000k",
        ):
            self.assertEqual(parse_hertz(text), 2400000, text)

    def test_prefix_is_exact(self):
        self.assertEqual(parse_hertz("1.001M"), 1001000)

    def test_comma_with_two_meanings_names_both(self):
        with self.assertRaisesRegex(ValueError, r"2\.048M or 2048M"):
            parse_hertz("2,048M")

    def test_not_numbers(self):
        for text in (
            "",
            "M",
            "fast",
            "nan",
            "inf",
            "1e999",
            "2.4X",
            "1,2,3",
            "1..2",
            "2M4",
        ):
            with self.assertRaisesRegex(ValueError, "is not a number", msg=text):
                parse_hertz(text)


class qa_raw(FolderTest):
    def test_extensions(self):
        for extension, stored in {
            "cu8": "cu8",
            "CS8": "ci8",
            "cs16": "ci16",
            "Sc16": "ci16",
            "cf32": "cf32",
            "cfile": "cf32",
            "FC32": "cf32",
            "complex": "cf32",
            "cf64": "cf64",
            "f32": "rf32",
            "complex16s": "ci8",
            "C16": "ci16",
            "ri16": "ri16",
        }.items():
            path = self.write(f"a.b.{extension}", support.encode(VALUES, stored))
            assert_array_equal(read(path)[0], support.rounded(VALUES, stored), extension)

    def test_names(self):
        for name, rate, center in (
            ("gqrx_20240131_120000_145500000_1800000_fc.raw", 1.8e6, 145.5e6),
            ("g001_433.92M_250k.cu8", 250e3, 433.92e6),
            ("door-bell-868.3M-1024k.cu8", 1024e3, 868.3e6),
            ("SDRSharp_20150804_204253Z_101100kHz_IQ.wav", None, 101.1e6),
            ("baseband_433920000Hz_12-00-00_01-01-2024.wav", None, 433.92e6),
            ("sensor 868,3MHz 2Msps.cs8", 2e6, 868.3e6),
            ("scan_88MHz_108MHz.cu8", None, None),
            ("take_2.4M.cu8", None, None),
            ("band_2p4GHz.cs16", None, None),
        ):
            self.assertEqual(read_name(pathlib.Path(name))[1:], (rate, center), name)

    def test_gqrx_is_cf32(self):
        name = "gqrx_20240131_120000_145500000_1800000_fc.raw"
        assert_array_equal(read(self.write(name, VALUES.astype("c8")))[0], VALUES)

    def test_format_overrides_extension(self):
        assert_array_equal(read(self.write("a.cf32", CI8), "cs8")[0], VALUES)

    def test_cut_off_sample_is_a_warning(self):
        values, layout = read(self.write("a.cs16", CI16[:-1]))
        assert_array_equal(values, VALUES[:-1])
        self.assertIn("cut off after 3 of its 4 bytes", layout.warnings[0])

    def test_refusals(self):
        for name, cause in (("a.bin", "give --format"), ("a.cu8.gz", "compressed")):
            with self.assertRaisesRegex(ValueError, cause):
                read(self.write(name, CI8))


class qa_wav(FolderTest):
    def check(self, data, expected=VALUES, **options):
        values, layout = read(self.write("a.WAV", data), **options)
        assert_array_equal(values, expected)
        self.assertEqual(layout.rate, 250000)
        return layout

    def test_encodings(self):
        self.check(wav(CI16))
        self.check(
            wav(support.encode(VALUES, "cu8"), bits=8), support.rounded(VALUES, "cu8")
        )
        self.check(wav(VALUES.astype("c8"), bits=32, code=3))
        self.check(
            wav(b"".join(b"\0" + CI16[i:i + 2] for i in range(0, 16, 2)), bits=24)
        )
        extension = struct.pack("<HHIH14x", 22, 64, 3, 3)
        self.check(wav(VALUES, bits=64, code=0xFFFE, extension=extension))

    def test_channels(self):
        self.check(wav(CI16, channels=1), VALUES.view(float))
        self.check(wav(CI16, channels=4), VALUES[1::2], channel=1)
        self.check(wav(CI16), VALUES.imag, sample_format="ri16", channel=1)

    def test_other_chunks_are_not_samples(self):
        data = wav(
            CI16,
            before=chunk(b"JUNK", b"odd") + b"bext\1\0\0\0x",
            after=chunk(b"LIST", b"INFOmore"),
        )
        self.assertEqual(self.check(data).warnings, [])

    def test_rf64(self):
        sizes = chunk(b"ds64", struct.pack("<QQQI", 0, len(CI16), len(VALUES), 0))
        self.check(
            wav(
                CI16,
                magic=b"RF64",
                before=sizes,
                length=2**32 - 1,
                after=chunk(b"LIST", b"INFO"),
            )
        )

    def test_wrong_length_reads_to_the_end(self):
        for length in (0, 4, 1000, 2**31 - 1, 2**32 - 1):
            self.assertIn("to the end", self.check(wav(CI16, length=length)).warnings[0])

    def test_centre_frequency(self):
        xml = '<?xml version="1.0"?><SDR-XML-Root><Definition RadioCenterFreq="7100000"/>'
        for auxi in (
            struct.pack("<32xI32x", 7100000),
            xml.encode("utf-16"),
            xml.encode(),
        ):
            self.assertEqual(
                self.check(wav(CI16, before=chunk(b"auxi", auxi))).center, 7.1e6
            )

    def test_refusals(self):
        for data, cause in (
            (wav(CI16, code=85), "not plain PCM"),
            (wav(CI16, channels=0), "0 channels"),
            (wav(CI16)[:30], "ends before its data"),
            (wav(CI16, before=chunk(b"auxi", b"", 2**31)), "longer than 64 MiB"),
            (wav(CI16, before=1000 * chunk(b"JUNK", b"")), "more than 1000 chunks"),
        ):
            with self.assertRaisesRegex(ValueError, cause):
                read(self.write("a.wav", data))


if __name__ == "__main__":
    support.main()

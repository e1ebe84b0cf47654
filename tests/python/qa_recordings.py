# SPDX-License-Identifier: GPL-3.0-or-later
"""Raw and WAV recordings, their names and typed numbers are read rightly."""

import struct
import zlib

from gnuradio import gr_unittest
from gnuradio.gpufft.quantities import parse_hertz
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

    def test_satdump_is_complex(self):
        for extension, stored in (("f32", "cf32"), ("s16", "ci16"), ("s8", "ci8")):
            name = f"2023-04-05_06-07-08-123_6000000SPS_1701300000Hz.{extension}"
            values, layout = read(self.write(name, support.encode(VALUES, stored)))
            assert_array_equal(values, VALUES)
            self.assertEqual((layout.rate, layout.center), (6e6, 1701.3e6))
            self.assertEqual(layout.warnings, [])

    def test_f32_with_a_centre_could_be_complex(self):
        path = self.write("pass_137.1MHz.f32", VALUES.astype("c8"))
        values, layout = read(path)
        assert_array_equal(values, VALUES.view(float))
        self.assertIn("--format rf32 or cf32", layout.warnings[0])
        self.assertEqual(read(path, "cf32")[1].warnings, [])

    def test_bladerf_has_its_own_full_scale(self):
        stored = (VALUES.view(float) * 2048).astype("<i2")
        assert_array_equal(read(self.write("a.sc16q11", stored))[0], VALUES)
        assert_array_equal(read(self.write("a.bin", stored), "SC16Q11")[0], VALUES)
        assert_array_equal(read(self.write("a.sc8q7", CI8))[0], VALUES)
        for name in ("cf32q3", "cu8q3", "ci16q16"):
            with self.assertRaisesRegex(ValueError, "needs signed integers"):
                read(self.folder / "a.bin", name)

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
        for name, cause in (
            ("a.bin", "give --format"),
            ("a.cu8.gz", "compressed"),
            ("a.s16", "--format ri16 or ci16"),
        ):
            with self.assertRaisesRegex(ValueError, cause):
                read(self.write(name, CI8))


class qa_sdriq(FolderTest):
    def sdriq(self, bits, dtype):
        header = struct.pack("<IQQII", 48000, 10_489_750_000, 1_700_000_000_000, bits, 0)
        samples = (VALUES.view(float) * 2 ** (bits - 1)).astype(dtype)
        return header + struct.pack("<I", zlib.crc32(header)) + samples.tobytes()

    def test_both_widths_in_a_file_or_a_pipe(self):
        for data in (self.sdriq(16, "<i2"), self.sdriq(24, "<i4")):
            for path in (self.write("a.sdriq", data), self.pipe(data)):
                values, layout = read(path)
                assert_array_equal(values, VALUES)
                self.assertEqual((layout.rate, layout.center), (48000, 10_489_750_000))

    def test_damaged_header_is_refused(self):
        with self.assertRaisesRegex(ValueError, "checksum is wrong; give --format"):
            read(self.write("a.sdriq", b"\1" + self.sdriq(16, "<i2")[1:]))


class qa_wav(FolderTest):
    def kiwi(self, pieces):
        time = chunk(b"kiwi", bytes(10))
        later = b"".join(time + chunk(b"data", piece) for piece in pieces[1:])
        return wav(pieces[0], before=time, after=later)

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

    def test_every_data_chunk_counts(self):
        data = self.kiwi(1500 * [CI16[:4], b"", CI16[4:]])
        for path in (self.write("a.wav", data), self.pipe(data)):
            values, layout = read(path)
            assert_array_equal(values, 1500 * list(VALUES))
            self.assertEqual(layout.warnings, [])

    def test_cut_anywhere_gives_the_samples_before_the_cut(self):
        data = self.kiwi(3 * [CI16])
        first = data.index(b"data") + 8
        period = len(CI16) + 26
        for length in range(len(CI16), len(data) - first):
            whole, part = divmod(length, period)
            count = 4 * whole + min(part // 4, 4)
            cut = data[:first + length]
            for path in (self.write("a.wav", cut), self.pipe(cut)):
                values, layout = read(path)
                assert_array_equal(values, (3 * list(VALUES))[:count], length)
                self.assertEqual(bool(layout.warnings), part < len(CI16), length)

    def test_what_is_no_chunk_is_left_out_with_a_warning(self):
        for tail in (bytes(16), wav(CI16)):
            layout = self.check(self.kiwi([CI16[:8], CI16[8:]]) + tail)
            self.assertIn("is left out", layout.warnings[0])

    def test_short_length_in_a_pipe_reads_to_the_end(self):
        values, layout = read(self.pipe(wav(CI16, length=4)))
        assert_array_equal(values, VALUES)
        self.assertIn("to the end", layout.warnings[0])

    def test_name_unwraps_a_32_bit_centre(self):
        for named, true, expected, doubts in (
            ("10489750000Hz", 10_489_750_000, 10_489_750_000, 0),
            ("5760100kHz", 5_760_100_432, 5_760_100_432, 0),
            ("5760100kHz", 144_100_000, 144_100_000, 1),
            ("7100kHz", 14_100_000, 14_100_000, 0),
        ):
            auxi = chunk(b"auxi", struct.pack("<32xI32x", true % 2**32))
            layout = read(self.write(f"a_{named}.wav", wav(CI16, before=auxi)))[1]
            self.assertEqual((layout.center, len(layout.doubts)), (expected, doubts))
            self.assertEqual(layout.warnings, [])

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
            (b"", "holds no samples"),
            (wav(CI16)[:10], "WAV header is missing or cut off"),
            (wav(CI16)[:30], "ends before its data"),
            (wav(CI16, before=chunk(b"auxi", b"", 2**31)), "longer than 64 MiB"),
            (wav(CI16, before=1000 * chunk(b"JUNK", b"")), "more than 1000 chunks"),
        ):
            with self.assertRaisesRegex(ValueError, cause):
                read(self.write("a.wav", data))


if __name__ == "__main__":
    support.main()

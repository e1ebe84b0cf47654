# SPDX-License-Identifier: GPL-3.0-or-later
"""A file's name gives its rate and centre, or says why it cannot."""

import pathlib
import random

from gnuradio import gr_unittest
from gnuradio.gpufft.recording.names import read_name

import support


def understood(name):
    doubts = {}
    facts = read_name(pathlib.Path(name), doubts)
    return facts.rate, facts.center, " ".join(doubts.values())


def as_urh(value):
    """Three decimals at most, with an underscore for the point."""
    scale, prefix = next(p for p in ((1e9, "G"), (1e6, "M"), (1e3, "K")) if value >= p[0])
    return f"{value / scale:.3f}".rstrip("0").rstrip(".").replace(".", "_") + prefix


class qa_names(gr_unittest.TestCase):
    def test_plain_names(self):
        for name, rate, center in (
            ("gqrx_20240131_120000_145500000_1800000_fc.raw", 1.8e6, 145.5e6),
            ("g001_433.92M_250k.cu8", 250e3, 433.92e6),
            ("g001_27.145M.cu8", None, 27.145e6),
            ("g002_1024k.cu8", 1024e3, None),
            ("door_868.3M.cu8", None, 868.3e6),
            ("door_250k_40.68M.cs16", 250e3, 40.68e6),
            ("door_433.92MHz_250k.cu8", 250e3, 433.92e6),
            ("door-bell-868.3M-1024k.cu8", 1024e3, 868.3e6),
            ("SDRSharp_20150804_204253Z_101100kHz_IQ.wav", None, 101.1e6),
            ("baseband_433920000Hz_12-00-00_01-01-2024.wav", None, 433.92e6),
            ("sensor 868,3MHz 2Msps.cs8", 2e6, 868.3e6),
            ("433_92MHz-2_4MSps.complex", 2.4e6, 433.92e6),
            ("key_433_92MHz-2_4MSps.complex", 2.4e6, 433.92e6),
            ("RTL-SDR-433_920MHz-1MSps-1MHz.complex", 1e6, 433.92e6),
            ("AirSpy R2-433_92MHz-2_5MSps-10MHz.complex", 2.5e6, 433.92e6),
            ("HackRF-433.92MHz-2.4MSps-2MHz.complex16s", 2.4e6, 433.92e6),
            ("capture.433.92MHz.2Msps.cu8", 2e6, 433.92e6),
            ("a_433MHz_433000kHz.cu8", None, 433e6),
            ("name-f4.339200e+08_2Msps.cfile", 2e6, 433.92e6),
            ("g001_433.92M_250k_0.25Msps.cu8", 250e3, 433.92e6),
            ("20240131T120000Z_77500_iq (1).wav", None, 77.5e3),
            ("my.kiwi.org_2024-01-31T12_00_00Z_7100.50_iq.wav", None, 7100.5e3),
            ("my.kiwi.org_2024-01-31T12_00_00Z_7100.50_lsb.wav", None, None),
            ("2024-01-31_1090MHz-2MSps.cs8", 2e6, 1090e6),
            ("2024-01-31_12-30-15_433MHz.cs8", None, 433e6),
            ("20240131_433MHz-2MSps.cs8", 2e6, 433e6),
            ("20240131T120000Z_77500_iq.wav", None, 77.5e3),
            ("20240131T120000Z_77500_my_site_2_iq.wav", None, 77.5e3),
            ("20240131T120000Z_3700000_lsb.wav", None, None),
            ("tone_2.4e+06sps.cf32", 2.4e6, None),
            ("40m_band.wav", None, None),
            ("band_2p4GHz.cs16", None, None),
        ):
            self.assertEqual(understood(name), (rate, center, ""), name)

    def test_names_with_two_meanings_say_so(self):
        for name, rate, center, words in (
            ("scan_88MHz_108MHz.cu8", None, None, "88MHz or 108MHz.*--center"),
            ("a_433.92M_2.4M.cu8", None, None, "433.92M or 2.4M.*--center"),
            ("a_1,024Msps.cu8", None, None, "1.024Msps or 1024Msps.*--rate"),
            ("take_2.4M.cu8", None, None, "centre or the rate, and is not used"),
            ("take_250k.cu8", 250e3, None, "or the rate, and is taken as the rate"),
            ("key_433_92MHz.cu8", None, 92e6, "92MHz or 433.92MHz.*--center"),
            ("pmr_446_00625MHz.cu8", None, 625e6, "00625MHz or 446.00625MHz"),
            ("key_0_25MSps.cu8", 25e6, None, "25Msps or 0.25Msps.*--rate"),
            ("a_433.92M_25k_2Msps.cu8", 25e3, 433.92e6, "25k or 2Msps.*--rate"),
            ("a_868MHz_2.4M_250k.cu8", 250e3, 2.4e6, "2.4M or 868MHz.*--center"),
            ("20240131T12-30_433MHz-2MSps.cs8", 2e6, 433e6, "433MHz or 30.433MHz"),
            ("take_2_433MHz-2MSps.cs8", 2e6, 433e6, "433MHz or 2.433MHz"),
        ):
            self.assertEqual(understood(name)[:2], (rate, center), name)
            self.assertRegex(understood(name)[2], words)

    def test_any_tuning_comes_back(self):
        chance = random.Random(1)
        for _ in range(500):
            center, rate = (
                chance.randrange(1000, 10000) * 10 ** chance.randint(1, most)
                for most in (6, 4)
            )
            urh = f"HackRF-20240131_120000-{as_urh(center)}Hz-{as_urh(rate)}Sps"
            for name in (
                f"{urh}.complex16s",
                f"{urh}-1_75MHz.complex16s",
                f"name-f{center:e}-s{rate:e}-t20240131120000+0100.cfile",
                f"2024-01-31_12-00-00_{rate}SPS_{center}Hz.s16",
                f"g007_{center / 1e6:g}M_{rate / 1e3:g}k.cu8",
            ):
                self.assertEqual(understood(name), (rate, center, ""), name)


if __name__ == "__main__":
    support.main()

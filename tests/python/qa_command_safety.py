# SPDX-License-Identifier: GPL-3.0-or-later
"""The command destroys no recording, and spoils no terminal."""

import json
import os
import shutil
import signal
import subprocess
import sys
import unittest
from unittest import mock

import support
from command import CommandTest, gr_gpufft, needs_matplotlib, noise
from recording_files import archive, metadata, wav

SAMPLES = support.encode(noise(2048), "ci16").tobytes()
SPECTRUM = "spectrum a.cs16 --device=cpu --rate=1M --no-picture"
SUBCOMMANDS = (
    "--help",
    "info",
    "scene a",
    SPECTRUM,
    "selftest --device=cpu",
    "bench --device=cpu --quick",
)
needs_launcher = unittest.skipUnless(
    shutil.which("gr-gpufft"), "gr-gpufft is not on the path"
)


def shell(line, **options):
    return subprocess.run(
        f"exec gr-gpufft {line}", shell=True, stderr=subprocess.PIPE, text=True,
        timeout=60, **options,
    )


class SafetyTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.cs16", SAMPLES)


class qa_outputs(SafetyTest):
    def contents(self):
        return {path: path.read_bytes() for path in self.folder.iterdir()}

    def refused(self, line, cause="overwritten"):
        before = self.contents()
        result = gr_gpufft(*line.split())
        self.assertEqual(result.status, 1, line)
        self.assertRegex(result.err, rf"\Agr-gpufft: error: .*{cause}.*\n\Z")
        self.assertEqual(self.contents(), before, line)

    def test_no_part_of_any_recording_by_any_name(self):
        self.write_sigmf(SAMPLES, {}, name="r")
        self.write_file_meta("m.dat", noise(1024), detached=True)
        self.write("b.cf32", b"")
        self.write("b.bin", SAMPLES)
        self.write("quiet.bin", bytes([128, 129, 126, 128]) * 100)
        self.write("b.wav", wav(SAMPLES))
        self.write("b.sigmf.gz", archive({"b.sigmf-meta": metadata({})}, "gz"))
        for part in list(self.contents()):
            names = [part.name, f"soft-{part.name}.png", f"hard-{part.name}.png"]
            os.symlink(part, names[1])
            os.link(part, names[2])
            for name in names if part.stat().st_size else names[:2]:
                for recording in ("r", "m.dat", "a.cs16"):
                    self.refused(f"spectrum {recording} --device=cpu --csv {name}")

    @needs_matplotlib
    def test_nor_by_a_picture(self):
        os.link("a.cs16", "a-spectrum.png")
        self.refused("spectrum a.cs16 --device=cpu")
        self.refused("spectrum a.cs16 --device=cpu -o a.cs16")
        self.refused("spectrum a.cs16 --device=cpu -o new.png --csv ./new.png")

    def test_samples_that_look_like_text(self):
        self.write("text.bin", b"abcd" * 1024)
        os.link("text.bin", "out.csv")
        self.refused("spectrum text.bin --format=ci8 --csv out.csv")

    def test_nor_by_the_benchmark(self):
        for flag in ("--save", "--plot"):
            self.refused(f"bench --device=cpu --quick {flag} a.cs16")

    def test_no_new_half_of_a_pair(self):
        self.write("r.sigmf-data", SAMPLES)
        self.refused("spectrum r.sigmf-data --format=ci16 --csv r.sigmf-meta")

    @needs_launcher
    def test_standard_streams(self):
        self.write("text.bin", b"abcd" * 1024)
        for line in (
            "spectrum - --format=ci8 --csv text.bin < text.bin",
            "spectrum text.bin --format=ci8 --csv - >> text.bin",
        ):
            self.assertRegex(shell(line).stderr, "error: .*(overwritten|being read)")
            self.assertEqual((self.folder / "text.bin").read_bytes(), b"abcd" * 1024)

    @needs_matplotlib
    def test_a_picture_is_not_given_another_kind_of_name(self):
        for name in ("w.npy", "w.CSV", "w.json", "w.gif", "w.cf32"):
            self.refused(f"spectrum a.cs16 -o {name}", "writes a picture")

    def test_nor_is_a_csv(self):
        for name in ("w.npy", "w.PNG", "w.json", "w.xlsx", "w.csv.gz", "a.cs16.hdr"):
            self.refused(f"spectrum a.cs16 --csv {name}", "writes text")
        for name in ("w", "w.CSV", "w.txt", "w.dat", "433.92M"):
            self.csv = self.folder / name
            self.spectrum("a.cs16", "--size=16", "--no-picture")
            self.assertEqual(len(self.csv.read_text().splitlines()), 17)

    @needs_matplotlib
    def test_earlier_results_are_replaced(self):
        self.csv.write_bytes("Fréquence;Niveau\r\n1;2\r\n3;4\r\n".encode("cp1252"))
        for name in ("plot", "433.92M", "a.svg", "a.pdf", "a.eps", "a.jpg", "a.tif"):
            for _ in range(2):
                self.spectrum("a.cs16", "--size=16", "-o", name)
        self.assertEqual((self.folder / "433.92M").read_bytes()[1:4], b"PNG")
        self.assertEqual(len(self.csv.read_text().splitlines()), 17)
        self.spectrum("a.cs16", "--no-picture", "--csv", os.devnull)

    @needs_matplotlib
    def test_results_named_after_a_gqrx_recording_are_replaced(self):
        name = "gqrx_20240131_120000_145500000_1800000_fc"
        self.write(f"{name}.raw", support.encode(noise(2048), "cf32"))
        self.csv = self.folder / f"{name}.csv"
        for size in (32, 16):
            self.spectrum(f"{name}.raw", f"--size={size}")
        self.assertEqual(len(self.csv.read_text().splitlines()), 17)
        self.refused(f"spectrum a.cs16 --csv {name}.raw")

    def test_scene_replaces_only_itself(self):
        self.write_sigmf(b"mine", {})
        self.refused("scene a", "another recording")
        self.assertEqual(gr_gpufft("scene", "s").status, 0)
        data = self.folder / "s.sigmf-data"
        whole = data.read_bytes()
        data.write_bytes(whole[:1001])
        self.assertEqual(gr_gpufft("scene", "s").status, 0)
        self.assertEqual(data.read_bytes(), whole)
        data.unlink()
        data.symlink_to("a.cs16")
        self.refused("scene s", "another recording")


class qa_terminal(SafetyTest):
    def test_control_characters_are_not_printed(self):
        name = "é\x1b[2J\x07\x9b\n\u202e"
        self.write(f"{name}.cs16", SAMPLES)
        self.write_sigmf(SAMPLES, {"core:datatype": name})
        with mock.patch.dict(os.environ, GPUFFT_NOTE=name):
            for arguments in (
                ("spectrum", f"{name}.cs16", "--device=cpu", "--csv", f"{name}.csv"),
                ("spectrum", f"{name}.absent"),
                ("spectrum", "a.sigmf-meta"),
                ("scene", name),
                ("info",),
            ):
                result = gr_gpufft(*arguments)
                self.assertIn("é", result.out + result.err)
                self.assertNotRegex(result.out + result.err, "[\x1b\x07\x9b\u202e]")

    @needs_matplotlib
    def test_the_printed_picture_can_be_opened(self):
        path = self.write("a\x1b\u00a0b.cs16", SAMPLES)
        self.assertTrue(os.path.isfile(self.spectrum(path).out.splitlines()[-1]))

    @needs_launcher
    def test_closed_standard_output(self):
        for line in SUBCOMMANDS:
            result = shell(f"{line} >&-")
            self.assertEqual(result.returncode, 1, line)
            self.assertNotIn("Traceback", result.stderr)
            self.assertRegex(result.stderr, r"error: standard output is closed\n\Z")

    @needs_launcher
    def test_standard_output_without_a_reader_or_room(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        buffered = {**os.environ, "PYTHONUNBUFFERED": ""}
        for line in ("--help", SPECTRUM):
            result = shell(line, stdout=writer, env=buffered)
            self.assertEqual((result.returncode, result.stderr), (141, ""))
            result = shell(f"{line} >/dev/full", env=buffered)
            self.assertRegex(result.stderr, r"\Agr-gpufft: error: .*No space.*\n\Z")

    @needs_launcher
    def test_closed_standard_input_and_error(self):
        self.assertIn("holds no samples", shell("spectrum - --format=cu8 <&-").stderr)
        result = shell(f"{SPECTRUM} --csv - 2>&-", stdout=subprocess.PIPE)
        self.assertEqual((result.returncode, len(result.stdout.splitlines())), (0, 1025))

    def interrupted(self, command, event, name, count=1):
        """Runs the command, with Ctrl-C at that audit event for that module or file."""
        hook = f"""if True:
            import os, signal, sys
            from pathlib import Path
            seen = []
            def interrupt(event, arguments):
                if event == {event!r} and Path(str(arguments[0])).name == {name!r}:
                    seen.append(event)
                    if len(seen) == {count}:
                        os.killpg(0, signal.SIGINT)
            sys.addaudithook(interrupt)"""
        self.write("sitecustomize.py", hook.encode())
        paths = f"{self.folder}:{os.environ.get('PYTHONPATH', '')}"
        result = subprocess.run(
            command, capture_output=True, text=True, timeout=300,
            env={**os.environ, "PYTHONPATH": paths}, start_new_session=True,
        )
        return result.returncode, result.stderr

    @needs_launcher
    def test_ctrl_c_during_imports(self):
        for command, module in (
            (["gr-gpufft"], "gnuradio"),
            (["gr-gpufft"], "numpy"),
            (["gr-gpufft"], "gnuradio.gpufft.outputs"),
            ([sys.executable, "-m", "gnuradio.gpufft"], "gnuradio.gpufft.terminal"),
        ):
            result = self.interrupted([*command, "info"], "import", module)
            self.assertEqual(result, (-signal.SIGINT, ""), module)

    @needs_launcher
    def test_ctrl_c_in_the_benchmark_keeps_the_rows_so_far(self):
        # It saves once at the start, and then after each row.
        command = "gr-gpufft bench --device=cpu --quick --save=s.json".split()
        self.assertEqual(self.interrupted(command, "open", "s.json", 4), (130, ""))
        self.assertEqual(len(json.loads((self.folder / "s.json").read_text())["rows"]), 2)

    def test_ctrl_c_that_an_import_turns_into_another_error(self):
        error = ImportError("initialization failed")
        error.__cause__ = KeyboardInterrupt()
        with mock.patch("gnuradio.gpufft.commands.info.report", side_effect=error):
            result = gr_gpufft("info")
        self.assertEqual((result.status, result.err), (130, ""))


if __name__ == "__main__":
    support.main()

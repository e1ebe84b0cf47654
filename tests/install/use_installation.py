# SPDX-License-Identifier: GPL-3.0-or-later
"""Uses the installation in the prefix that is given, for scripts/check-install."""

import inspect
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from gnuradio import blocks, gpufft, gr
from gnuradio.grc.core.platform import Platform

PREFIX = Path(sys.argv.pop(1))


class Installation(unittest.TestCase):
    def test_the_package_comes_from_the_prefix(self):
        self.assertIn(PREFIX, Path(gpufft.__file__).parents)
        self.assertTrue(Path(gpufft.__file__).with_name("py.typed").exists())

    def test_a_flowgraph_runs(self):
        graph, sink = gr.top_block(), blocks.vector_sink_c(4)
        source = blocks.vector_source_c([0, 1, 0, 0], vlen=4)
        graph.connect(source, gpufft.fft(4), sink)
        graph.run()
        np.testing.assert_allclose(sink.data(), [1, -1j, -1, 1j], atol=1e-6)

    def test_the_back_ends_are_found(self):
        self.assertFalse(any("emulator" in name for name in gpufft.devices()))
        try:
            gpufft.fft(4, device="gpu")
        except RuntimeError as error:
            for module in PREFIX.glob("lib*/gnuradio-gpufft/*.so"):
                self.assertNotIn(f"the {module.stem} back end", str(error))

    def test_companion_lists_the_blocks(self):
        settings = dict(version=gr.version(), prefs=gr.prefs())
        if "install_prefix" in inspect.signature(Platform.Config).parameters:
            settings["install_prefix"] = gr.prefix()
        platform = Platform(**settings)
        platform.build_library()
        for name in ("fft", "rfft", "irfft", "bluestein", "spectrum"):
            self.assertEqual(platform.blocks[f"gpufft_{name}"].category[0], "GPU FFT")

    def test_the_command_draws_a_spectrum(self):
        with tempfile.TemporaryDirectory() as folder:
            for words in ("scene scene", "spectrum scene -o scene.png"):
                subprocess.run([PREFIX / "bin" / "gr-gpufft", *words.split()],
                               cwd=folder, env={"HOME": folder}, check=True,
                               stdout=subprocess.DEVNULL)
            self.assertEqual(Path(folder, "scene.png").read_bytes()[1:4], b"PNG")

    def test_the_manifest_has_the_version(self):
        manifest, = PREFIX.glob("share/gnuradio/manifests/gpufft/MANIFEST-*.yml")
        version = manifest.stem.split("-")[1]
        self.assertIn(f"\nversion: {version}\n", manifest.read_text())


if __name__ == "__main__":
    unittest.main()

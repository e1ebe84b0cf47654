# SPDX-License-Identifier: GPL-3.0-or-later
"""gr-gpufft bench --only seeing: its rows, checks and sums; never its times."""

import importlib.util
import json
import os
import sys
from unittest import mock

import numpy as np
import support
from gnuradio import blocks, gpufft, gr, gr_unittest
from gnuradio.gpufft.commands.bench import jobs, table, targets
from gnuradio.gpufft.commands.bench.trials import burst_scene, display, timing
from qa_bench import bench, target_named


@support.on_each_device
class Running:
    @mock.patch.dict(os.environ, QT_QPA_PLATFORM="offscreen")
    def test_every_row(self):
        if not all(map(importlib.util.find_spec, ("PyQt5", "pyqtgraph"))):
            support.skip("there is no PyQt5 or no pyqtgraph")
        done = bench("--device", self.device, "--quick", "--json", "--only", "seeing")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        results = json.loads(done.stdout)
        persistence, shown, bursts = (
            row for row in results["rows"] if row["work"] != "upload")
        for row in (persistence, shown, bursts):
            self.assertGreater(row["rate"], 0)
            self.assertGreater(row["frames"], 0)
            self.assertLessEqual(row["error"], row["bound"])
        self.assertGreater(shown["painted"], 0)
        self.assertEqual(len(results["summary"]), 1 if self.device == "cpu" else 4)


class Trials(gr_unittest.TestCase):
    def test_one_wrong_column_of_either_trace_is_wrong(self):
        ring = np.random.default_rng(1).standard_normal(2048).view(complex)
        seen, graph = gpufft.display(1e6, size=16, device="cpu"), gr.top_block()
        source = blocks.vector_source_c(ring, repeat=True)
        graph.connect(source, blocks.head(gr.sizeof_gr_complex, 100_000), seen)
        graph.run()
        view = seen._steering.settings.view()
        self.assertIsNone(table.fault_of(display._check(seen.trace(), ring, view)))
        for key, decibels in (("max_db", 0.002), ("mean_db", 0.3), ("mean_db", np.nan)):
            trace = seen.trace()
            trace[key][7] += decibels
            self.assertIn("WRONG", table.fault_of(display._check(trace, ring, view)))

    def test_a_burst_that_is_missing_doubled_late_or_made_up_is_wrong(self):
        scene = burst_scene.BurstScene(64, 512)
        start, count, middle, width, _ = scene._table.T
        right = np.column_stack([start, count, middle - width, middle + width, count])
        self.assertLess(scene.errors(right, 1).max(), 1e-9)
        for wrong in (right[1:], right[[0, *range(8)]], right + (129, 0, 0, 0, 0),
                      np.vstack([right, (5, 5, 0.48, 0.49, 0)])):
            self.assertGreater(scene.errors(wrong, 1).max(), burst_scene.FRAMES_BOUND)
        self.assertGreater(scene.errors(right, 2).max(), burst_scene.FRAMES_BOUND)

    def test_a_row_of_bursts_shows_its_rate(self):
        row = dict(work="bursts", size="64", rate=9.5, rate_spread=0, plan="any")
        self.assertIn("9.5 ~0.0% Gsample/s", table._describe(row))

    @mock.patch.dict(os.environ)
    @mock.patch.dict(sys.modules, PyQt5=None)
    def test_without_qt_the_row_says_so(self):
        row = display.measure({}, timing.Conditions("cpu", True))
        row.update(section="seeing", work="display")
        self.assertRegex(table._describe(row), "not measured: .*PyQt5")
        self.assertEqual([each["met"] for each in targets.summarize([row], True)], [True])


class Planning(gr_unittest.TestCase):
    def test_flags_without_effect_are_named(self):
        choices = jobs.Choices(True, False, ["96"], "auto", 1, [1 << 20])
        warnings = jobs.unheeded(jobs.plan(["seeing"], choices), choices)
        self.assertRegex("\n".join(warnings), "--sizes .* seeing\n--batch-mib .* seeing")

    def test_targets(self):
        rows = [dict(section="seeing", work="persistence", rate=4, link_bound=10),
                dict(section="seeing", work="display", rate=3, painted=29),
                dict(section="seeing", work="upload", link=40),
                dict(section="seeing", work="bursts", size="1024", rate=9)]
        for words, figure, met in (
            ("persistence", 0.4, False), ("taken", 3, True), ("painted", 29, False),
            ("bursts", 0.9, True),
        ):
            found = target_named(words, rows)
            self.assertEqual((found["measured"], found["met"]), (figure, met))


if __name__ == "__main__":
    support.main()

# SPDX-License-Identifier: GPL-3.0-or-later
"""What `gr-gpufft accelerate` reads, keeps, leaves alone and refuses."""

import os
from xml.sax.saxutils import escape

import companion
import support
from accelerating import AccelerateTest, Sketch, spectrometer
from command import gr_gpufft


def as_xml(document):
    """The flowgraph as GNU Radio 3.7 saves it."""

    def tags(**texts):
        return "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in texts.items())

    lines = ["<?xml version='1.0' encoding='utf-8'?>", "<?grc format='1'?><flow_graph>"]
    options = {**document["options"], "name": "graph", "id": "options"}
    for block in [options, *document["blocks"]]:
        place = str(tuple(block["states"]["coordinate"]))
        fields = {**block["parameters"], "id": block["name"], "_coordinate": place}
        lines += ["<block>", tags(key=block["id"])]
        for key, value in fields.items():
            key = "import" if key == "imports" else key
            lines.append(f"<param>{tags(key=key, value=value)}</param>")
        lines.append("</block>")
    for source, output, sink, input_ in document["connections"]:
        ends = tags(
            source_block_id=source, sink_block_id=sink, source_key=output, sink_key=input_
        )
        lines.append(f"<connection>{ends}</connection>")
    return "\n".join([*lines, "</flow_graph>", ""])


def by_name(document):
    return {block["name"]: block for block in document["blocks"]}


class qa_accelerate_command(AccelerateTest):
    def refused(self, *arguments):
        result = gr_gpufft("accelerate", *arguments)
        self.assertEqual((result.status, result.out), (1, ""))
        self.assertEqual(result.err.count("\n"), 1)
        return result.err

    def assert_left(self, sketch, name, why):
        new, report = self.accelerate(sketch)
        by_name(new)[name]["parameters"].pop("minoutbuf", None)  # See test_buffers.
        self.assertEqual(by_name(new)[name], by_name(sketch.document())[name])
        self.assertRegex(report, rf"Left alone:\n(  .*\n)*  {name}: .*{why}")

    def test_every_form_of_a_file_gives_the_same(self):
        sketch = spectrometer()
        expected = self.accelerate(sketch)
        self.assertIn("gpufft_fft output=power ports=stream_to_vector", expected[1])
        for text in (sketch.text(), as_xml(sketch.document())):
            for form in (text, text.replace("\n", "\r\n"), "\ufeff" + text):
                self.assertEqual(self.accelerate(form.encode()), expected)

    def test_converting_again_changes_nothing(self):
        first, _ = self.accelerate(spectrometer())
        second, report = self.accelerate((self.folder / "new.grc").read_bytes())
        self.assertEqual(second, first)
        self.assertIn("Nothing was changed", report)

    def test_other_blocks_comments_and_places_survive(self):
        sketch = spectrometer()
        summed = sketch.name_of("blocks_integrate_xx")
        other = sketch.add("someones_block", summed, text="a\nb")
        sketch.connections.append([other, "found", other, "command"])
        new, report = self.accelerate(sketch)
        old, fft = by_name(sketch.document()), sketch.name_of("fft_vxx")
        self.assertEqual(by_name(new)[other], old[other])
        self.assertEqual(new["connections"][-2:], sketch.connections[-2:])
        self.assertEqual(by_name(new)[fft]["states"], old[fft]["states"])
        self.assertEqual(by_name(new)[fft]["parameters"]["comment"], "été\nin")
        self.assertIn("its decim now follows count", report)

    def test_the_file_is_only_text(self):
        sketch, code = Sketch(), "open('ran', 'w')"
        sketch.add("import", imports=code)
        sketch.add("fft_vxx", fft_size=code, window=code)
        sketch.blocks[-1]["name"] = "a\x1b[2J\nb"
        self.assertIn("  a?[2J b: gpufft_fft", self.accelerate(sketch)[1])
        self.assertFalse((self.folder / "ran").exists())

    def test_losing_cases_need_all(self):
        loop, slow, short = Sketch(), Sketch(size=48000), Sketch()
        gate = loop.add("someones_gate", loop.source("complex"))
        loop.add("virtual_sink", loop.power(gate), stream_id="back")
        parser = loop.add("someones_parser", loop.add("virtual_source", stream_id="back"))
        loop.connections.append([parser, "header", gate, "header"])
        slow.power(slow.add("blocks_throttle", samples_per_second="size"))
        short.add("fft_filter_xxx", taps="[1, -2, 1]")
        for sketch, key, why in (
            (loop, "fft_vxx", "feedback"),
            (slow, "fft_vxx", "under 1 MS/s"),
            (short, "fft_filter_xxx", "3 taps"),
        ):
            name = sketch.name_of(key)
            self.assert_left(sketch, name, why)
            new, _ = self.accelerate(sketch, "--all")
            self.assertIn("gpufft", by_name(new)[name]["id"])

    def test_what_would_differ_is_left(self):
        sketch = Sketch()
        sketch.blocks.append(companion.entry("knob", "variable_qtgui_range", value=2))
        sketch.blocks.append(companion.entry("twice", "variable", value="2 * knob"))
        swapped = sketch.add("blocks_interleaved_short_to_complex", swap=True)
        power = sketch.power(swapped)
        floats = dict(type="float", vlen="size")

        def after_power(key, **parameters):
            return sketch.add(f"blocks_{key}", power, **floats, **parameters)

        lowered = after_power("add_const_vxx", const="[-gain] * size")
        probed = after_power("multiply_const_xx", const=2)
        sketch.add("snippet", code=f"self.{probed}.set_k(3)")
        for name, why in {
            swapped: "swaps",
            probed: "by name",
            after_power("integrate_xx", decim="twice"): "knob",
            after_power("multiply_const_vxx", const="range(size)"): "one constant",
            after_power("add_xx", num_inputs=3): "two inputs",
            after_power("integrate_xx", decim=2, maxoutbuf=4): "Max Output",
            sketch.add("blocks_add_xx", power, sketch.source("float"), **floats): "CPU",
            sketch.add("blocks_nlog10_ff", lowered, vlen="size"): "negative",
            sketch.add("fft_vxx", window="taper(size, gain=gain)"): "gain=",
        }.items():
            with self.subTest(why):
                self.assert_left(sketch, name, why)

    def test_a_window_under_a_widget_makes_a_drop_in(self):
        sketch = Sketch()
        sketch.blocks.append(companion.entry("knob", "variable_qtgui_chooser", value=8))
        name = sketch.add("fft_vxx", fft_size="knob", window="window.hann(knob)")
        new, report = self.accelerate(sketch)
        self.assertEqual(by_name(new)[name]["id"], "gpufft_fft_vxx")
        self.assertIn("knob changes its window", report)

    def test_buffers(self):
        sketch = Sketch()
        source = sketch.source("complex")
        skip = sketch.add("blocks_skiphead", source, minoutbuf=5000)
        head = sketch.add("blocks_head", skip)
        power = sketch.power(head)
        copy = sketch.add("blocks_copy", power, type="float", vlen="size")
        summed = sketch.integrate(power, 9)
        sketch.add("blocks_copy", summed, type="float", vlen="size")
        sizes = {
            name: block["parameters"]["minoutbuf"]
            for name, block in by_name(self.accelerate(sketch)[0]).items()
            if "minoutbuf" in block["parameters"]
        }
        self.assertEqual(
            sizes, {source: "131072", skip: "5000", copy: "int(262144 / size + 1)"}
        )

    def test_outputs(self):
        text = spectrometer().text()
        old = self.folder / "a.grc"
        old.write_text(text)
        os.symlink("a.grc", "soft.grc")
        os.link("a.grc", "hard.grc")
        (self.folder / "samples.grc").write_bytes(bytes(range(256)))
        for name in ("a.grc", "soft.grc", "hard.grc", "samples.grc"):
            self.assertIn("overwritten", self.refused("a.grc", "-o", name))
        self.assertIn("end in .grc", self.refused("a.grc", "-o", "a.py"))
        self.assertIn("Wrote a_gpu.grc", gr_gpufft("accelerate", "a.grc").out)
        self.assertIn("a_gpu.grc exists", self.refused("a.grc"))
        self.assertEqual(old.read_text(), text)

    def test_bad_files(self):
        good, xml = spectrometer().text(), as_xml(spectrometer().document())
        bomb = "a0: &a0 [x, x]\n" + "".join(
            f"a{n + 1}: &a{n + 1} [{', '.join(9 * [f'*a{n}'])}]\n" for n in range(20)
        )
        for content, cause in (
            ("", "no options"),
            (good[: good.index("connections:")], "cut short"),
            ("options: [\n\n}", "line 3"),
            (good.replace("name: fft_vxx", "name: other"), "which is no block"),
            (good.replace("  id: fft_vxx\n", ""), "has no id"),
            ("a: !!python/object/apply:os.getpid []", "constructor"),
            ("a: !!bool perhaps", "tag"),
            (bomb, "aliases"),
            ("a: &a [*a]", "alias"),
            ("[" * 100_000, "nested"),
            ("#" * (4 << 20) + "\n", "larger than 4 MiB"),
            (good.encode("utf-16"), "UTF-8"),
            (xml[:-40], "damaged"),
            ("<flow_graph/>", "no options"),
            ('<!DOCTYPE a [<!ENTITY b "c">]><flow_graph>&b;</flow_graph>', "DOCTYPE"),
        ):
            with self.subTest(cause):
                stored = content.encode() if isinstance(content, str) else content
                (self.folder / "a.grc").write_bytes(stored)
                self.assertIn(cause, self.refused("a.grc"))
                self.assertFalse((self.folder / "a_gpu.grc").exists())


if __name__ == "__main__":
    support.main()

# SPDX-License-Identifier: GPL-3.0-or-later
"""The manual's Python examples print what they say, and its links lead somewhere."""

import contextlib
import io
import re
import unittest

import support
from companion import SOURCE

PAGES = [*SOURCE.glob("README.md"), *sorted(SOURCE.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [
        re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
    ]


@unittest.skipUnless(PAGES, "this needs the source tree")
class qa_docs(unittest.TestCase):
    def test_python_examples(self):
        """A page's examples share their names; a comment after print() is its output."""
        checked = 0
        for page in PAGES:
            code = "".join(
                re.findall(r"^```python\n(.*?)^```", page.read_text(), re.S | re.M)
            )
            expected = re.findall(r"^print\(.*\)  # (.*)", code, re.MULTILINE)
            with self.subTest(page.name), contextlib.redirect_stdout(
                io.StringIO()
            ) as printed:
                exec(compile(code, str(page), "exec"), {})
                self.assertEqual(printed.getvalue().splitlines(), expected)
            checked += len(expected)
        self.assertGreater(checked, 0)

    def test_links(self):
        for page in PAGES:
            for name, anchor in re.findall(
                r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()
            ):
                target = page.parent / name if name else page
                with self.subTest(page=page.name, link=f"{name}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_every_example_is_listed(self):
        text = (SOURCE / "docs" / "examples.md").read_text()
        for example in SOURCE.glob("examples/*.grc"):
            self.assertIn(f"`{example.stem}`", text)


if __name__ == "__main__":
    support.main()

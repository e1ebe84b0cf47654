# SPDX-License-Identifier: GPL-3.0-or-later
"""Our transforms' speed over cuFFT's, as a picture. Only this module needs matplotlib."""

import textwrap
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullLocator

from .jobs import SIZE_GROUPS, Row
from .peers import vkfft_ratios
from .table import fault_of

_SERIES = {
    "c2c": ("complex f32", "o", "#0072b2"),
    "r2c": ("real to complex", "^", "#e69f00"),
    "c2r": ("complex to real", "v", "#d55e00"),
    "c2c64": ("complex f64", "s", "#009e73"),
}
# An old VkFFT is a thousand times slower at some primes, which would flatten the rest.
_LOWEST_VKFFT = 0.5


def draw(results: dict[str, Any], path: Path) -> None:
    """Gives each group of sizes a panel. Without cuFFT, the peer is the device copy."""
    rows = [
        row for row in results["rows"] if row["section"] in _SERIES and not fault_of(row)
    ]
    peer = "cufft" if any("cufft" in row for row in rows) else "copy"
    rows = [row for row in rows if row.get(peer) and row["size"].isdigit()]
    measured = {int(row["size"]) for row in rows}
    groups = {name: sorted(measured & set(sizes)) for name, sizes in SIZE_GROUPS.items()}
    groups["other"] = sorted(measured.difference(*groups.values()))
    groups = {name: sizes for name, sizes in groups.items() if sizes}
    if not groups:
        raise ValueError("--plot needs results of the sections c2c, r2c, c2r or c2c64")

    figure = Figure(figsize=(13, 5), dpi=110, constrained_layout=True)
    widths = [len(sizes) for sizes in groups.values()]
    panels = figure.subplots(
        1, len(groups), sharey=True, squeeze=False, gridspec_kw={"width_ratios": widths}
    )[0]
    for panel, (name, sizes) in zip(panels, groups.items()):
        panel.set_title(name)
        _draw_group(panel, rows, sizes, peer)
    panels[0].set_ylabel(
        f"our speed over {'cuFFT' if peer == 'cufft' else 'a device copy'}"
    )
    panels[0].legend(loc="upper left", fontsize=9)
    figure.suptitle(results["device"].split(" ", 1)[-1])
    figure.supxlabel("points in a transform", fontsize=10)
    # Matplotlib would add an ending to a name with none, and so write another file.
    figure.savefig(path, format=path.suffix[1:].lower() or "png")


def _draw_group(panel: Axes, rows: list[Row], sizes: list[int], peer: str) -> None:
    def scatter(ratios: dict[int, float], name: str, marker: str, colour: str) -> None:
        places = [place for place, size in enumerate(sizes) if size in ratios]
        panel.plot(
            places,
            [ratios[sizes[place]] for place in places],
            marker,
            color=colour,
            label=name,
            alpha=0.85,
        )

    for section, style in _SERIES.items():
        scatter(
            {
                int(row["size"]): row["ours"] / row[peer]
                for row in rows
                if row["section"] == section
            },
            *style,
        )
    if peer == "cufft":
        vkfft, ratios = vkfft_ratios(rows)
        shown = {size: max(ratio, _LOWEST_VKFFT) for size, ratio in ratios.items()}
        name = f"{vkfft}, complex f32; at {_LOWEST_VKFFT} if less"
        scatter(shown, textwrap.fill(name, 21), "x", "dimgray")
    panel.axhline(1, color="black", linewidth=0.8)
    panel.set_yscale("log", base=2)
    # With too few numticks for a wide range, it draws no tick at all.
    panel.yaxis.set_major_locator(LogLocator(base=2, subs=(1, 1.25, 1.5), numticks=64))
    panel.yaxis.set_major_formatter(FormatStrFormatter("%.3g"))
    panel.yaxis.set_minor_locator(NullLocator())
    panel.set_xticks(range(len(sizes)))
    panel.set_xticklabels([str(size) for size in sizes], rotation=90)
    panel.set_xlim(-0.6, len(sizes) - 0.4)
    panel.grid(alpha=0.3)

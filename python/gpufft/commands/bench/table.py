# SPDX-License-Identifier: GPL-3.0-or-later
"""The results as text."""

from typing import Optional

from ...terminal import without_controls
from . import peers
from .jobs import ARRAYS, KERNELS, Row

_NAMED_FIELDS = ("hop", "count", "taps", "average", "alpha", "detectors", "readers",
                 "cores", "decimation", "ports")
_VERDICTS = {True: "met", False: "MISSED", None: "-"}
_KERNEL_HEADING = (
    f"{'Gsample/s':<24}{'ours':>15}{'cuFFT':>15}{'ratio':>7}{'of copy':>8}"
    f"{'error':>9}{'cuFFT':>9}  plan"
)


def fault_of(row: Row) -> Optional[str]:
    """Why a row is a failure or a wrong result; None if it is sound."""
    if "failure" in row:
        return f"FAILED: {row['failure']}"
    if "bound" in row and (row["error"] is None or row["error"] > row["bound"]):
        return f"WRONG: the error should be at most {row['bound']:g}"
    if row.get("wrong_frames"):
        return f"WRONG: {row['wrong_frames']} of {row['frames']} frames differ"
    return None


def label(row: Row) -> str:
    """Tells a row from the others of its section."""
    words = [
        row["work"],
        row.get("size"),
        row.get("input"),
        row.get("cache"),
        row.get("side"),
        row.get("library"),
    ]
    if row.get("algorithm", "auto") != "auto":
        words.append(row["algorithm"])
    words += [f"{key} {row[key]}" for key in _NAMED_FIELDS if key in row]
    if "sample_rate" in row:
        rate = row["sample_rate"]
        scale, unit = (1e6, "MS/s") if rate > 1e6 else (1e3, "kS/s")
        words.append(f"at {rate / scale:g} {unit}")
    for key, name in (("batch_bytes", "batch"), ("ring_bytes", "rings")):
        if row.get(key):
            words.append(f"{name} {row[key] / (1 << 20):g} MiB")
    if "threads" in row:
        words.append(f"{row['threads']} threads")
    return " ".join(filter(None, words))


class Printer:
    """Prints each row at once, under its section's heading."""

    def __init__(self, silent: bool) -> None:
        self._silent = silent
        self._section = ""
        self._notes: set[str] = set()

    def line(self, text: str) -> None:
        if not self._silent:
            print(*map(without_controls, text.rstrip().split("\n")), sep="\n", flush=True)

    def row(self, row: Row) -> None:
        if row["section"] != self._section:
            self._section = row["section"]
            self.line(f"\n[{self._section}]")
            if self._section in (*KERNELS, ARRAYS) and self._section != "link":
                self.line(_KERNEL_HEADING)
        for key, peer in peers.REASONS.items():
            if key in row and (note := f"(No {peer}: {row[key]})") not in self._notes:
                self._notes.add(note)
                self.line(note)
        self.line(f"{_describe(row)}  {fault_of(row) or ''}")

    def summary(self, targets: list[Row]) -> None:
        if targets:
            self.line(f"\n{'Target':<56}{'measured':>9}{'needs':>9}")
        for target in targets:
            needs = f"{target['relation']} {target['needed']:g}"
            verdict = _VERDICTS[target["met"]]
            self.line(
                f"{target['name']:<56}{target['measured']:>9.3g}{needs:>9}"
                f"  {verdict:<7}{target['detail']}"
            )


def _with_spread(row: Row, key: str, scale: float = 1) -> str:
    if row.get(key) is None:
        return "-"
    return f"{row[key] * scale:.4g} ~{row[key + '_spread'] or 0:.1%}"


def _delay(row: Row, key: str) -> str:
    if row[key] is None:
        return f"no end in {row['patience']:g} s"
    return f"{row[key] * 1000:.0f} ms"


def _describe(row: Row) -> str:
    if "plan" in row and "rate" not in row:
        return _describe_kernel(row)
    text = ""
    if "skipped" in row:
        text = f"not measured: {row['skipped']}"
    elif "delay" in row:
        text = f"{_delay(row, 'delay')}; stock {_delay(row, 'stock_delay')}"
    elif "link" in row:
        text = f"{_with_spread(row, 'link')} GB/s each way"
    elif "rate" in row:
        text = f"{_with_spread(row, 'rate')} Gsample/s"
        if "link_beside" in row:
            text += f"; the link {row['link_beside']:.3g} GB/s"
        for key, name in (("link_bound", "its bound of"),
                          ("stock_rate", "the original's"),
                          ("cat_rate", "cat's")):
            if key in row:
                text += f"; {row['rate'] / row[key]:.3g} times {name} {row[key]:.3g}"
        if "painted" in row:
            text += f"; {row['painted']:.1f} pictures a second on {row['platform']}"
        if "host_seconds" in row:
            text += f"; {row['host_seconds'] * 1e6:.1f} us of the host for a call"
        if "latency" in row:
            text += f"; latency() {row['latency'] * 1000:.3g} ms"
        if row.get("error") is not None:
            text += f"; error {row['error']:.1e}"
    elif "stock_copy" in row:
        text = (
            f"{_with_spread(row, 'ours', 1e6)} us; "
            f"stock copy {_with_spread(row, 'stock_copy', 1e6)} us"
        )
    elif "without_block" in row:
        text = "{with_block:.1%} of a core; {without_block:.1%} without it".format(**row)
    elif "seconds" in row:
        text = f"{row['seconds']:.3g} s"
    return f"{label(row):<47} {text}"


def _describe_kernel(row: Row) -> str:
    def over(key: str, form: str) -> str:
        return (
            format(row["ours"] / row[key], form)
            if row.get("ours") and row.get(key)
            else "-"
        )

    def error(key: str) -> str:
        return "-" if key not in row else "NaN" if row[key] is None else f"{row[key]:.2e}"

    def beside(name: str, key: str) -> str:
        return (f"\n    {name}: {_with_spread(row, key)}, ratio {over(key, '.2f')}, "
                f"error {error(key + '_error')}")

    cufft = peers.best_cufft(row)
    text = (
        f"{label(row):<24}{_with_spread(row, 'ours'):>15}{_with_spread(row, cufft):>15}"
        f"{over(cufft, '.2f'):>7}{over('copy', '.0%'):>8}"
        f"{error('error'):>9}{error(cufft + '_error'):>9}  {row['plan']}"
    )
    ways = [way for way in peers.CUFFT_WAYS if way in row]
    if len(ways) > 1:
        text += "".join(beside(f"cuFFT {peers.CUFFT_WAYS[way]}", way) for way in ways)
    if "vkfft" in row:
        text += beside(f"VkFFT {row['vkfft_version']}", "vkfft")
    if "after_share" in row:
        text += (
            f"\n    the kernels before and after the unfused FFT: "
            f"{row['before_share']:.0%} and {row['after_share']:.0%} of the copy rate"
        )
    return text

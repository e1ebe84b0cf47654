# SPDX-License-Identifier: GPL-3.0-or-later
"""Looks for races: fills the GPU with work, and compares every frame that comes out.

The native program does the work. bench/workload.h describes the jobs.
"""

import argparse
import math
import random
from typing import Iterator, Optional

from ...terminal import printable
from ..bench.jobs import Row
from ..bench.measure import measure
from ..bench.table import fault_of

MOST_SECONDS = 3600
_SHORT_MILLISECONDS = 50
# The native program takes a job that runs for 30 s to have hung.
_MOST_MILLISECONDS = 5000
_MILLISECONDS_PER_RANDOM_CASE = 1000
_MOST_POINTS = 1 << 21
# The emulated device gets small buffers.
_MOST_EMULATED_POINTS = 1 << 15
# About as many as the block of a decimating filter gives.
_BLOCK_OUTPUTS = 600
# A frame of the burst detector is many transforms long.
_BURST_TRANSFORMS = 96

# On Hopper, these reach every kind of kernel: one block, clusters, chains, passes apart.
_FAMILIES = """
    c2c 16; c2c 1000; c2c 4096 staged=1; c2c 16384; c2c 32768; c2c 46656; c2c 81920;
    c2c 131072; c2c 131072 staged=1; c2c 262144; c2c 1000000; c2c 2097152;
    c2c 64 algorithm=direct; c2c 1009 algorithm=rader; c2c 65537 algorithm=rader;
    c2c 839; c2c 18013; zoom 1000; c2c 1024 precision=f16; c2c 1024 precision=bf16;
    c2c 4096 precision=f64; c2c 16384 precision=f64; c2c 32768 precision=f64;
    c2c 65536 precision=f64; c2c 96x35; c2c 256x256; c2c 16x131072; c2c 32x32x32;
    c2c 8x8; c2c 10x10x9; c2c 64x64; c2c 1024x1024; c2c 1426x26; c2c 4096x8x64; c2c 33;
    r2c 20; c2r 20; c2r 16384; c2c 524288; c2c 50000;
    c2c 41; c2c 3008; c2c 33768; c2c 266376; r2c 67536; c2r 49750; r2c 19; c2r 41;
    c2c 728; c2c 8712; c2c 25000; c2c 37 precision=f64; r2c 29; c2r 29; c2c 8x29;
    r2c 105; r2c 4096; r2c 131072; r2c 262144; r2c 20014; r2c 64x512;
    c2r 105; c2r 4096; c2r 131072; c2r 262144;
    convolve 1024; convolve 100000; convolve_by 4092; overlap_save 301;
    overlap_save 16384; fused_spectrum 1024; fused_spectrum 139 input=cu8 detector=max;
    fused_spectrum 600 folds=8 hop=150; fused_spectrum 65536 input=cf32 average=4;
    fused_spectrum 40000 average=70 hop=2500; fused_spectrum 8191 folds=2 average=16;
    multiply 4096; cf32_to_ci16 100; transpose 1000x601; bit_reverse 4096; dot 100;
    normalize 65536; sum 100; peak 4092; peak 262144; phase 100;
    stft 4096; stft 600 folds=4 hop=450; stft 131072; istft 4096; istft 139 hop=50;
    istft 131072; convolve_rows 4092; convolve_rows 100000; kurtosis 1024;
    integrate 1024; integrate_max 100 count=1000;
    channelizer 64; channelizer 79 select=9 input=ci8; channelizer 4096 decimation=3072;
    channelizer 600 ports=300; channelizer 16 ports=5 input=rf32;
    c2c_arrays 4096; c2c_arrays 839; c2c_arrays 65536; c2c_gains 262144;
    apply 1001 input=ci16; apply_two 4096; kernel 2048;
    persistence 1024; persistence 5000 columns=256 average=40;
    ddc 6; ddc 40 decimation=8 input=ci16; ddc 600 decimation=200;
    translation 301; translation 2409 decimation=200; translation 60 input=ri16;
    bursts 1024; bursts 256; bursts 8192
"""


def duration(text: str) -> float:
    try:
        if 0 < float(text) <= MOST_SECONDS:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(
        f"{text!r} is not a number of seconds above 0 and up to {MOST_SECONDS}"
    )


def name_of(job: Row) -> str:
    options = [f"{key}={value}" for key, value in job.items() if key != "soak"][2:]
    return " ".join(["soak", job["work"], job["size"], *options])


def plan(seconds: Optional[float], seed: int, only: str, device: str) -> list[Row]:
    """Each family briefly; or for so many seconds in all, half of them at random."""
    emulated = device.startswith("emulator")
    most_points = _MOST_EMULATED_POINTS if emulated else _MOST_POINTS
    jobs = [job for job in map(_job_of, _FAMILIES.split(";"))
            if _points(job) <= most_points]
    if seconds is not None:
        generator = random.Random(seed)
        count = math.ceil(500 * seconds / _MILLISECONDS_PER_RANDOM_CASE)
        jobs *= math.ceil(count / len(jobs))
        jobs += [_random_job(generator, most_points) for _ in range(count)]
    jobs = [job for job in jobs if only in name_of(job)]
    if seconds is None or not jobs:
        return [{**job, "soak": _SHORT_MILLISECONDS} for job in jobs]
    jobs *= math.ceil(1000 * seconds / len(jobs) / _MOST_MILLISECONDS)
    return [{**job, "soak": math.ceil(1000 * seconds / len(jobs))} for job in jobs]


def count_failures(jobs: list[Row], device: str) -> int:
    """Runs the jobs, and prints a line for each."""
    if not jobs:
        return 0
    rows = []
    for job, row in zip(jobs, measure(jobs, device, device.startswith("emulator"))):
        print(_line(name_of(job), row), flush=True)
        rows.append(row)
    frames, wrong, seconds = (
        sum(row.get(key, 0) for row in rows)
        for key in ("frames", "wrong_frames", "seconds")
    )
    print(f"\nSoaked for {seconds:.0f} s: {wrong:,} of {frames:,} frames were wrong.")
    return sum(fault_of(row) is not None for row in rows)


def _line(name: str, row: Row) -> str:
    if "failure" in row:
        return f"{'FAIL':<6}{name:<39} {printable(row['failure'])}"
    error = math.nan if row["error"] is None else row["error"]
    figures = (
        f"{name:<40}{error:>9.1e}{row['bound']:>9.1e}"
        f"  {row['wrong_frames']:,} of {row['frames']:,} frames wrong"
    )
    if fault_of(row):
        return f"{'FAIL':<6}{figures}  {row['plan']}"
    return f"{'ok':<6}{figures}"


def _job_of(text: str) -> Row:
    work, size, *options = text.split()
    return {"work": work, "size": size, **dict(word.split("=") for word in options)}


def _points(job: Row) -> int:
    if job["work"] in ("ddc", "translation"):
        return _BLOCK_OUTPUTS * int(job.get("decimation", 1))
    if job["work"] == "bursts":
        return _BURST_TRANSFORMS * int(job["size"])
    return math.prod(map(int, job["size"].split("x")))


def _random_length(generator: random.Random, most: float) -> int:
    """Half are smooth, since only those go through clusters."""
    length = 2 ** generator.uniform(1, math.log2(most))
    if generator.random() < 0.5:
        return int(length)
    smooth = 1
    for factor in _random_factors(generator):
        if 2 * smooth > length:
            break
        smooth *= factor if smooth * factor <= length else 2
    return smooth


def _random_factors(generator: random.Random) -> Iterator[int]:
    while True:
        yield from generator.choices((2, 3, 5, 7, 11, 13), (24, 6, 4, 1, 0.5, 0.5))


def _random_job(generator: random.Random, most_points: int) -> Row:
    work = generator.choice(
        ["c2c"] * 4 + ["r2c", "c2r"] * 2 + ["convolve", "convolve_by", "fused_spectrum"]
        + ["stft", "istft", "convolve_rows"]
    )
    # The longer of two, as it is the long transforms whose blocks work together.
    size = max(_random_length(generator, most_points) for _ in range(2))
    if work == "fused_spectrum":
        average = max(min(generator.randint(1, 70), most_points // size), 1)
        source = generator.choice(["cf32", "ci16", "ci8", "cu8"])
        return _job_of(f"{work} {size} input={source} average={average}")
    if work in ("stft", "istft", "convolve_rows"):
        return _job_of(f"{work} {min(size, most_points // 4)}")
    shape = [size]
    while "convolve" not in work and len(shape) < 3 and generator.random() < 0.3:
        axis = _random_length(generator, max(math.sqrt(shape[-1]), 2))
        shape[-1:] = [axis, max(shape[-1] // axis, 1)]
        generator.shuffle(shape)
    numbers = generator.choice(["f32"] * 5 + ["f64"] * 3 + ["bf16"])
    return _job_of(f"{work} {'x'.join(map(str, shape))} precision={numbers}")

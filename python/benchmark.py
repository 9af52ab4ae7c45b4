"""Times the package against the command, on a folder with a.csv and b.csv.

Usage: python python/benchmark.py FOLDER [RUNS]

Reading the CSV files into frames is not timed. Each line has the medians of the seconds on the clock and of CPU,
the program's included.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow.csv

import bloomlink


def measure(jobs: dict[str, Callable[[], object]], runs: int) -> None:
    """The jobs take turns, so that a busy moment hits them alike."""
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in jobs}
    for _ in range(runs):
        for name, job in jobs.items():
            clock, cpu = time.perf_counter(), sum(os.times()[:4])
            job()
            times[name].append((time.perf_counter() - clock, sum(os.times()[:4]) - cpu))
    medians = {name: list(map(statistics.median, zip(*each, strict=True))) for name, each in times.items()}
    for name, (clock, cpu) in medians.items():
        print(f"{name:20} {clock:6.2f} s  {clock / medians['command'][0]:5.2f} x the command  {cpu:6.2f} s of CPU")


def main(folder: str, runs: str = "5") -> None:
    paths = [Path(folder, "a.csv"), Path(folder, "b.csv")]
    frames = [pd.read_csv(path) for path in paths]
    with tempfile.TemporaryDirectory() as scratch:
        command = [str(bloomlink.program()), "link", "-q", *map(str, paths), "-o", f"{scratch}/links.csv"]
        jobs: dict[str, Callable[[], object]] = {
            "command": partial(subprocess.run, command, check=True),
            "pandas": partial(bloomlink.link, *frames, quiet=True),
            "polars": partial(bloomlink.link, *map(pl.read_csv, paths), quiet=True),
            "pyarrow": partial(bloomlink.link, *map(pyarrow.csv.read_csv, paths), quiet=True),
            "pandas, 100 rows": partial(bloomlink.link, *(frame.head(100) for frame in frames)),
        }
        measure(jobs, int(runs))


if __name__ == "__main__":
    main(*sys.argv[1:])

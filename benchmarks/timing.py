"""Timing whole processes."""

import compileall
import os
import subprocess
import sys
import time
from statistics import median

import id3gen

ID3GEN = [sys.executable, "-m", "id3gen"]
# pip does this for an installed package, as it has for the peers.
compileall.compile_dir(id3gen.__path__[0], quiet=1)


def once(*command, may_fail=False):
    """Seconds, peak megabytes and standard error."""
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        said = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status and not may_fail:
        sys.exit(said)
    return time.perf_counter() - start, usage.ru_maxrss / 1024, said


def side_by_side(commands, runs):
    """Median seconds and megabytes of each command. They take turns, so that drift touches all alike."""
    results = [[once(*command)[:2] for command in commands.values()] for _ in range(runs)]
    medians = {
        name: tuple(map(median, zip(*each, strict=True)))
        for name, *each in zip(commands, *results, strict=True)
    }
    for name, (seconds, megabytes) in medians.items():
        print(f"  {name:32} {seconds:7.2f} s {megabytes:7.0f} MB", flush=True)
    return medians
